import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { CallError } from "../errors.ts"
import type { Address } from "../Pid.ts"
import * as Reason from "../Reason.ts"
import { toEffect } from "./body.ts"
import { refuse, Request as Ask } from "./call.ts"
import type { Server, SystemRequest } from "./server.ts"
import type { ToResolve } from "./services.ts"
import { toMillis } from "./time.ts"

/** A Sys request queues with the server's other mail, and by default waits 5 s for its answer. */
export type Request<A, To> = Effect.Effect<A, CallError, ToResolve<To>>

export const request = (
  to: Address,
  name: string,
  timeout: Duration.Input,
  body: SystemRequest
): Effect.Effect<unknown, unknown> => new Ask(to, "system", name, body, toMillis(timeout))

/** A Sys request that runs our own code in the server. */
export const ask = <A>(
  to: Address,
  name: string,
  timeout: Duration.Input,
  answer: (server: Server) => A
): Effect.Effect<A, CallError> =>
  request(to, name, timeout, (server) => server.answer(Effect.succeed(answer(server)))) as Effect.Effect<A, CallError>

/** Gives the server the state that a user's code comes to. A failure is the caller's, and the old state stands. */
export const changeState = (
  to: Address,
  name: string,
  timeout: Duration.Input,
  code: (server: Server) => unknown
): Effect.Effect<unknown, CallError> =>
  request(to, name, timeout, (server) =>
    server.attempt(
      () => Effect.tap(toEffect(code(server)), (state) => server.behaviour.save?.(server, state) ?? Effect.void),
      (exit) => {
        if (exit._tag === "Success") server.state = exit.value
        server.answer(exit._tag === "Success" ? exit : refuse(to, name, Reason.crash(exit.cause)))
      }
    )
  ) as Effect.Effect<unknown, CallError>
