/**
 * Times the built command against a node with many processes, and notes the longest that the node's event loop waited.
 *
 *     npm run bench:observer -- [PROCESSES]
 */
import { Observer } from "@croupier/observer"
import { Application, DynamicSupervisor, GenServer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { monitorEventLoopDelay } from "node:perf_hooks"

const processes = Number(process.argv[2] ?? 100_000)
const folder = join(tmpdir(), `croupier-bench-${process.pid}`)
const lines = ["stats", "tree", "tree --all", "ps", "ps --json", "ps --sort label --limit 50", "info worker/777", "top"]
const Worker = GenServer.make("Worker", { init: () => 0 })

const time = async (line: string): Promise<void> => {
  const delays = monitorEventLoopDelay({ resolution: 1 })
  const command = spawn(process.execPath, ["dist/cli.js", "repl", "--data", folder, "-e", line], {
    stdio: ["ignore", "ignore", "inherit"]
  })
  const began = performance.now()
  delays.enable()
  const [status] = await once(command, "exit")
  delays.disable()
  if (status !== 0) throw new Error(`${line} failed`)
  console.log(
    JSON.stringify({
      line,
      processes,
      ms: Math.round(performance.now() - began),
      longestDelayMs: Math.round(delays.max / 1e6)
    })
  )
}

await Effect.gen(function* () {
  for (let n = 0; n < processes; n++)
    yield* DynamicSupervisor.startChild("workers", Worker.child(undefined, { label: `worker/${n}` }))
  for (const line of lines) yield* Effect.promise(() => time(line))
}).pipe(
  Effect.provide(
    Layer.provideMerge(Observer.layer({ folder }), Application.layer(DynamicSupervisor.make({ name: "workers" })))
  ),
  Effect.runPromise
)
