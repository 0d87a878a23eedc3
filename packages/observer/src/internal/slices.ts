import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"

/** A walk that yields once for each thing it looks at: a result, or `undefined` for one it passes over. */
export type Walk<A> = Iterator<A | undefined, void>

/** About a millisecond's worth, counting what the reader does with the results. */
const stepsPerSlice = 1000

/** Takes a walk in slices, and lets the event loop turn between them. */
export const sliced = <A>(start: () => Walk<A>): Stream.Stream<A> =>
  Stream.suspend(() =>
    Stream.paginate(start(), (walk) =>
      Effect.map(Effect.yieldNow, () => {
        const slice: Array<A> = []
        for (let step = 0; step < stepsPerSlice; step++) {
          const { done, value } = walk.next()
          if (done) return [slice, Option.none()] as const
          if (value !== undefined) slice.push(value)
        }
        return [slice, Option.some(walk)] as const
      })
    )
  )

/** Keeps the first `limit` in `order` of all that it is offered, without holding or sorting the rest. */
export class Best<A> {
  readonly items: Array<A> = []
  private readonly limit: number
  private readonly order: (a: A, b: A) => number

  constructor(limit: number, order: (a: A, b: A) => number) {
    this.limit = limit
    this.order = order
  }

  offer(item: A): void {
    const { items } = this
    let low = 0
    for (let high = items.length; low < high;) {
      const middle = (low + high) >>> 1
      if (this.order(items[middle]!, item) <= 0) low = middle + 1
      else high = middle
    }
    if (low === this.limit) return
    items.splice(low, 0, item)
    if (items.length > this.limit) items.pop()
  }
}
