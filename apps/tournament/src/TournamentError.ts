import * as Data from "effect/Data"

/** The tournament cannot be held as asked. The message names the cause and the cure. */
export class TournamentError extends Data.TaggedError("TournamentError")<{ readonly message: string }> {}
