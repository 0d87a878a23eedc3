import { once } from "node:events"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { afterAll, beforeAll, expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { croupier, spawnCroupier } from "./croupier.ts"

const cwd = temporaryFolder(afterAll)
const options = { cwd, env: { CROUPIER_RUNTIME_DIR: join(cwd, "run") } }
const fault = `process.on("SIGUSR2", () => Promise.reject(new Error("a fault of its own")))`
let node: ReturnType<typeof spawnCroupier>
let log = ""

beforeAll(async () => {
  node = spawnCroupier(["start", "--port=0", "--rpsls-port=off", "--love-letter-port=off", "--web-port=off"], {
    cwd,
    env: { ...options.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(fault)}` }
  })
  for (const stream of [node.stdout, node.stderr]) stream.on("data", (chunk) => (log += chunk))
  await once(node.stdout, "data")
}, 30_000)

afterAll(() => void node.kill("SIGKILL"))

it("runs piped lines up to the first that fails, and the node survives what they leave unhandled", async () => {
  const lines = [
    "void Promise.reject(new Error('a promise'))",
    "void Effect.runPromise(Effect.fail('an Effect'))",
    "void require('node:fs').readFile('.', () => { throw 'a callback' })",
    "void setInterval(() => { while (true); })",
    "void await Sys.replaceState(pid('Lobby'), (state) => (Promise.reject('a process'), state))",
    "",
    "await Effect.sleep(50), [",
    "  'alive']",
    "kill nobody",
    "'not reached'"
  ]
  const { stdout, stderr, status } = await croupier(["repl"], { ...options, input: lines.join("\r\n") })
  expect(stdout).toMatch(/\[ 'alive' \]\n$/)
  for (const stray of ["a promise", "an Effect", "a callback", "Stopped after", "a process"]) {
    expect(stderr).toMatch(new RegExp(`Uncaught in the REPL's code: .*${stray}`))
  }
  expect(stderr).toContain('croupier: There is no process "nobody"')
  expect(status).toBe(1)
})

it("ends quietly when its reader has had enough", async () => {
  const watch = spawnCroupier(["repl", "--json", "-e", "watch"], options)
  const [first] = await once(watch.stdout, "data")
  watch.stdout.destroy()
  const [stderr, [status]] = await Promise.all([text(watch.stderr), once(watch, "exit")])
  expect(JSON.parse(first).stats.processes).toBeGreaterThan(0)
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 })
})

it("gives one sample of top to a pipe", async () => {
  expect((await croupier(["top"], options)).stdout).toMatch(/^processes \d+[^]*GameSupervisor[^]*Busiest/)
})

it("leaves a fault of the node's own as fatal as it was", async () => {
  const plant = "process.kill(process.pid, 'SIGUSR2'); Effect.never"
  const [repl, [status]] = await Promise.all([croupier(["repl", "-e", plant], options), once(node, "close")])
  expect(status).toBe(1)
  expect(log).toContain("Error: a fault of its own")
  expect(repl).toMatchObject({ stderr: "croupier: The node has stopped, or has ended this session.\n", status: 1 })
})
