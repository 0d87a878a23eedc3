import * as Effect from "effect/Effect"
import { take } from "effect/Iterable"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"

interface Asked<Item, Result, E> {
  readonly item: Item
  readonly resume: (result: Effect.Effect<Result, E>) => void
}

/**
 * Turns work on many items into a function of one. One batch is under way at a time, and all that is asked meanwhile
 * makes the next, so batches grow with the load and nothing waits for a timer. `work` answers by position. An item
 * whose caller is interrupted before its batch begins is dropped.
 */
export const batching = Effect.fnUntraced(function* <Item, Result, E>(
  most: number,
  work: (items: ReadonlyArray<Item>) => Effect.Effect<ReadonlyArray<Result>, E>
): Effect.fn.Return<(item: Item) => Effect.Effect<Result, E>, never, Scope.Scope> {
  const waiting = new Set<Asked<Item, Result, E>>()
  const bell = yield* Queue.dropping<void>(1)
  const next = Effect.gen(function* () {
    while (waiting.size === 0) yield* Queue.take(bell)
    const batch = [...take(waiting, most)]
    for (const asked of batch) waiting.delete(asked)
    const results = yield* Effect.exit(Effect.suspend(() => work(batch.map(({ item }) => item))))
    for (const [at, { resume }] of batch.entries()) resume(Effect.map(results, (all) => all[at]!))
  })
  yield* Effect.forkScoped(Effect.forever(next))
  return (item) =>
    Effect.callback((resume) => {
      const asked = { item, resume }
      waiting.add(asked)
      Queue.offerUnsafe(bell, undefined)
      return Effect.sync(() => void waiting.delete(asked))
    })
})
