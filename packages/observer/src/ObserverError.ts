import * as Data from "effect/Data"

/** Something that was asked of the observer cannot be done. The message says why, and what to do instead. */
export class ObserverError extends Data.TaggedError("ObserverError")<{ readonly message: string }> {}
