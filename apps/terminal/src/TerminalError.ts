import { ClientError } from "@croupier/client"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"

/** A failure that the user can act on. The message is one sentence, with the cause and the cure. */
export class TerminalError extends Data.TaggedError("TerminalError")<{
  readonly message: string
  readonly code?: ClientError["code"]
}> {}

/** Runs a call on the native client, whose errors already carry a sentence. */
export const attempt = <A>(call: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, TerminalError> =>
  Effect.catch(Effect.tryPromise({ try: call, catch: (error) => error }), (error) =>
    error instanceof ClientError
      ? Effect.fail(new TerminalError({ message: error.message.replace(/(?<![.!?])$/, "."), code: error.code }))
      : Effect.die(error)
  )
