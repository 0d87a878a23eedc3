import * as Fiber from "effect/Fiber"
import type { Actor } from "./actor.ts"
import type { Call } from "./call.ts"
import type { AnyFiber } from "./context.ts"

/** A search looks at no more forked fibers than this, so that calling a process with thousands of them stays cheap. */
const fibersSearched = 100

/**
 * Finds processes that wait on each other. A process waits on the call that its root fiber is in, and on the calls of
 * the fibers that its root is waiting for, as under `Effect.timeout` or a concurrent `Effect.all`. Entries are never
 * removed: a fiber that has ended is in no call, and a call that has ended has no target.
 */
export class Cycles {
  private readonly joins = new WeakMap<AnyFiber, Set<unknown> | AnyFiber>()
  private readonly forkedCalls = new WeakMap<AnyFiber, Call>()

  /** Notes what Effect says a fiber has blocked on. */
  blocked(fiber: AnyFiber, on: object): void {
    if (on instanceof Set || Fiber.isFiber(on)) this.joins.set(fiber, on)
  }

  calling(fiber: AnyFiber, call: Call): void {
    this.forkedCalls.set(fiber, call)
  }

  mayBeWaiting({ blockedOn, fiber }: Actor): boolean {
    return blockedOn !== undefined || (fiber !== undefined && this.joinedBy(fiber) !== undefined)
  }

  /** The calls that lead from one process to another, or back to itself, if there are such. */
  path(from: Actor, to: Actor): Array<Call> | undefined {
    const only = from.blockedOn?.target
    // Nearly always, the process waits on one that is not waiting.
    if (only !== undefined && only !== to && !this.mayBeWaiting(only)) return undefined
    const reachedBy = new Map<Actor, Call | undefined>([[from, undefined]])
    const budget = { fibers: fibersSearched }
    for (const actor of reachedBy.keys()) {
      for (const call of actor.blockedOn ? [actor.blockedOn] : this.callsBeneath(actor.fiber, budget)) {
        const { target } = call
        if (target === undefined || call.deferred || call.caller !== actor) continue
        if (target === to) {
          const calls: Array<Call> = []
          for (let step: Call | undefined = call; step; step = reachedBy.get(step.caller!)) calls.push(step)
          return calls.toReversed()
        }
        if (!reachedBy.has(target)) reachedBy.set(target, call)
      }
    }
    return undefined
  }

  private joinedBy(fiber: AnyFiber): Iterable<unknown> | undefined {
    const joined = this.joins.get(fiber)
    if (joined === undefined) return undefined
    if (joined instanceof Set) return joined.size > 0 ? joined : undefined
    return joined.pollUnsafe() === undefined ? [joined] : undefined
  }

  private *callsBeneath(fiber: AnyFiber | undefined, budget: { fibers: number }): Iterable<Call> {
    for (const joined of (fiber && this.joinedBy(fiber)) ?? []) {
      if (budget.fibers-- <= 0) return
      if (!Fiber.isFiber(joined) || joined.pollUnsafe() !== undefined) continue
      const call = this.forkedCalls.get(joined)
      if (call?.target !== undefined) yield call
      else yield* this.callsBeneath(joined, budget)
    }
  }
}
