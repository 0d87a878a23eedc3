import { type ChildProcessWithoutNullStreams, spawn, type SpawnOptionsWithoutStdio } from "node:child_process"
import { once } from "node:events"
import { createRequire } from "node:module"
import { text } from "node:stream/consumers"
import { fileURLToPath, pathToFileURL } from "node:url"

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url))
const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href

/** Starts a program of this repository from source, in any folder, and perhaps with a limit on its file `descriptors`. */
export const spawnSource = (
  file: string,
  args: ReadonlyArray<string>,
  { descriptors, ...options }: SpawnOptionsWithoutStdio & { descriptors?: number } = {}
): ChildProcessWithoutNullStreams => {
  const limit = descriptors === undefined ? [] : ["sh", "-c", `ulimit -n ${descriptors} && exec "$@"`, "sh"]
  const [command, ...rest] = [...limit, process.execPath, "--import", tsx, path(`../../../${file}`), ...args]
  return spawn(command!, rest, {
    ...options,
    env: { ...process.env, TSX_TSCONFIG_PATH: path("../../../tsconfig.json"), ...options.env }
  })
}

export const spawnCroupier = (
  args: ReadonlyArray<string>,
  options?: Parameters<typeof spawnSource>[2]
): ChildProcessWithoutNullStreams => spawnSource("apps/cli/src/main.ts", args, options)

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
