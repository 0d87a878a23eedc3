import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import * as Fiber from "effect/Fiber"
import type { Outcome } from "./call.ts"
import type { AnyFiber } from "./context.ts"
import { isOperation, succeeded } from "./operation.ts"
import type { Match, PlainActor, Receiver } from "./plainActor.ts"

/** A `receive` with no timeout. */
export class Receive extends Effectable.Class<unknown> {
  readonly owner: PlainActor
  readonly match: Match | undefined

  constructor(owner: PlainActor, match: Match | undefined) {
    super()
    this.owner = owner
    this.match = match
  }

  asEffect(): Effect.Effect<unknown> {
    return this.owner.wait(this.match, undefined)
  }
}

/**
 * Runs a process's generator as `Effect.gen` would, on the terms that a server has: while it only receives and sends, it
 * runs straight from the run queue and its fiber sleeps. Waking a fiber costs more than all the rest of a message.
 */
export const drive = (actor: PlainActor, generator: Generator<Outcome, unknown, unknown>): Outcome => {
  const isReceive = (effect: Outcome): effect is Receive => effect instanceof Receive && effect.owner === actor

  const onFiber = (value: unknown): Outcome => {
    const step = generator.next(value)
    if (step.done) return Effect.succeed(step.value)
    return isReceive(step.value) && actor.mailbox.size === 0 ? sleep(step.value) : Effect.flatMap(step.value, onFiber)
  }

  /** Goes on until the next receive, or until an Effect that needs the fiber. */
  const offFiber = (fiber: AnyFiber, received: Outcome): Outcome => {
    let effect = received
    while (succeeded(effect)) {
      const step = generator.next(effect.value)
      if (step.done) return Effect.succeed(step.value)
      if (isReceive(step.value)) return step.value
      effect = isOperation(step.value) ? step.value.perform(fiber) : step.value
    }
    return Effect.flatMap(effect, onFiber)
  }

  const sleep = (first: Receive): Outcome =>
    Effect.callback<unknown, unknown>((resume) => {
      const fiber = Fiber.getCurrent()!
      let interrupted = false
      const onMessage = (received: Outcome): void => {
        let next: Outcome
        try {
          next = offFiber(fiber, received)
        } catch (defect) {
          next = Effect.die(defect)
        }
        if (!isReceive(next)) resume(next)
        else if (!interrupted) receiver = actor.listen(next.match, onMessage)
      }
      let receiver: Receiver = actor.listen(first.match, onMessage)
      return Effect.sync(() => {
        interrupted = true
        actor.dismiss(receiver)
      })
    })

  return Effect.suspend(() => onFiber(undefined))
}
