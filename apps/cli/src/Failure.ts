import * as Data from "effect/Data"
import * as Effect from "effect/Effect"

/** Ends the command with `croupier: <message>` on stderr and status 1. */
export class Failure extends Data.TaggedError("Failure")<{ readonly message: string }> {}

/** Fails with one sentence that names the cause and the cure. */
export const fail = (message: string): Effect.Effect<never, Failure> => Effect.fail(new Failure({ message }))
