import { Inspect, Otp, Process } from "@croupier/otp"
import { Effect, Logger } from "effect"
import { setFlagsFromString } from "node:v8"
import { runInNewContext } from "node:vm"

/** Runs `body` as a process on a runtime of its own. Its second argument fills with what is logged. */
export const inProcess = (body, settings = {}) =>
  Effect.suspend(() => {
    const logs: Array<string> = []
    return Process.run((self) => body(self, logs)).pipe(
      Effect.provide(Otp.layer),
      Effect.provideService(Otp.Settings, { slowHandler: Infinity, ...settings }),
      Effect.provide(Logger.layer([Logger.map(Logger.formatSimple, (text) => void logs.push(text))]))
    )
  })

export const stats = Otp.Otp.useSync(Inspect.stats)

/** Waits until no process is ready to run. */
export const settled = Effect.yieldNow.pipe(
  Effect.andThen(stats),
  Effect.repeat({ until: ({ runQueue }) => runQueue === 0 })
)

/** Collects the garbage, and gives the bytes that are still in use. */
export const heapInUse = Effect.promise(async () => {
  // A WeakRef keeps its target until the task that made or read it has ended.
  await new Promise(setImmediate)
  setFlagsFromString("--expose-gc")
  runInNewContext("gc")()
  return process.memoryUsage().heapUsed
})
