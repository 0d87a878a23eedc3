import type { Reason } from "../Reason.ts"
import type { Actor } from "./actor.ts"
import type { Deadline } from "./deadlines.ts"
import type { Runtime } from "./runtime.ts"

/**
 * Something that waits for a deadline and must hear if a process ends first: a call, a timer, a wait for an exit.
 * Ties hang on their process in an intrusive list, which makes one far cheaper than a monitor.
 */
export abstract class Tie implements Deadline {
  declare at: number
  declare order: number
  declare slot: number
  declare phase: Deadline["phase"]
  declare readonly runtime: Runtime
  declare target: Actor | undefined
  declare private previous: Tie | undefined
  declare next: Tie | undefined

  constructor(runtime: Runtime) {
    this.at = 0
    this.order = 0
    this.slot = 0
    this.phase = "idle"
    this.runtime = runtime
    this.target = undefined
    this.previous = undefined
    this.next = undefined
  }

  abstract fire(): void

  /** Called after the tie has been released. */
  abstract targetExited(target: Actor, reason: Reason): void

  hold(target: Actor | undefined, millis: number): void {
    if (millis !== Infinity) this.runtime.deadlines.arm(this, millis)
    if (target === undefined) return
    this.target = target
    this.next = target.ties
    if (this.next !== undefined) this.next.previous = this
    target.ties = this
  }

  release(): void {
    this.runtime.deadlines.disarm(this)
    const { target, previous, next } = this
    if (target === undefined) return
    if (previous === undefined) target.ties = next
    else previous.next = next
    if (next !== undefined) next.previous = previous
    this.target = this.previous = this.next = undefined
  }
}

/** Calls back once: with the reason if the process ends, or with nothing if the time runs out first. */
export class Watch extends Tie {
  private readonly done: (reason: Reason | undefined) => void

  constructor(runtime: Runtime, target: Actor | undefined, millis: number, done: (reason: Reason | undefined) => void) {
    super(runtime)
    this.done = done
    this.hold(target, millis)
  }

  fire(): void {
    this.release()
    this.done(undefined)
  }

  targetExited(_target: Actor, reason: Reason): void {
    this.done(reason)
  }
}

/** Runs `action` from the run queue after `millis`, unless the result is released first. */
export const after = (runtime: Runtime, millis: number, action: () => void): Tie =>
  new Watch(runtime, undefined, millis, action)
