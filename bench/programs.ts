/** Runs the programs that a benchmark is made of. Paths are relative to the repository, where npm runs scripts. */
import { type ChildProcess, execFile, spawn, spawnSync } from "node:child_process"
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

/** The last line that a program prints, as JSON. */
export const resultOf = async <Result>([program, ...args]: Command): Promise<Result> => {
  const { stdout } = await promisify(execFile)(program, args, { timeout: 600_000 })
  return JSON.parse(stdout.trim().split("\n").at(-1)!)
}

export const freePort = async (): Promise<number> => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")
  return port
}

/** Starts a server with a scratch folder, waits for it to print `ready`, and removes both after `use`. */
export const withServer = async <Result>(
  command: (folder: string) => Command,
  use: (server: ChildProcess, folder: string) => Promise<Result>
): Promise<Result> => {
  const folder = await mkdtemp(join(tmpdir(), "croupier-bench-"))
  const [program, ...args] = command(folder)
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] })
  const exited = once(server, "exit")
  try {
    for await (const line of createInterface(server.stdout)) {
      if (!/\bready\b/.test(line)) continue
      server.stdout.resume()
      return await use(server, folder)
    }
    throw new Error(`${program} ${args.join(" ")} ended before it was ready`)
  } finally {
    server.kill("SIGKILL")
    await exited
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
