/** Runs one workload twice, as actors.exs does, and prints the second run as the same line of JSON. */
import { Otp, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as References from "effect/References"
import { chosen, report } from "./measure.ts"
import { type Workload, workloads } from "./workloads.ts"

const workload = chosen(workloads)

await Process.run(function* (self: Parameters<Workload>[0]) {
  yield* Effect.gen(() => workload(self))
  report(yield* Effect.gen(() => workload(self)))
}).pipe(Effect.provide(Otp.layer), Effect.provideService(References.MinimumLogLevel, "None"), Effect.runPromise)
