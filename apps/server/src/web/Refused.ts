import * as Data from "effect/Data"

/** A request that cannot be met, with the sentence that says why. */
export class Refused extends Data.TaggedError("Refused")<{ readonly status: number; readonly message: string }> {}
