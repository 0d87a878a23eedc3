/** Runs the programs that a benchmark is made of. Paths are relative to the repository, where npm runs scripts. */
import { execFile, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdtemp, rm } from "node:fs/promises"
import { type AddressInfo, createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { promisify } from "node:util"

export type Command = readonly [program: string, ...args: Array<string>]

export const node = (...args: Array<string>): Command => [process.execPath, ...args]

export const isInstalled = (program: string): boolean => spawnSync(program, ["--version"]).status === 0

/** Keeps a server and its load off each other's core. */
export const pinned = (core: number, command: Command): Command => ["taskset", "--cpu-list", `${core}`, ...command]

export const outputOf = async ([program, ...args]: Command): Promise<string> => {
  const { stdout, stderr } = await promisify(execFile)(program, args, { timeout: 600_000, maxBuffer: Infinity })
  process.stderr.write(stderr)
  return stdout
}

/** The last line that a program prints, as JSON. */
export const resultOf = async <Result>(command: Command): Promise<Result> =>
  JSON.parse((await outputOf(command)).trim().split("\n").at(-1)!)

export const freePort = async (): Promise<number> => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")
  return port
}

export interface Running {
  readonly pid: number
  /** Reads on until a line matches. */
  printed(pattern: RegExp): Promise<RegExpExecArray>
}

/** Starts a program, waits for it to print `ready`, and kills it after `use`. */
export const withProgram = async <Result>(
  [program, ...args]: Command,
  use: (running: Running) => Promise<Result>
): Promise<Result> => {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] })
  const exited = once(child, "exit")
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const printed = async (pattern: RegExp): Promise<RegExpExecArray> => {
    const { done, value } = await lines.next()
    if (done) throw new Error(`${program} ${args.join(" ")} ended without printing ${pattern}`)
    return pattern.exec(value) ?? printed(pattern)
  }
  try {
    await printed(/\bready\b/)
    return await use({ pid: child.pid!, printed })
  } finally {
    child.kill("SIGKILL")
    await exited
  }
}

/** `withProgram`, with a scratch folder. */
export const withServer = async <Result>(
  command: (folder: string) => Command,
  use: (server: Running, folder: string) => Promise<Result>
): Promise<Result> => {
  const folder = await mkdtemp(join(tmpdir(), "croupier-bench-"))
  try {
    return await withProgram(command(folder), (server) => use(server, folder))
  } finally {
    await rm(folder, { recursive: true })
  }
}

/** `croupier start` as it is shipped, with every port off but those given. */
export const croupierStart = (folder: string, ports: Readonly<Record<string, number>>): Command => {
  const flags = { port: "off", "rpsls-port": "off", "love-letter-port": "off", "web-port": "off", ...ports }
  return node(
    "dist/cli.js",
    "start",
    "--data",
    folder,
    ...Object.entries(flags).map(([flag, port]) => `--${flag}=${port}`)
  )
}
