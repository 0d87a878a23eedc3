import { spawnSync } from "node:child_process"
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { format } from "node:util"
import { globSync } from "tinyglobby"
import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest"

const root = join(import.meta.dirname, "../../..")
const read = (page) => readFileSync(join(root, page), "utf8")
const pages = globSync(["docs/otp/*.md", "packages/otp/README.md"], { cwd: root })

const examplesIn = (page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
    name: `${page.replaceAll("/", "-")}-${index + 1}`,
    code
  }))

const examples = [
  ...pages.flatMap(examplesIn),
  ...globSync("README.md", { cwd: root })
    .flatMap(examplesIn)
    .filter(({ code }) => code.includes('"effect-croupier/otp"'))
]

let folder: string
const fileOf = (name) => join(folder, `${name}.mts`)

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "croupier-docs-"))
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction")
  for (const { name, code } of examples) writeFileSync(fileOf(name), code)
})
afterAll(() => rmSync(folder, { recursive: true }))
afterEach(() => vi.restoreAllMocks())

it("the examples compile, and the behaviours have the types that they promise", () => {
  const files = [...examples.map(({ name }) => fileOf(name)), join(import.meta.dirname, "fixtures/behaviours.ts")]
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: join(root, "tsconfig.json"), files, include: [] })
  )
  const tsc = join(root, "node_modules/typescript/bin/tsc")
  const { stdout, status } = spawnSync(process.execPath, [tsc, "--pretty", "false"], { cwd: folder, encoding: "utf8" })
  expect(stdout).toBe("")
  expect(status).toBe(0)
})

it.each(examples)("$name prints what it says", async ({ name, code }) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  await import(fileOf(name))
  // Effect's logger starts each entry with the time.
  const printed = log.mock.calls
    .map((parts) => format(...parts))
    .filter((line) => !/\[\d\d:\d\d:\d\d\.\d+\]/.test(line))
  expect(printed).toEqual([...code.matchAll(/\/\/ => (.*)/g)].map(([, text]) => text))
})

it("every link between pages leads somewhere", () => {
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target))
  )
  expect(targets.filter((target) => !existsSync(join(root, target)))).toEqual([])
})
