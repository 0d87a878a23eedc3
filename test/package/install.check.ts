import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { freePorts, playOneRound, project, sandbox, sh, startNode } from "./user.ts"

const root = fileURLToPath(new URL("../..", import.meta.url))
const clone = join(sandbox, "clone")
const install = "npm install --prefer-offline"
const typeTools = (["typescript", "@types/node"] as const)
  .map((name) => `${name}@${manifest.devDependencies[name]}`)
  .join(" ")
const effect = `effect@${manifest.dependencies.effect}`
const tarball = (name: string) => join(sandbox, `${name}-${manifest.version}.tgz`)

const subpaths = Object.entries(manifest.exports)
  .filter(([, target]) => typeof target === "object" && "default" in target)
  .map(([subpath]) => subpath.replace(".", manifest.name))

/** Imports each module in a program that is type-checked, our declarations included, and then run. */
const useLibraries = (folder: string, modules: ReadonlyArray<string>, otp: string) => {
  const blocks = readFileSync(join(root, "README.md"), "utf8").matchAll(/^```ts\n([^]*?)^```/gm)
  const example = Array.from(blocks, ([, code]) => code!).find((code) => code.includes("GenServer.make"))
  expect(example, "the README's GenServer example").toBeDefined()
  const files = {
    "readme.ts": example!.replaceAll("effect-croupier/otp", otp),
    "imports.ts": modules
      .map((name, n) => `import * as m${n} from "${name}"\nconsole.log(Object.keys(m${n}).length > 0)\n`)
      .join(""),
    // A library author emits declarations, which must be able to name whatever is inferred.
    "library.ts": `import { GenServer } from "${otp}"
      export const Counter = GenServer.make("Counter", { init: () => 0, calls: { add: (sum, n: number) => GenServer.reply(sum + n, sum + n) } })
      export const child = Counter.child()
      export const add = Counter.named("counter").add(1)
      // @ts-expect-error
      Counter.named("counter").add("1")`,
    "tsconfig.json": JSON.stringify({
      compilerOptions: { strict: true, module: "nodenext", types: ["node"], declaration: true, outDir: "out" },
      files: ["readme.ts", "imports.ts", "library.ts"]
    })
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  sh(folder, "node_modules/.bin/tsc")
  expect(sh(folder, "node out/imports.js")).toBe("true\n".repeat(modules.length))
  expect(sh(folder, "node out/readme.js")).not.toBe("")
  expect(sh(folder, "npm ls effect --all --parseable").trim().split("\n")).toHaveLength(1)
}

const servesAGame = async (folder: string, line: string) => {
  const node = await startNode(folder, `${line} ${freePorts}`)
  expect(await playOneRound(node.port("Rock"))).toEqual(["Haz ganado.", "Perdiste"])

  const hint = /^ *(.* repl)\b/m.exec(node.output)![1]
  expect(hint).toBe("npx --no croupier repl")
  expect(sh(folder, `${hint} -e tree -e '6 * await Effect.succeed(7)'`)).toMatch(/GameSupervisor[^]*\n42\n$/)

  const site = /http:\/\/[\w.]+:\d+/.exec(node.output)![0]
  const script = /src="([^"]+\.js)"/.exec(await (await fetch(site)).text())![1]!
  expect((await fetch(new URL(script, site))).headers.get("content-type")).toContain("javascript")

  expect(await node.pressCtrlC()).toContain("has stopped")
  return node.output
}

beforeAll(() => {
  // The working tree as it would be committed, in a repository of its own.
  for (const file of sh(root, "git ls-files -z --cached --others --exclude-standard").split("\0")) {
    if (file !== "" && existsSync(join(root, file))) cpSync(join(root, file), join(clone, file))
  }
  sh(
    clone,
    "git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -q --no-gpg-sign -m Snapshot"
  )
  sh(clone, install)
})

afterAll(() => rmSync(sandbox, { recursive: true, force: true }))

