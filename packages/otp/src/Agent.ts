import type * as Effect from "effect/Effect"
import { BadReturnValue, type CallError, type StartError } from "./errors.ts"
import { type Effectful, mapResult } from "./internal/body.ts"
import { makeClients } from "./internal/client.ts"
import type { Current, Needs, Otp, Provided } from "./internal/context.ts"
import {
  type ClientOptions,
  define,
  type Definition as ServerDefinition,
  type HasState
} from "./internal/definition.ts"
import { dispatching } from "./internal/dispatch.ts"
import type { ServicesOf, ValueOf } from "./internal/services.ts"
import type { StartOptions } from "./internal/start.ts"
import { defaultTimeout } from "./internal/time.ts"
import type { HasPid, Name } from "./Pid.ts"
import { next, reply } from "./Step.ts"

export { stop } from "./GenServer.ts"

/** Runs inside the agent, one at a time. If it throws or its Effect fails, the agent crashes. */
type Inside<State, A> = (state: State) => A | Effectful<A, unknown, Provided>

export interface Api<in out State, out R = never> {
  get(): Effect.Effect<State, CallError, R>
  get<A>(read: Inside<State, A>): Effect.Effect<A, CallError, R>
  /** Returns once the state has changed. */
  update(change: Inside<State, State>): Effect.Effect<void, CallError, R>
  /** `change` gives the answer and the new state. */
  getAndUpdate<A>(change: Inside<State, readonly [A, State]>): Effect.Effect<A, CallError, R>
  /** Changes the state without waiting. */
  cast(change: Inside<State, State>): Effect.Effect<void, never, R>
}

/** A process that only holds a state. */
export interface Agent<in out State> extends Api<State>, HasPid<never, never>, HasState<State> {}

export interface Definition<Arg, State, R> extends Omit<
  ServerDefinition<Arg, {}, Agent<State>, R>,
  "named" | "client"
> {
  /** A client that looks the name up at each use, and so follows restarts. */
  named(name: Name, options?: ClientOptions): Api<State, Otp>
  /** The same as `named`, but its methods need no service. */
  client(name: Name, options?: ClientOptions): Effect.Effect<Api<State, never>, never, Otp>
}

type Change = (state: unknown) => unknown

const calls = {
  get: (state: unknown, read?: Change) => mapResult(read ? read(state) : state, (value) => reply(value, state)),
  update: (state: unknown, change: Change) => mapResult(change(state), (changed) => reply(undefined, changed)),
  getAndUpdate: (state: unknown, change: Change) =>
    mapResult(change(state), (pair) => {
      if (Array.isArray(pair) && pair.length === 2) return reply(pair[0], pair[1])
      throw new BadReturnValue({ handler: "getAndUpdate", expected: "a pair of the answer and the new state" })
    })
}

const casts = { cast: (state: unknown, change: Change) => mapResult(change(state), next) }

const clients = makeClients("Agent", Object.keys(calls), Object.keys(casts))

/** Defines an agent, for a supervision tree or a name. `init` gives its first state, after each restart too. */
export const make = <Init, Arg = void>(
  name: string,
  init: (arg: Arg) => Init
): Definition<Arg, ValueOf<Init>, ServicesOf<Init>> =>
  define(dispatching(name, { init, calls, casts }), clients, defaultTimeout) as never

const anonymous = make("Agent", (init: () => unknown) => init())

/** Starts an agent with no link. */
export const start = <Init>(
  init: () => Init,
  options?: StartOptions
): Effect.Effect<Agent<ValueOf<Init>>, StartError, Needs<ServicesOf<Init>>> => anonymous.start(init, options) as never

/** Starts an agent that is linked to the current process. */
export const startLink = <Init>(
  init: () => Init,
  options?: StartOptions
): Effect.Effect<Agent<ValueOf<Init>>, StartError, Needs<ServicesOf<Init>> | Current> =>
  anonymous.startLink(init, options) as never
