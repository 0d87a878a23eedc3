import { Otp, Process } from "@croupier/otp"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as Scheduler from "effect/Scheduler"
import * as TestClock from "effect/testing/TestClock"
import { nickname, Recorder, Recording } from "./port/support/recorder.ts"
import { beat, type Scenario, type Self } from "./port/support/scenario.ts"
import * as Trace from "./Trace.ts"

const patience = 120_000

/** A failure becomes the last line of the trace, so that it shows as a difference. */
const record = (
  { body }: Scenario,
  recording: Recording,
  drive: (run: Effect.Effect<unknown, unknown>) => Effect.Effect<unknown, unknown>,
  pick?: Otp.Settings["pick"]
): Effect.Effect<Trace.Trace> =>
  Effect.suspend(() => {
    let finished: Trace.Trace | undefined
    const run = Process.run(function* (me: Self) {
      yield* nickname(me, "me")
      yield* Effect.gen(() => body(me))
      finished = recording.trace
    })
    return run.pipe(
      Effect.provide([Otp.layer, Logger.layer([recording.logger])]),
      Effect.provideService(Recorder, recording),
      Effect.provideService(Otp.Settings, { slowHandler: Infinity, pick }),
      drive,
      Effect.matchCause({
        onSuccess: () => finished!,
        onFailure: (cause) => [...recording.trace, Trace.line("the scenario failed", Cause.pretty(cause))]
      })
    )
  })

/** Runs a scenario on the real clock. */
export const runLive = (scenario: Scenario): Effect.Effect<Trace.Trace> =>
  record(scenario, new Recording(beat), Effect.timeout(patience))

/** Runs `effect` under a TestClock that jumps to the next deadline whenever nothing else can run. */
const simulate = <A, E>(effect: Effect.Effect<A, E>): Effect.Effect<A, E> =>
  Effect.suspend(() => {
    let pending = 0
    const scheduler = new Scheduler.MixedScheduler("async", (task) => {
      pending++
      const immediate = setImmediate(() => {
        pending--
        task()
      })
      return () => {
        pending--
        clearImmediate(immediate)
      }
    })
    const idle = Effect.callback<void>((resume) => {
      const look = (): void => void setImmediate(() => (pending > 0 ? look() : resume(Effect.void)))
      look()
    })
    const drive = Effect.fnUntraced(function* (clock: TestClock.TestClock) {
      const fiber = yield* Effect.forkDetach(effect)
      for (yield* idle; fiber.pollUnsafe() === undefined; yield* idle) {
        const next = clock.stateUnsafe().sleeps[0]?.[0] ?? Infinity
        if (next > patience) return yield* Effect.die(new Error("every process is waiting, and no deadline is near"))
        yield* clock.setTime(next)
      }
      return yield* Fiber.join(fiber)
    })
    return TestClock.testClockWith(drive).pipe(
      Effect.provide(TestClock.layer({ warningDelay: "1 hour" })),
      Effect.provideService(Scheduler.Scheduler, scheduler)
    )
  })

/** Runs a scenario under a TestClock. `pick` chooses among the orders that OTP allows. */
export const runSimulated = (scenario: Scenario, pick?: Otp.Settings["pick"]): Effect.Effect<Trace.Trace> =>
  record(scenario, new Recording(1), simulate, pick)
