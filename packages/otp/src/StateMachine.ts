import type * as Effect from "effect/Effect"
import type { CallError } from "./errors.ts"
import type { Server } from "./GenServer.ts"
import type { Effectful } from "./internal/body.ts"
import { makeClients } from "./internal/client.ts"
import { define, type Definition } from "./internal/definition.ts"
import type {
  AnyArgs,
  Callback,
  Gives,
  HandlerServices,
  Hinted,
  NextStep,
  Omitted,
  Returned,
  Unwidened
} from "./internal/inference.ts"
import { machine, type MachineCallbacks } from "./internal/machine.ts"
import type { ServicesOf, ValueOf } from "./internal/services.ts"
import type { MailboxOptions, Pid, Signal, WhenFull } from "./Pid.ts"
import type { SendError } from "./Process.ts"
import type { Reason } from "./Reason.ts"
import type { Deferred } from "./Step.ts"
import type { Transition } from "./Transition.ts"

export { type Of, stop } from "./GenServer.ts"
export { defer, failTo, failToUnsafe, type From, replyTo, replyToUnsafe } from "./Step.ts"
export * from "./Transition.ts"

/** A machine's state as `Sys` gives it. */
export interface Snapshot<out State, out Data> {
  readonly state: State
  readonly data: Data
}

export type TimeoutKind = "event" | "state" | `named:${string}`

type OrEffectful<A> = A | Effectful<A, unknown, unknown>

type Parts<Value> =
  Value extends Transition<infer State, infer Data, infer Reply, infer Failure, infer Internal, infer Timeout>
    ? { state: State; data: Data; reply: Reply; failure: Failure; internal: Internal; timeout: Timeout }
    : never

type State<Init> = NoInfer<Parts<ValueOf<Init>>["state"]>
type Data<Init> = NoInfer<Parts<ValueOf<Init>>["data"]>

type Answers<Value> =
  Value extends Deferred<infer Reply, infer Failure, infer Inner>
    ? { reply: Reply; failure: Failure; internal: never; timeout: never } | Parts<ValueOf<Inner>>
    : Parts<Value>

/** A transition that fits the machine. While `init` and the event callbacks are still being inferred, any does. */
type Fitting<Init, Answer, Internal, Timeout> = [Init] extends [never]
  ? Transition<unknown, unknown, unknown, unknown, unknown, unknown>
  : Transition<State<Init>, Data<Init>, Answer, Answer, Internal, NextStep<Timeout>>

type Moving<Init> = Hinted<Transition<unknown, [Init] extends [never] ? Unwidened : Data<Init>>>

type NextSnapshot<Init> = OrEffectful<
  [Init] extends [never] ? Snapshot<unknown, unknown> : Snapshot<State<Init>, Data<Init>>
>

/** What a callback that answers nobody may return. */
type Result<Init, Internal, Timeout> = OrEffectful<Fitting<Init, never, NextStep<Internal>, Timeout>>

type Answering<Init, Internal, Timeout> = Fitting<Init, unknown, NextStep<Internal>, Timeout>

type CallResult<Init, Internal, Timeout> = OrEffectful<
  Answering<Init, Internal, Timeout> | Deferred<unknown, unknown, OrEffectful<Answering<Init, Internal, Timeout>>>
>

type Handlers<Init, Returns> = {
  readonly [name: string]: (state: State<Init>, data: Data<Init>, ...args: AnyArgs) => Returns
}

type ApiOf<Calls, Casts, CastError> = {
  readonly [Name in keyof Calls | keyof Casts]: Name extends keyof Calls
    ? Calls[Name] extends (state: never, data: never, ...args: infer Args) => infer Returns
      ? (
          ...args: Args
        ) => Effect.Effect<Answers<ValueOf<Returns>>["reply"], Answers<ValueOf<Returns>>["failure"] | CallError>
      : never
    : Casts[Name & keyof Casts] extends (state: never, data: never, ...args: infer Args) => unknown
      ? (...args: Args) => Effect.Effect<void, CastError>
      : never
}

/** Demands a callback that takes every event that the transitions in `Returns` send to it. */
type Handling<Name extends "internal" | "timeout", Taken, Returns> = [Answers<ValueOf<Returns>>[Name]] extends [Taken]
  ? unknown
  : {
      readonly [_ in Name]: (state: never, data: never, event: Answers<ValueOf<Returns>>[Name], kind: never) => unknown
    }

/**
 * Defines a state machine, as in `gen_statem`. Every callback gets the state and the data, and returns a transition:
 * plainly, as an Effect or from a generator. Calls wait for ever by default.
 */
