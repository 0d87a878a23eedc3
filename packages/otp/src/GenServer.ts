import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type { CallError } from "./errors.ts"
import type { Effectful } from "./internal/body.ts"
import { makeClients } from "./internal/client.ts"
import { define, type Definition, type HasState } from "./internal/definition.ts"
import { type AnyCallbacks, dispatching } from "./internal/dispatch.ts"
import type {
  ApiOf,
  Callback,
  CallResult,
  ContinuesOf,
  Continuing,
  Gives,
  Handlers,
  HandlerServices,
  Hinted,
  NextState,
  NextStep,
  Omitted,
  Result,
  Returned,
  StateOf,
  Unwidened
} from "./internal/inference.ts"
import { persisting } from "./internal/persistence.ts"
import type { ServicesOf, ToResolve } from "./internal/services.ts"
import { defaultTimeout } from "./internal/time.ts"
import type { Address, HasPid, MailboxOptions, Pid, Signal, WhenFull } from "./Pid.ts"
import type { SendError } from "./Process.ts"
import type { Reason } from "./Reason.ts"
import type { Step } from "./Step.ts"
import * as Sys from "./Sys.ts"

export type { ClientOptions, Definition } from "./internal/definition.ts"
export type { StartOptions } from "./internal/start.ts"
export * from "./Step.ts"

/** A running server: one method per call and cast, and its pid. */
export type Server<Api, State, Info = never, SendError = never> = Api & HasPid<Info, SendError> & HasState<State>

/** The type of a running server, given the type of its definition. */
export type Of<D extends { readonly at: (server: HasPid) => HasPid }> = ReturnType<D["at"]>

type OrEffectful<A> = A | Effectful<A, unknown, unknown>

type Stepping<Init> = Hinted<Step<[Init] extends [never] ? Unwidened : StateOf<Init>>>

/**
 * Defines a server. Its client is inferred from the handlers, which run one at a time and in order of arrival.
 * Every callback may return a plain value or an Effect, or be a generator.
 */
export const make = <
  Init = never,
  Arg = void,
  Info = never,
  SelfInfo = never,
  Continue = never,
  Calls extends Handlers<StateOf<Init>, CallResult<NextState<Init>, NextStep<Continue>>> = {},
  Casts extends Handlers<StateOf<Init>, Result<NextState<Init>, NextStep<Continue>>> = {},
  OnInfo extends Callback<Result<NextState<Init>, NextStep<Continue>>> = Omitted,
  OnContinue extends Callback<Result<NextState<Init>, NextStep<Continue>>> = Omitted,
  OnTimeout extends Callback<Result<NextState<Init>, NextStep<Continue>>> = Omitted,
  OnTerminate = never,
  OnLoad extends Callback<OrEffectful<NextState<Init>>> = Omitted,
  OnSave = never,
  OnCodeChange extends Callback<OrEffectful<NextState<Init>>> = Omitted,
  Policy extends WhenFull = never
>(
  name: string,
  callbacks: {
    /** Gives the first state, or a step. Annotate `self` as `Pid<Message>` to send to it. */
    readonly init: (arg: Arg, self: Pid<SelfInfo, never>) => Init
    readonly calls?: Calls & Handlers<StateOf<Init>, Stepping<Init>>
    readonly casts?: Casts & Handlers<StateOf<Init>, Stepping<Init>>
    /** Plain messages, timers and signals. Without it, they are logged and dropped. */
    readonly info?: OnInfo & ((state: StateOf<Init>, message: Info | NoInfer<SelfInfo> | Signal) => Stepping<Init>)
    readonly continue?: OnContinue & ((state: StateOf<Init>, step: Continue) => Stepping<Init>)
    /** Runs when a step's `timeout` has passed with no message. */
    readonly timeout?: OnTimeout & ((state: StateOf<Init>) => Stepping<Init>)
    /** Runs on a stop or a crash. It runs on an exit signal, a supervisor's included, only with `trapExits`. */
    readonly terminate?: (state: StateOf<Init>, reason: Reason) => OnTerminate
    /** Runs after `init`, and gives the state to begin with: what was saved, or else `initial`. */
    readonly load?: OnLoad & ((initial: StateOf<Init>, arg: Arg) => Hinted<Unwidened>)
    /** Runs for each different state, from a callback or Sys, before the reply. If it fails, the server crashes. */
    readonly save?: (state: StateOf<Init>, arg: Arg) => OnSave
    /** Converts the state for `Sys.changeCode`. */
    readonly codeChange?: OnCodeChange & ((state: StateOf<Init>, extra: unknown) => Hinted<Unwidened>)
    /** What crash reports and tools show in place of the state. */
    readonly redact?: (state: StateOf<Init>) => unknown
    /** Keeps the state and the last message out of the log when it crashes. Tools still show them. */
    readonly sensitive?: boolean
    readonly trapExits?: boolean
    readonly mailbox?: MailboxOptions<Policy>
  } & NoInfer<
    Continuing<
      StateOf<Init>,
      Continue,
      ContinuesOf<Init | Gives<OnInfo | OnTimeout> | Returned<Calls> | Returned<Casts>>
    >
  >
): Definition<
  Arg,
  ApiOf<Calls, Casts, SendError<Policy>>,
  Server<ApiOf<Calls, Casts, SendError<Policy>>, StateOf<Init>, Exclude<Info, Signal>, SendError<Policy>>,
  | ServicesOf<Init | Gives<OnInfo | OnContinue | OnTimeout | OnLoad | OnCodeChange> | OnTerminate | OnSave>
  | HandlerServices<Calls>
  | HandlerServices<Casts>
> => {
  const { calls = {}, casts = {}, load, save } = callbacks
  const behaviour = dispatching(name, callbacks as unknown as AnyCallbacks)
  return define(
    load === undefined && save === undefined ? behaviour : persisting(behaviour, load, save),
    makeClients(name, Object.keys(calls), Object.keys(casts)),
    defaultTimeout
  )
}

/** Runs the server's `terminate`, and returns once it is dead. It fails if the server ends for another reason. */
export const stop = <To extends Address>(
  server: To,
  reason: Reason = "normal",
  timeout: Duration.Input = Infinity
): Effect.Effect<void, CallError, ToResolve<To>> => Sys.terminate(server, reason, timeout)
