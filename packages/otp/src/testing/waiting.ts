import * as Duration from "effect/Duration"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type Otp, runtimeOf } from "../internal/context.ts"

/** Waits until no process is ready to run. It does not wait for timers, promises or sockets. */
export const settle: Effect.Effect<void, never, Otp> = Effect.withFiber((fiber) => {
  const { queue } = runtimeOf(fiber)
  // A fiber that has yielded is in no run queue, so one quiet turn is not enough.
  const quietFor = (turns: number): Effect.Effect<void> =>
    turns === 0 ? Effect.void : Effect.flatMap(Effect.yieldNow, () => quietFor(queue.isIdle ? turns - 1 : 2))
  return quietFor(2)
})

/** Gives up in real time, so that a test on a `TestClock` fails rather than hangs. */
export const withinRealTime = <A, E, R, Late>(
  effect: Effect.Effect<A, E, R>,
  limit: Duration.Input,
  late: (shown: string) => Late
): Effect.Effect<A, E | Late, R> => {
  const duration = Duration.fromInputUnsafe(limit)
  const expiry = Effect.flatMap(Clock.Clock.defaultValue().sleep(duration), () =>
    Effect.fail(late(Duration.format(duration)))
  )
  return Effect.raceFirst(effect, expiry)
}