export const make = <
  Init extends OrEffectful<Transition<unknown, unknown, never, never, unknown, unknown>> = never,
  Arg = void,
  Info = never,
  SelfInfo = never,
  Internal = never,
  Timeout = never,
  Calls extends Handlers<Init, CallResult<Init, Internal, Timeout>> = {},
  Casts extends Handlers<Init, Result<Init, Internal, Timeout>> = {},
  OnInfo extends Callback<Result<Init, Internal, Timeout>> = Omitted,
  OnInternal extends Callback<Result<Init, Internal, Timeout>> = Omitted,
  OnTimeout extends Callback<Result<Init, Internal, Timeout>> = Omitted,
  OnEnter extends Callback<OrEffectful<Fitting<Init, never, never, Timeout>>> = Omitted,
  OnTerminate = never,
  OnLoad extends Callback<NextSnapshot<Init>> = Omitted,
  OnSave = never,
  OnCodeChange extends Callback<NextSnapshot<Init>> = Omitted,
  Policy extends WhenFull = never
>(
  name: string,
  callbacks: {
    /** Gives the first state with `next`, which also sets the types: `next("idle" as State, data)`. */
    readonly init: (arg: Arg, self: Pid<SelfInfo, never>) => Init
    readonly calls?: Calls & Handlers<Init, Moving<Init>>
    readonly casts?: Casts & Handlers<Init, Moving<Init>>
    /** Plain messages and signals. Without it, they are logged and dropped. */
    readonly info?: OnInfo &
      ((state: State<Init>, data: Data<Init>, message: Info | NoInfer<SelfInfo> | Signal) => Moving<Init>)
    /** Events that a transition inserted. */
    readonly internal?: OnInternal & ((state: State<Init>, data: Data<Init>, event: Internal) => Moving<Init>)
    readonly timeout?: OnTimeout &
      ((state: State<Init>, data: Data<Init>, event: Timeout, kind: TimeoutKind) => Moving<Init>)
    /** Runs for the first state, each change and each `repeat`. It may not change the state, postpone or insert. */
    readonly enter?: OnEnter & ((state: State<Init>, data: Data<Init>, previous: State<Init>) => Moving<Init>)
    /** Runs on a stop or a crash. It runs on an exit signal, a supervisor's included, only with `trapExits`. */
    readonly terminate?: (state: State<Init>, data: Data<Init>, reason: Reason) => OnTerminate
    /** Runs after `init` and before `enter`, and gives the state and data to begin with: what was saved, or `initial`. */
    readonly load?: OnLoad & ((initial: Snapshot<State<Init>, Data<Init>>, arg: Arg) => Hinted<Unwidened>)
    /** Runs when the state or the data is different, before the reply. If it fails, the machine crashes. */
    readonly save?: (snapshot: Snapshot<State<Init>, Data<Init>>, arg: Arg) => OnSave
    /** Converts the state and the data for `Sys.changeCode`. */
    readonly codeChange?: OnCodeChange &
      ((snapshot: Snapshot<State<Init>, Data<Init>>, extra: unknown) => Hinted<Unwidened>)
    /** What crash reports and tools show in place of the data. */
    readonly redact?: (state: State<Init>, data: Data<Init>) => unknown
    readonly trapExits?: boolean
    readonly mailbox?: MailboxOptions<Policy>
  } & NoInfer<
    Handling<"internal", Internal, Init | Gives<OnInfo | OnTimeout> | Returned<Calls> | Returned<Casts>> &
      Handling<"timeout", Timeout, Init | Gives<OnInfo | OnInternal | OnEnter> | Returned<Calls> | Returned<Casts>>
  >
): Definition<
  Arg,
  ApiOf<Calls, Casts, SendError<Policy>>,
  Server<
    ApiOf<Calls, Casts, SendError<Policy>>,
    Snapshot<State<Init>, Data<Init>>,
    Exclude<Info, Signal>,
    SendError<Policy>
  >,
  | ServicesOf<Init | Gives<OnInfo | OnInternal | OnTimeout | OnEnter | OnLoad | OnCodeChange> | OnTerminate | OnSave>
  | HandlerServices<Calls>
  | HandlerServices<Casts>
> => {
  const { calls = {}, casts = {} } = callbacks
  const clients = makeClients(name, Object.keys(calls), Object.keys(casts))
  return define(machine(name, callbacks as unknown as MachineCallbacks), clients, Infinity)
}
