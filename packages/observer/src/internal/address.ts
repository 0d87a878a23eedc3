import * as Effect from "effect/Effect"
import { createHash } from "node:crypto"
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs"
import { join, resolve } from "node:path"
import { ObserverError } from "../ObserverError.ts"

const onWindows = process.platform === "win32"
const prefix = "croupier-"
/** macOS allows 104 bytes, and Node 20 cuts a longer path short without a word. */
const longestPath = 103

/** Not TMPDIR or XDG_RUNTIME_DIR: they may be long, and differ between a service and its owner's shell. */
const runtimeFolder = (): string =>
  onWindows ? "\\\\.\\pipe\\" : resolve(process.env.CROUPIER_RUNTIME_DIR || `/tmp/croupier-${process.getuid!()}`)

const unusable = (problem: string): ObserverError =>
  new ObserverError({
    message: `The REPL's folder ${runtimeFolder()} ${problem}; mend that, or set CROUPIER_RUNTIME_DIR to another.`
  })

/** Whoever can reach a socket can run code on its node, and whoever can plant one can pose as a node. */
const privateFolder: Effect.Effect<string, ObserverError> = Effect.gen(function* () {
  const folder = runtimeFolder()
  if (onWindows) return folder
  const stat = yield* Effect.try({
    try: () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      return lstatSync(folder)
    },
    catch: (error) => unusable(`cannot be made (${(error as NodeJS.ErrnoException).code})`)
  })
  if (!stat.isDirectory()) return yield* unusable("is a link")
  if (stat.uid !== process.getuid!()) return yield* unusable("belongs to another user")
  if (stat.mode & 0o077) return yield* unusable("is open to other users (its mode should be 700)")
  return folder
})

export const realPath = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : resolve(folder))

/** Where the node that owns `folder` listens. */
export const socketOf = Effect.fnUntraced(function* (folder: string) {
  const hash = createHash("sha256").update(realPath(folder)).digest("hex").slice(0, 16)
  const path = join(yield* privateFolder, `${prefix}${hash}.sock`)
  return Buffer.byteLength(path) <= longestPath ? path : yield* unusable("has too long a path for a socket")
})

/** Every socket of this user, those of dead nodes included. */
export const allSockets: Effect.Effect<Array<string>, ObserverError> = Effect.map(privateFolder, (folder) =>
  readdirSync(folder)
    .filter((name) => name.startsWith(prefix) && name.endsWith(".sock"))
    .map((name) => join(folder, name))
)
