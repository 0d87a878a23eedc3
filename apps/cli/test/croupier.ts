import { type ChildProcessWithoutNullStreams, spawn, type SpawnOptionsWithoutStdio } from "node:child_process"
import { once } from "node:events"
import { createRequire } from "node:module"
import { text } from "node:stream/consumers"
import { fileURLToPath, pathToFileURL } from "node:url"

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url))
const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href

/** Starts the command from source, in any folder. */
export const spawnCroupier = (
  args: ReadonlyArray<string>,
  options: SpawnOptionsWithoutStdio = {}
): ChildProcessWithoutNullStreams =>
  spawn(process.execPath, ["--import", tsx, path("../src/main.ts"), ...args], {
    ...options,
    env: { ...process.env, TSX_TSCONFIG_PATH: path("../../../tsconfig.json"), ...options.env }
  })

/** Runs the command to its end. */
export const croupier = async (
  args: ReadonlyArray<string>,
  options: SpawnOptionsWithoutStdio & { input?: string } = {}
) => {
  const child = spawnCroupier(args, options)
  child.stdin.end(options.input)
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")])
  return { stdout, stderr, status: status as number | null }
}
