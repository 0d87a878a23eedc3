import { NodeServices } from "@effect/platform-node"
import { describe, expect, it } from "@effect/vitest"
import { Duration, Effect } from "effect"
import { Command, type Flag } from "effect/cli"
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { onTestFinished, vi } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { commands } from "../src/commands.ts"
import { fromEnvironment } from "../src/environment.ts"
import * as Flags from "../src/flags.ts"
import { hint } from "../src/hint.ts"
import { croupier } from "./croupier.ts"

describe("flags", () => {
  const read = <A>(flag: Flag.Flag<A>, text: string) =>
    flag.parse({ flags: { x: [text] }, arguments: [] }).pipe(
      Effect.match({
        onSuccess: ([, value]) => (Duration.isDuration(value) ? Duration.toMillis(value) : value),
        onFailure: () => "refused"
      }),
      Effect.provide(NodeServices.layer)
    )
  const readAll = <A>(flag: Flag.Flag<A>, ...texts: Array<string>) => Effect.forEach(texts, (text) => read(flag, text))

  it.effect("reads durations with a unit", () =>
    Effect.gen(function* () {
      expect(yield* readAll(Flags.duration("x"), "2s", "500ms", "1m", "1.5S", " 24h ")).toEqual([
        2000, 500, 60_000, 1500, 86_400_000
      ])
      expect(new Set(yield* readAll(Flags.duration("x"), "2", "0s", "-1s", "25h", "s", "1e3s", ""))).toEqual(
        new Set(["refused"])
      )
    })
  )

  it.effect("reads options", () =>
    Effect.gen(function* () {
      expect(yield* readAll(Flags.pairs("x"), "rounds=3", " word = a=b ", "foo", "=3", "rounds=")).toEqual([
        { rounds: "3" },
        { word: "a=b" },
        ...Array(3).fill("refused")
      ])
    })
  )

  it.effect("reads ports", () =>
    Effect.gen(function* () {
      expect(yield* readAll(Flags.listenPort("x"), "0", "65535", "OFF", "65536", "0x10", "")).toEqual([
        0,
        65_535,
        "off",
        "refused",
        "refused",
        "refused"
      ])
      expect(yield* readAll(Flags.port("x"), "1", "0", "off")).toEqual([1, "refused", "refused"])
    })
  )

  it("takes from the environment those that the command line leaves out", () => {
    const command = Command.make("it", {
      a: Flags.port("web-port"),
      b: Flags.port("port"),
      c: Flags.toggle("demo", ""),
      d: Flags.data
    })
    const environment = { CROUPIER_WEB_PORT: "1", CROUPIER_PORT: "2", CROUPIER_DEMO: "true", CROUPIER_DATA: "" }
    expect(fromEnvironment(command, ["--port=3", "--no-demo"], environment)).toEqual([
      { flag: "web-port", variable: "CROUPIER_WEB_PORT", value: "1" }
    ])
  })
})

it("hints at a command line that works in the user's folder and cannot fetch a package", () => {
  const home = temporaryFolder()
  const self = join(home, "app/node_modules/effect-croupier/dist/cli.js")
  for (const folder of [join(self, ".."), join(home, "app/node_modules/.bin"), join(home, "bin")])
    mkdirSync(folder, { recursive: true })
  writeFileSync(self, "")
  for (const bin of ["app/node_modules/.bin", "bin"]) symlinkSync(self, join(home, bin, "croupier"))
  const { argv } = process
  process.argv = ["node", self]
  onTestFinished(() => {
    process.argv = argv
    vi.unstubAllEnvs()
  })

  vi.stubEnv("PATH", join(home, "app/node_modules/.bin"))
  vi.stubEnv("INIT_CWD", join(home, "app/src"))
  expect(hint("repl", "--data", "Ann's data")).toBe("npx --no croupier repl --data 'Ann'\\''s data'")
  vi.stubEnv("INIT_CWD", home)
  expect(hint("repl")).toBe(`node ${self} repl`)
  vi.stubEnv("PATH", join(home, "bin"))
  expect(hint("repl")).toBe("croupier repl")
})

it("lists every command, each under its own name", async () => {
  const { stdout, status } = await croupier(["--help"])
  expect(status).toBe(0)
  for (const [name, { load }] of Object.entries(commands)) {
    expect(stdout).toContain(`\n  ${name} `)
    expect((await load()).command.name).toBe(name)
  }
})

it.each([
  [["rpel"], /^croupier: There is no command "rpel"; did you mean repl\?\n$/],
  [["top", "--jsn\x1b[2J"], /^croupier: top has no flag --jsn\\x1b\[2J; [^\n]+\n$/]
])("answers %j with one sentence", async (args, sentence) => {
  expect(await croupier(args)).toEqual({ stdout: "", stderr: expect.stringMatching(sentence), status: 1 })
})
