import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { croupier } from "./croupier.ts"

const cwd = mkdtempSync(join(tmpdir(), "croupier test "))
const run = (...args: Array<string>) => croupier(args, { cwd })

/** Writes a copy of the new game with one piece of its text changed. */
const variant = (file: string, piece: string, replacement: string) =>
  writeFileSync(join(cwd, file), readFileSync(join(cwd, "my-game/game.ts"), "utf8").replace(piece, replacement))

beforeAll(async () => expect(await run("new", "my-game")).toMatchObject({ status: 0 }))
afterAll(() => rmSync(cwd, { recursive: true }))

it("a new game passes its own tests, with nothing installed beside it", async () => {
  expect(await run("check", "my-game/game.test.ts")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("pass 3")
  })
})

it("new overwrites nothing", async () => {
  expect(await run("new", "my-game")).toMatchObject({ status: 1, stderr: expect.stringContaining("already exists") })
})

it("check points to the line that threw, in a game that reads a file beside it", async () => {
  writeFileSync(join(cwd, "fault.txt"), "boom")
  variant(
    "throws.ts",
    "turn: (state) => state.next,",
    `turn: (state) => { if (state.sticks === 12) throw new Error(fault); return state.next },`
  )
  const preamble = `import { readFileSync } from "node:fs"; const fault = readFileSync(new URL("fault.txt", import.meta.url), "utf8");`
  const source = preamble + readFileSync(join(cwd, "throws.ts"), "utf8")
  writeFileSync(join(cwd, "throws.ts"), source)
  const line = source.split("\n").findIndex((text) => text.includes("throw new")) + 1
  const { status, stdout } = await run("check", "throws.ts")
  expect(status).toBe(1)
  expect(stdout).toMatch(new RegExp(`threw Error: boom[^]*1\\. seat \\d plays "3"\\n\\nThrown at throws.ts:${line}:`))
})

it("check cuts off an endless loop", async () => {
  variant("hangs.ts", "setup: (", "view: () => { for (;;); },\n  setup: (")
  const { status, stdout } = await run("check", "hangs.ts", "--max-time", "200ms", "--json")
  expect([status, JSON.parse(stdout).failure.kind]).toEqual([1, "hangs"])
})

it("a file that does not compile gets its place and one sentence", async () => {
  variant("broken.ts", `"effect-croupier/game-kit"`, `"effect-croupier/gamekit"`)
  expect((await run("check", "broken.ts")).stderr).toMatch(/^croupier: broken.ts:3:22: There is no module .*\n$/)
})
