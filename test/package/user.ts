import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs"
import { connect } from "node:net"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { createInterface } from "node:readline"
import { expect, onTestFinished } from "vitest"

export const sandbox = realpathSync(mkdtempSync(join(tmpdir(), "croupier-package-")))

/** A user's shell: nothing of the `npm run` that started these tests. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_(local_prefix|loglevel)|INIT_CWD|NODE_(ENV|PATH))/.test(name)
    )
  ),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  CROUPIER_RUNTIME_DIR: join(sandbox, "run")
}

/** Runs a shell line that must succeed, and gives its output. */
export const sh = (cwd: string, line: string): string => {
  const { status, stdout, stderr } = spawnSync(line, { cwd, env, shell: true, encoding: "utf8", timeout: 240_000 })
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

export const project = (name: string): string => {
  const folder = join(sandbox, name)
  mkdirSync(folder)
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, private: true, type: "module" }))
  return folder
}

export const freePorts = "--port 0 --rpsls-port 0 --love-letter-port 0 --web-port 0"

/** Runs a line that starts a node, as a terminal's job, and waits until it has said what it listens on. */
export const startNode = async (cwd: string, line: string) => {
  const job = spawn(line, { cwd, env, shell: true, detached: true, stdio: ["ignore", "pipe", "inherit"] })
  const closed = once(job, "close")
  let running = true
  let output = ""
  void closed.then(() => (running = false))
  onTestFinished(() => void (running && process.kill(-job.pid!, "SIGKILL")))
  job.stdout.on("data", (chunk) => (output += chunk))
  await expect.poll(() => output, { timeout: 30_000 }).toMatch(/ready[^]*Ctrl-C/)
  return {
    output,
    port: (what: string) => Number(new RegExp(`127\\.0\\.0\\.1:(\\d+) +${what}`).exec(output)![1]),
    pressCtrlC: async () => {
      process.kill(-job.pid!, "SIGINT")
      await closed
      return output
    }
  }
}

/** Plays rock against scissors, and gives what each player is told. */
export const playOneRound = async (port: number): Promise<Array<string>> => {
  const join = async (move: string) => {
    const socket = connect(port, "127.0.0.1").on("error", () => {})
    onTestFinished(() => void socket.destroy())
    const lines = createInterface({ input: socket })[Symbol.asyncIterator]()
    await lines.next()
    return async () => {
      for await (const line of lines) {
        if (line.startsWith("Ingrese")) socket.write(`${move}\n`)
        else if (/ganado|Perdiste|Empate/.test(line)) return line
      }
      return "hung up"
    }
  }
  const players = [await join("1"), await join("3")]
  return Promise.all(players.map((verdict) => verdict()))
}
