import * as Data from "effect/Data"

/** A failure that the user can act on. The message is one sentence, with the cause and the cure. */
export class TerminalError extends Data.TaggedError("TerminalError")<{ readonly message: string }> {}
