import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"

/**
 * Turns work on many items into a function of one. One batch is under way at a time, and all that is asked meanwhile
 * makes the next, so batches grow with the load and nothing waits for a timer. `work` answers by position.
 */
export const batching = Effect.fnUntraced(function* <Item, Result, E>(
  most: number,
  work: (items: ReadonlyArray<Item>) => Effect.Effect<ReadonlyArray<Result>, E>
): Effect.fn.Return<(item: Item) => Effect.Effect<Result, E>, never, Scope.Scope> {
  const asked = yield* Queue.unbounded<{
    readonly item: Item
    readonly resume: (result: Effect.Effect<Result, E>) => void
  }>()
  const next = Effect.gen(function* () {
    const batch = yield* Queue.takeBetween(asked, 1, most)
    const results = yield* Effect.exit(work(batch.map(({ item }) => item)))
    for (const [at, { resume }] of batch.entries()) resume(Effect.map(results, (all) => all[at]!))
  })
  yield* Effect.forkScoped(Effect.forever(next))
  return (item) => Effect.callback((resume) => void Queue.offerUnsafe(asked, { item, resume }))
})
