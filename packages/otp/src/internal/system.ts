import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { CallError } from "../errors.ts"
import type { Address } from "../Pid.ts"
import * as Reason from "../Reason.ts"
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

/** A Sys request that runs a user's code in the server. Its failure is the caller's, and the server lives on. */
export const askEffect = <A>(
  to: Address,
  name: string,
  timeout: Duration.Input,
  code: (server: Server) => unknown,
  answer: (server: Server, value: unknown) => A
): Effect.Effect<A, CallError> =>
  request(to, name, timeout, (server) =>
    server.attempt(
      () => code(server),
      (exit) =>
        server.answer(
          exit._tag === "Success"
            ? Effect.succeed(answer(server, exit.value))
            : refuse(to, name, Reason.crash(exit.cause))
        )
    )
  ) as Effect.Effect<A, CallError>
