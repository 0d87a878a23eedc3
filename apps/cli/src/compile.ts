/**
 * Turns an author's TypeScript into one module that Node 20 can run, with nothing installed beside it: its imports of
 * `effect` and `effect-croupier` are pointed at the very modules that this program is using.
 */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { BuildFailure, Plugin } from "esbuild"
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, relative, sep } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { fail, Failure } from "./Failure.ts"

const ownPackages: Plugin = {
  name: "own-packages",
  setup: (build) =>
    build.onResolve({ filter: /^effect(-croupier)?(\/|$)/ }, ({ path }) => {
      try {
        const url = import.meta.resolve(path)
        statSync(new URL(url))
        return { path: url, external: true }
      } catch {
        return { errors: [{ text: `There is no module "${path}"; games import "effect-croupier/game-kit"` }] }
      }
    })
}

/** Keeps `import.meta` true to each source file, so that a game can read a word list that lies beside it. */
const ownLocation: Plugin = {
  name: "own-location",
  setup: (build) =>
    build.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const source = readFileSync(path, "utf8")
      if (!source.includes("import.meta")) return undefined
      const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) }
      const define = Object.fromEntries(
        Object.entries(meta).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)])
      )
      return build.esbuild.transform(source, { loader: "ts", define, sourcefile: path, sourcemap: "inline" }).then(
        ({ code }) => ({ contents: code }),
        ({ errors }: BuildFailure) => ({ errors })
      )
    })
}

const describeBuildFailure = (file: string, error: unknown): string => {
  const first = (error as Partial<BuildFailure>).errors?.[0]
  if (!first?.location) return `${file} could not be compiled: ${first?.text ?? String(error)}`
  const { file: source, line, column } = first.location
  return `${source}:${line}:${column + 1}: ${first.text}`
}

/** Compiles a file and what it imports, and gives the path of the result, which lasts as long as the scope. */
export const compile = Effect.fnUntraced(function* (file: string): Effect.fn.Return<string, Failure, Scope.Scope> {
  if (!existsSync(file)) return yield* fail(`There is no file ${file}.`)
  if (statSync(file).isDirectory())
    return yield* fail(`${file} is a folder; name a file, such as ${join(file, "game.ts")}.`)
  const folder = yield* Effect.acquireRelease(
    Effect.sync(() => realpathSync(mkdtempSync(join(tmpdir(), "croupier-game-")))),
    (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true }))
  )
  const esbuild = yield* Effect.promise(() => import("esbuild"))
  const entry = realpathSync(file)
  const outfile = join(folder, "game.mjs")
  yield* Effect.tryPromise({
    try: () =>
      esbuild.build({
        entryPoints: [entry],
        outfile,
        bundle: true,
        format: "esm",
        platform: "node",
        target: "node20",
        sourcemap: "inline",
        logLevel: "silent",
        // CommonJS packages that the author has installed may require Node's own modules.
        banner: { js: `const require = process.getBuiltinModule("module").createRequire(${JSON.stringify(entry)});` },
        plugins: [ownPackages, ownLocation]
      }),
    catch: (error) => new Failure({ message: describeBuildFailure(file, error) })
  }).pipe(Effect.ensuring(Effect.promise(() => esbuild.stop())))
  return outfile
})

/** The innermost place in the author's own files that an error passed through, such as `game.ts:12:5`. */
export const thrownAt = (error: unknown): string | undefined => {
  const ours = [import.meta.resolve("effect-croupier/game-kit"), import.meta.url].map((url) =>
    dirname(fileURLToPath(url))
  )
  const frames = (error instanceof Error ? (error.stack ?? "") : "").matchAll(/^ +at (?:.*? \()?(.+?)(:\d+:\d+)\)?$/gm)
  for (const [, source = "", position] of frames) {
    const path = source.startsWith("file:") ? fileURLToPath(source) : source
    if (existsSync(path) && !path.includes("node_modules") && !ours.some((folder) => path.startsWith(folder + sep))) {
      return relative(".", path) + position
    }
  }
  return undefined
}

export const describeThrown = (error: unknown): string => {
  const place = thrownAt(error)
  return `${error instanceof Error ? error.message : String(error)}${place === undefined ? "" : ` (${place})`}`
}
