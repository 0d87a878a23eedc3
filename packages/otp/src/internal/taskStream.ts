import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { StreamOptions } from "../Task.ts"
import { type AnyResult, halt, type Handle, waitFor } from "./task.ts"
import { defaultTimeout, toMillis } from "./time.ts"

const defaultConcurrency = 16

export type Input<A, E, R> = Stream.Stream<A, E, R> | Iterable<A>

/** Runs one task per item. `start` is given the task's body. */
export const taskStream = <A>(
  input: Input<A, unknown, unknown>,
  work: (item: A) => unknown,
  options: StreamOptions = {},
  start: (body: unknown) => Effect.Effect<Handle, unknown, unknown>
): Stream.Stream<never> => {
  const { concurrency = defaultConcurrency, ordered = true, onTimeout = "fail" } = options
  if (!(concurrency >= 1)) throw new RangeError(`a stream's concurrency must be at least 1, not ${concurrency}`)
  const millis = toMillis(options.timeout ?? defaultTimeout)

  const outcomeOf = (task: Handle): Effect.Effect<AnyResult, unknown> =>
    Effect.flatMap(waitFor([task], "await", millis), () => {
      const { outcome } = task
      if (outcome !== undefined) return Effect.succeed(outcome)
      const error = task.error("timeout")
      return onTimeout === "killTask" ? Effect.succeed(Result.fail(error)) : Effect.fail(error)
    })

  const run = (item: A): Effect.Effect<AnyResult, unknown, unknown> =>
    Effect.acquireUseRelease(
      start(() => work(item)),
      outcomeOf,
      // One that has given its result is left to end by itself.
      (task) => (task.isReady ? Effect.void : halt(task, "kill", defaultTimeout))
    )

  const items = Stream.isStream(input) ? input : Stream.fromIterable(input as Iterable<A>, { chunkSize: 1 })
  return Stream.mapEffect(items as Stream.Stream<A>, run, { concurrency, unordered: !ordered }) as Stream.Stream<never>
}
