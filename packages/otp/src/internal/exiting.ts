import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Reason from "../Reason.ts"

/** The defect that carries an exit reason up through a fiber, running its finalizers on the way. */
class Exiting {
  readonly reason: Reason.Reason

  constructor(reason: Reason.Reason) {
    this.reason = reason
  }

  toString(): string {
    return `process exit: ${Reason.format(this.reason)}`
  }
}

export const exitWith = (reason: Reason.Reason): Effect.Effect<never> => Effect.die(new Exiting(reason))

export const reasonOf = (cause: Cause.Cause<unknown>): Reason.Reason => {
  const faults = cause.reasons.filter((reason) => !Cause.isInterruptReason(reason))
  const [first] = faults
  if (first === undefined) return "shutdown"
  const deliberate = faults.length === 1 && Cause.isDieReason(first) ? first.defect : undefined
  return deliberate instanceof Exiting ? deliberate.reason : Reason.crash(cause)
}
