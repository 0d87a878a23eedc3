import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import { describe } from "../internal/address.ts"
import type { Pid } from "../Pid.ts"
import * as Reason from "../Reason.ts"

/** A probe did not get what was expected of it. */
export class ProbeError extends Data.TaggedError("ProbeError")<{ readonly message: string }> {}

const leaksNamed = 10

export class ProcessLeak extends Data.TaggedError("ProcessLeak")<{ readonly leaked: ReadonlyArray<Pid> }> {
  override get message(): string {
    const more = this.leaked.length - leaksNamed
    const names = this.leaked.slice(0, leaksNamed).map(describe).join(", ")
    return `still running: ${names}${more > 0 ? ` and ${more} more` : ""}`
  }
}

/** A test failed under the order of messages that `seed` gives. */
export class OrderFailed extends Data.TaggedError("OrderFailed")<{
  readonly seed: number
  readonly cause: unknown
}> {
  override get message(): string {
    const why = Reason.format(Reason.crash(Cause.die(this.cause)))
    return `failed with seed ${this.seed}; pass { seed: ${this.seed} } to run that order again. ${why}`
  }
}
