import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import type { Outcome } from "./call.ts"
import type { Search } from "./mailbox.ts"
import { Errand, isOperation, Operation, type Resume, succeeded } from "./operation.ts"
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
 * Runs a process's generator as `Effect.gen` would, on the terms that a server has: while it only receives, sends and
 * calls, it runs straight from the run queue and its fiber sleeps. Waking a fiber costs more than all the rest of a message.
 */
export class Driver extends Operation<unknown, unknown> implements Receiver {
  declare search: Search | undefined
  declare timer: undefined
  declare next: Receiver | undefined
  declare private readonly actor: PlainActor
  declare private readonly generator: Generator<Outcome, unknown, unknown>
  /** Set while the fiber sleeps. */
  declare private wake: Resume | undefined

  constructor(actor: PlainActor, generator: Generator<Outcome, unknown, unknown>) {
    super()
    this.search = this.timer = this.next = undefined
    this.actor = actor
    this.generator = generator
    this.wake = undefined
  }

  perform(): Outcome {
    return this.onFiber(undefined)
  }

  /** Goes on from a wait, until the next one or until an Effect that needs the fiber. */
  resume(outcome: Outcome): void {
    if (this.wake === undefined) return
    try {
      let effect = outcome
      while (succeeded(effect)) {
        const step = this.generator.next(effect.value)
        if (step.done) return this.wakeWith(Effect.succeed(step.value))
        effect = step.value
        if (effect instanceof Errand || this.isReceive(effect)) return this.wait(effect)
        if (isOperation(effect)) effect = effect.perform(this.actor.fiber!)
      }
      this.wakeWith(this.thenOnFiber(effect))
    } catch (defect) {
      this.wakeWith(Effect.die(defect))
    }
  }

  interrupted(): void {
    this.wake = undefined
    this.actor.dismiss(this)
  }

  private isReceive(effect: Outcome): effect is Receive {
    return effect instanceof Receive && effect.owner === this.actor
  }

  private onFiber(value: unknown): Outcome {
    const step = this.generator.next(value)
    if (step.done) return Effect.succeed(step.value)
    const effect = step.value
    const waits = effect instanceof Errand || (this.isReceive(effect) && this.actor.mailbox.size === 0)
    // A tracer's hook makes the span active for code outside Effect, and only the fiber calls it.
    return waits && !this.actor.fiber?.cache.tracerContext ? this.sleep(effect) : this.thenOnFiber(effect)
  }

  private thenOnFiber(effect: Outcome): Outcome {
    return Effect.flatMap(effect, (value) => this.onFiber(value))
  }

  private sleep(first: Receive | Errand<unknown, unknown>): Outcome {
    return Effect.callback<unknown, unknown>((wake) => {
      this.wake = wake
      this.wait(first)
      return new Interruption(this)
    })
  }

  private wait(effect: Receive | Errand<unknown, unknown>): void {
    if (this.wake === undefined) return
    if (effect instanceof Errand) effect.begin(this.actor.fiber!, (outcome) => this.resume(outcome))
    else this.actor.listen(this, effect.match)
  }

  private wakeWith(effect: Outcome): void {
    const { wake } = this
    this.wake = undefined
    wake?.(effect)
  }
}

/** A quarter of the size of an `Effect.sync` and its closure, for something that every idle process holds. */
class Interruption extends Operation<void> {
  declare private readonly driver: Driver

  constructor(driver: Driver) {
    super()
    this.driver = driver
  }

  perform(): Effect.Effect<void> {
    this.driver.interrupted()
    return Effect.void
  }
}
