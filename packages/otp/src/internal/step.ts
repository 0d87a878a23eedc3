import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type { Reason } from "../Reason.ts"
import type { Call, Outcome } from "./call.ts"

/** What a server does after a callback, before it takes its next message. */
export interface Then<out Continue = never> {
  /** Runs the `continue` callback with this value, ahead of any queued message. */
  readonly continue?: Continue
  /** Runs the `timeout` callback if no message comes for this long. */
  readonly timeout?: Duration.Input
  /**
   * Ends the root fiber, and any fiber made with `forkChild`, until a callback next returns an Effect. The process's scope
   * stays open. It saves memory in a server that needs Effects only now and then.
   */
  readonly hibernate?: boolean
}

/** What a callback returns. */
export class Step {
  declare readonly state: unknown
  declare readonly reply: Outcome | undefined
  declare readonly after: Then<unknown> | undefined
  declare readonly stop: Reason | undefined

  constructor(state: unknown, reply: Outcome | undefined, after: Then<unknown> | undefined, stop: Reason | undefined) {
    this.state = state
    this.reply = reply
    this.after = after
    this.stop = stop
  }
}

/** A call's handler that wants `from`, in order to reply later. */
export class Deferral {
  readonly handle: (from: Call) => unknown

  constructor(handle: (from: Call) => unknown) {
    this.handle = handle
  }
}

/** A supervisor's callback that waits for something that needs no fiber, and then goes on. */
export class Pause {
  declare readonly begin: (resume: (outcome: Outcome) => void) => void
  /** Gives what the callback would have returned. */
  declare readonly proceed: (outcome: Outcome) => unknown

  constructor(begin: Pause["begin"], proceed: Pause["proceed"]) {
    this.begin = begin
    this.proceed = proceed
  }
}

/** What a supervisor's callback returns: a step, or a wait that leads to one. */
export type Eventually<Next> = Next | Pause | Effect.Effect<Eventually<Next>>

/** As a step's state, leaves the state as it is. */
export const unchanged: unique symbol = Symbol("unchanged")

/** Stands for `init`'s refusal to start, which ends the process normally. */
export const ignored: Step = new Step(unchanged, undefined, undefined, "normal")
