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
  private readonly kept: Array<A> = []
  private readonly limit: number
  private readonly order: (a: A, b: A) => number
  /** Whether `limit` of those kept are in order, so that the last of them is the one to beat. */
  private full = false

  constructor(limit: number, order: (a: A, b: A) => number) {
    this.limit = limit
    this.order = order
  }

  get items(): Array<A> {
    this.trim()
    return this.kept
  }

  offer(item: A): void {
    if (this.limit === 0 || (this.full && this.order(this.kept[this.limit - 1]!, item) <= 0)) return
    if (this.kept.push(item) >= 2 * this.limit) this.trim()
  }

  private trim(): void {
    this.kept.sort(this.order).splice(this.limit)
    this.full = this.kept.length === this.limit
  }
}
