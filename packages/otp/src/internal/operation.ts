import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type { AnyFiber } from "./context.ts"

/**
 * An Effect of the message path: one object, where `Effect.withFiber` and a closure would be three. If `perform` may
 * succeed at once, it must pass its result through `RunQueue.paced`, because the fiber does not count it.
 */
export interface Operation<A, E = never, R = never> extends Effect.Effect<A, E, R> {
  perform(fiber: AnyFiber): Effect.Effect<A, E, R>
}

export type Work = Effect.Effect<unknown, unknown>

export const isOperation = (effect: Work): effect is Operation<unknown, unknown> => effect instanceof Operation

export const succeeded = (effect: Work): effect is Exit.Success<unknown, unknown> =>
  (effect as Partial<Exit.Exit<unknown, unknown>>)._tag === "Success"

/**
 * What `yield*` sees. Suspending a generator and coming back through the fiber costs more than a send does, so the
 * operation is performed on the spot, and only a result that is not yet a success goes to the fiber.
 */
class Performance {
  declare value: unknown
  declare done: boolean
  declare private operation: Operation<unknown> | undefined

  constructor(operation: Operation<unknown>) {
    this.value = undefined
    this.done = false
    this.operation = operation
  }

  next(sent?: unknown): this {
    const { operation } = this
    if (operation === undefined) return this.result(true, sent)
    this.operation = undefined
    // `yield*` always passes a value. A spread or a pretty-printer passes none, and must not send anything.
    const fiber = arguments.length === 0 ? undefined : Fiber.getCurrent()
    if (fiber === undefined) return this.result(false, operation)
    try {
      const effect = operation.perform(fiber)
      return succeeded(effect) ? this.result(true, effect.value) : this.result(false, effect)
    } catch (defect) {
      return this.result(false, Effect.die(defect))
    }
  }

  private result(done: boolean, value: unknown): this {
    this.done = done
    this.value = value
    return this
  }
}

const effectPrototype = Effectable.Prototype<Operation<unknown>>({
  label: "OtpOperation",
  evaluate(fiber) {
    return this.perform(fiber)
  }
})

function OperationBase(): void {}
OperationBase.prototype = {
  ...effectPrototype,
  [Symbol.iterator](this: Operation<unknown>) {
    return new Performance(this)
  }
}

export const Operation = OperationBase as unknown as abstract new <A, E = never, R = never>() => Effect.Effect<A, E, R>

export type Resume = (outcome: Work) => void

/** An operation that waits for another process. A process's generator does so without waking its fiber. */
export abstract class Errand<A, E = never> extends Operation<A, E> {
  /** Calls `resume` once: from the run queue, or at once if it fails. The result is for a fiber other than the root to run if it is interrupted. */
  abstract begin(fiber: AnyFiber, resume: Resume): Effect.Effect<void> | void

  perform(fiber: AnyFiber): Effect.Effect<A, E> {
    return Effect.callback<unknown, unknown>((resume) => this.begin(fiber, resume)) as Effect.Effect<A, E>
  }
}

// It never succeeds on the spot, so `yield*` hands it to whoever runs the generator.
Object.assign(Errand.prototype, { [Symbol.iterator]: effectPrototype[Symbol.iterator] })
