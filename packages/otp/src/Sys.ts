import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import { CallError } from "./errors.ts"
import { resolve } from "./internal/address.ts"
import type { Effectful } from "./internal/body.ts"
import type { HasState } from "./internal/definition.ts"
import { ask, changeState, type Request, request } from "./internal/system.ts"
import { defaultTimeout } from "./internal/time.ts"
import type { Address } from "./Pid.ts"
import { awaitExit } from "./Process.ts"
import type { Reason } from "./Reason.ts"

export * from "./SysDebug.ts"
export type { Request }

type StateOf<To> = To extends HasState<infer State> ? State : unknown

export const getState = <To extends Address>(
  server: To,
  timeout: Duration.Input = defaultTimeout
): Request<StateOf<To>, To> => ask(server, "getState", timeout, (it) => it.state as StateOf<To>)

/** Answers with the new state. If `replace` throws, the caller fails and the server keeps the old one. */
export const replaceState = <To extends Address>(
  server: To,
  replace: (state: StateOf<To>) => StateOf<To> | Effectful<StateOf<To>>,
  timeout: Duration.Input = defaultTimeout
): Request<StateOf<To>, To> =>
  changeState(server, "replaceState", timeout, (it) => replace(it.state as StateOf<To>)) as Request<StateOf<To>, To>

/** Until `resume`, the server serves only Sys requests and its parent's exit. */
export const suspend = <To extends Address>(server: To, timeout: Duration.Input = defaultTimeout): Request<void, To> =>
  ask(server, "suspend", timeout, (it) => it.suspend())

export const resume = <To extends Address>(server: To, timeout: Duration.Input = defaultTimeout): Request<void, To> =>
  ask(server, "resume", timeout, (it) => void (it.suspension = undefined))

/** Converts a suspended server's state with its `codeChange` callback. If that fails, the old state stands. */
export const changeCode = <To extends Address>(
  server: To,
  extra?: unknown,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> =>
  Effect.asVoid(
    changeState(server, "changeCode", timeout, ({ suspension, behaviour, state }) => {
      if (suspension === undefined) throw new Error("the server must be suspended first")
      return behaviour.codeChange === undefined ? state : behaviour.codeChange(state as never, extra)
    })
  )

/** Stops a server of any behaviour with `reason`, and returns once it is dead. */
export const terminate = <To extends Address>(
  server: To,
  reason: Reason = "normal",
  timeout: Duration.Input = Infinity
): Request<void, To> =>
  Effect.withFiber((fiber) => {
    const target = resolve(fiber, server)
    const stopped = request(server, "stop", timeout, (it) => it.stop(reason)) as Effect.Effect<never, CallError>
    // The request is never answered: it fails when the server ends, or at once if the server is already stopping.
    return Effect.catch(stopped, (error) => {
      const early = target?.alive === true && error.reason === target.refusal
      const ending = early
        ? Effect.timeoutOrElse(awaitExit(target), { duration: timeout, orElse: () => Effect.succeed("timeout") })
        : Effect.succeed(error.reason)
      return Effect.flatMap(ending, (last) =>
        Equal.equals(last, reason)
          ? Effect.void
          : Effect.fail(early ? new CallError({ server: error.server, request: "stop", reason: last }) : error)
      )
    })
  })
