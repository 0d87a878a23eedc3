/** Runs one workload twice, as actors.exs does, and prints the second run as the same line of JSON. */
import { Otp, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as References from "effect/References"
import { type Workload, workloads } from "./workloads.ts"

const name = process.argv[2] ?? ""
const workload = Object.hasOwn(workloads, name) ? workloads[name] : undefined
if (workload === undefined) {
  console.error(`Name a workload: ${Object.keys(workloads).join(", ")}.`)
  process.exit(2)
}

await Process.run(function* (self: Parameters<Workload>[0]) {
  yield* Effect.gen(() => workload(self))
  console.log(JSON.stringify({ workload: name, ...(yield* Effect.gen(() => workload(self))) }))
  process.exit(0)
}).pipe(Effect.provide(Otp.layer), Effect.provideService(References.MinimumLogLevel, "None"), Effect.runPromise)