describe("a fresh clone", () => {
  it("serves a game after npm install and npm start", async () => {
    expect(await servesAGame(clone, "npm start --")).toContain("demo")
  })

  it("has a lockfile that is up to date and names no registry", () => {
    expect(sh(clone, "git status --porcelain")).toBe("")
    expect(readFileSync(join(clone, "package-lock.json"), "utf8")).not.toMatch(/"resolved": "\w+:/)
  })

  it("loads no library for --help, and no cluster or database code without --cluster", async () => {
    writeFileSync(
      join(sandbox, "hooks.mjs"),
      `import { appendFileSync } from "node:fs"
       export const load = (url, context, next) => (appendFileSync("${join(sandbox, "loaded")}", url + "\\n"), next(url, context))`
    )
    writeFileSync(
      join(sandbox, "record.mjs"),
      `import { register } from "node:module"\nregister("./hooks.mjs", import.meta.url)`
    )
    const recorded = `node --import ${join(sandbox, "record.mjs")} ${manifest.bin.croupier}`
    const loaded = () => readFileSync(join(sandbox, "loaded"), "utf8").split("\n")

    sh(clone, `${recorded} --help`)
    expect(loaded().filter((url) => url.includes("node_modules"))).toEqual([])

    await (await startNode(clone, `${recorded} start ${freePorts}`)).pressCtrlC()
    expect(loaded().some((url) => url.endsWith("/effect/dist/Effect.js"))).toBe(true)
    expect(loaded().filter((url) => /\/(cluster|sql|sql-pg|pg)[/.]/.test(url))).toEqual([])
  })
})

describe("the tarball", () => {
  let folder: string
  beforeAll(() => {
    sh(clone, `npm pack --pack-destination ${sandbox}`)
    folder = project("from-tarball")
    sh(folder, `${install} ${tarball(manifest.name)} ${typeTools}`)
  })

  it("serves a game, and an author's own", async () => {
    sh(folder, "npx --no croupier new mine && npx --no croupier check mine/game.ts")
    expect(await servesAGame(folder, "npx --no croupier start --game mine/game.ts")).toContain("play mine")
  })

  it("has every library with its types, on one copy of Effect", () => {
    useLibraries(folder, subpaths, "effect-croupier/otp")
  })
})

it("installs from a git URL", async () => {
  const folder = project("from-git")
  sh(folder, `${install} git+file://${clone}`)
  await servesAGame(folder, "npx --no croupier start")
  expect(sh(folder, `node -e 'import("effect-croupier/otp").then((otp) => console.log("GenServer" in otp))'`)).toBe(
    "true\n"
  )
})

describe("the packages that pack alone", () => {
  beforeAll(
    () => void sh(clone, `npm pack -w packages/otp -w packages/tcp -w packages/observer --pack-destination ${sandbox}`)
  )

  it("@croupier/otp needs nothing but Effect", () => {
    const folder = project("otp-alone")
    sh(folder, `${install} ${tarball("croupier-otp")} ${effect}`)
    expect(sh(folder, "npm ls --all --parseable").trim().split("\n").slice(1)).toEqual(
      ["@croupier/otp", "effect"].map((name) => join(folder, "node_modules", name))
    )
    expect(sh(folder, `node -e 'import("@croupier/otp").then((otp) => console.log("GenServer" in otp))'`)).toBe(
      "true\n"
    )
  })

  it("@croupier/tcp and @croupier/observer work on top of it", () => {
    const folder = project("libraries")
    const tarballs = ["otp", "tcp", "observer"].map((name) => tarball(`croupier-${name}`)).join(" ")
    const platform = `@effect/platform-node@${manifest.dependencies["@effect/platform-node"]}`
    sh(folder, `${install} ${tarballs} ${effect} ${platform} ${typeTools}`)
    useLibraries(
      folder,
      ["@croupier/otp", "@croupier/otp/testing", "@croupier/tcp", "@croupier/observer"],
      "@croupier/otp"
    )

    writeFileSync(
      join(folder, "observed.js"),
      `import { Observer } from "@croupier/observer"
       import { attach, runLine } from "@croupier/observer/terminal"
       import { Otp } from "@croupier/otp"
       import { Effect, Layer } from "effect"
       const ask = Effect.flatMap(attach({ folder: "." }), (node) => runLine(node, "self.label", false))
       await Effect.runPromise(Effect.provide(Effect.scoped(ask), Layer.provide(Observer.layer(), Otp.layer)))`
    )
    expect(sh(folder, "node observed.js")).toBe("'repl'\n")
  })
})
