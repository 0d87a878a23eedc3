import { type Address, type CallError, GenServer, type HasPid, type Pid, type Reason } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { type Act, Gate, nickname, observe } from "./scenario.ts"

/** A step of a server that holds a number. Its continue step is the next callback to run. */
export interface Next extends GenServer.Step<number, never, never, Callback<Next>> {}

export type Answer =
  | GenServer.Step<number, unknown, never, Callback<Next>>
  | GenServer.Deferred<unknown, never, Next | Act<Next>>

export type Callback<Result> = (state: number) => Result | Act<Result>

export interface Options extends GenServer.StartOptions {
  /** Its nickname. */
  readonly as?: string
  readonly trap?: boolean | undefined
  readonly init?: Act<Next> | undefined
  readonly info?: Act<Next>
  readonly terminate?: Act | undefined
}

/** A GenServer whose callbacks come from the scenario. It traces its plain messages and its `terminate`. */
export const define = (options: Options = {}) => {
  let self: Pid
  const info = (state: number, message: unknown): Act<Next> =>
    Effect.andThen(observe("info", message), options.info ?? Effect.succeed(GenServer.next(state)))
  return GenServer.make("Server", {
    trapExits: options.trap ?? false,
    init: (_: void, pid): Act<Next> =>
      Effect.andThen(nickname((self = pid), options.as ?? "server"), options.init ?? Effect.succeed(GenServer.next(0))),
    calls: { call: (state, callback: Callback<Answer>) => callback(state) },
    casts: { cast: (state, callback: Callback<Next>) => callback(state) },
    continue: (state, callback: Callback<Next>) => callback(state),
    info,
    timeout: (state) => info(state, "timeout"),
    terminate: (state, reason: Reason.Reason) =>
      Effect.andThen(observe("terminate", [self, reason, state]), options.terminate ?? Effect.void)
  })
}

export const start = (options: Options = {}) => define(options).start(undefined, options)

export const startLink = (options: Options = {}) => define(options).startLink(undefined, options)

const client = (server: Address, options?: GenServer.ClientOptions) =>
  typeof server === "object" && "pid" in server ? define().at(server, options) : define().named(server, options)

export const call = (server: Address, callback: Callback<Answer>, timeout?: number): Act<unknown, CallError> =>
  client(server, { timeout }).call(callback)

export const cast = (server: Address, callback: Callback<Next>): Act<void, never> => client(server).cast(callback)

export const get = (server: Address): Act<unknown, CallError> => call(server, (state) => GenServer.reply(state, state))

export const put = (server: Address, state: number): Act<void, never> => cast(server, () => GenServer.next(state))

/** Carries on with the result of `act` as the state. */
export const becomes = (act: Act<number>): Act<Next> => Effect.map(act, (state) => GenServer.next(state))

/** Does `act`, and then takes `step`. */
export const after = <Result>(act: Act, step: Result | Act<Result>): Act<Result> =>
  Effect.isEffect(step) ? Effect.andThen(act, step as Act<Result>) : Effect.as(act, step as Result)

/** Keeps the server inside a callback until the returned gate opens; the callback then ends with `then`. */
export const hold = Effect.fnUntraced(function* (server: HasPid, then: Callback<Next> = (it) => GenServer.next(it)) {
  const gate = new Gate()
  yield* cast(server, (state) => after(gate.pass, then(state)))
  yield* gate.reached
  return gate
})
