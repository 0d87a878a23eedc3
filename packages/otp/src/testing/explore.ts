import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { Effectful } from "../internal/body.ts"
import { Current, type Provided } from "../internal/context.ts"
import type { ServicesOf } from "../internal/services.ts"
import * as Otp from "../Otp.ts"
import * as Process from "../Process.ts"
import { OrderFailed } from "./errors.ts"
import { withinRealTime } from "./waiting.ts"

export interface ExploreOptions {
  /** How many orders to try. The default is 100, or 1 if there is a `seed`. */
  readonly runs?: number | undefined
  /** The first seed; each run takes the next. The default is 1. */
  readonly seed?: number | undefined
  /** How long one run may take in real time, so that an order that deadlocks is reported too. The default is 3 s. */
  readonly patience?: Duration.Input | undefined
}

/**
 * Runs `test` as a process again and again, each time on a new runtime whose order of messages comes from a seed. Every
 * order is one that OTP allows. It stops at the first that fails, with an error that gives the seed.
 */
export const explore = <Work extends Effectful<unknown, unknown, unknown>, Message = never>(
  test: Process.Body<Message, Work>,
  options: ExploreOptions = {}
): Effect.Effect<void, OrderFailed, Exclude<ServicesOf<Work>, Provided>> =>
  Effect.gen(function* () {
    const { seed: first = 1, runs = options.seed === undefined ? 100 : 1, patience = "3 seconds" } = options
    if (!(runs >= 1)) throw new RangeError(`explore needs at least 1 run, not ${runs}`)
    const settings = yield* Otp.Settings
    for (let seed = first; seed < first + runs; seed++) {
      const random = yield* Random.withSeed(Random.Random, seed)
      const pick = (ready: number): number => Math.floor(random.nextDoubleUnsafe() * ready)
      const run = Process.run(test, { label: "test" }) as Effect.Effect<unknown, unknown, Otp.Otp>
      yield* withinRealTime(run, patience, (shown) => new Error(`The test had not ended after ${shown}.`)).pipe(
        Effect.provide(Otp.layer, { local: true }),
        Effect.provideService(Otp.Settings, { ...settings, pick, preempt: true }),
        // Called from a process, the test would otherwise run on that process's runtime.
        Effect.updateContext((context: Context.Context<never>) => Context.omit(Current)(context)),
        Effect.catchCause((cause) => Effect.fail(new OrderFailed({ seed, cause: Cause.squash(cause) })))
      )
    }
  })
