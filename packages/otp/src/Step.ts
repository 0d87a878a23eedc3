import * as Effect from "effect/Effect"
import type { Call, Outcome } from "./internal/call.ts"
import { currentActor } from "./internal/context.ts"
import * as internal from "./internal/step.ts"
import type { Then } from "./internal/step.ts"
import type { Pid } from "./Pid.ts"
import type { Reason } from "./Reason.ts"

export type { Then }

declare const StepVariance: unique symbol
declare const FromVariance: unique symbol
declare const DeferredVariance: unique symbol

/** What a server's callback returns: its new state, and what happens next. */
export interface Step<out State, out Reply = never, out Failure = never, out Continue = never> {
  readonly [StepVariance]: readonly [State, Reply, Failure, Continue]
}

/** A caller that waits for its reply. Any process may answer it; only the first answer counts. */
export interface From<in Reply, in Failure = never> {
  readonly [FromVariance]: (reply: Reply, failure: Failure) => void
  /** Missing if the call was not made from a process. */
  readonly caller: Pid | undefined
}

/** A call that will be answered later. See `defer`. */
export interface Deferred<out Reply, out Failure, out Result> {
  readonly [DeferredVariance]: readonly [Reply, Failure, Result]
}

const step = (
  state: unknown,
  answer: Outcome | undefined,
  then: Then<unknown> | undefined,
  stop: Reason | undefined
): Step<never> => new internal.Step(state, answer, then, stop) as unknown as Step<never>

/** Carries on with a new state. */
export const next = <State, const Continue = never>(
  state: State,
  then?: Then<Continue>
): Step<State, never, never, Continue> => step(state, undefined, then, undefined)

/** Answers the call, and carries on with a new state. */
export const reply = <Reply, State, const Continue = never>(
  value: Reply,
  state: State,
  then?: Then<Continue>
): Step<State, Reply, never, Continue> => step(state, Effect.succeed(value), then, undefined)

/** Makes the call fail with a typed error. The server lives on; a handler whose own Effect fails crashes it. */
export const fail = <Failure, State, const Continue = never>(
  error: Failure,
  state: State,
  then?: Then<Continue>
): Step<State, never, Failure, Continue> => step(state, Effect.fail(error), then, undefined)

/** Runs `terminate` and exits: Elixir's `{:stop, reason, state}`. Without a state, the old one stands. */
export const exit: {
  (reason?: Reason): Step<never>
  <State>(reason: Reason, state: State): Step<State>
} = (reason: Reason = "normal", ...state: Array<unknown>) =>
  step(state.length === 0 ? internal.unchanged : state[0], undefined, undefined, reason)

/** Runs `terminate`, answers the call, and exits. */
export const replyAndExit: {
  <Reply>(value: Reply, reason?: Reason): Step<never, Reply>
  <Reply, State>(value: Reply, reason: Reason, state: State): Step<State, Reply>
} = (value: unknown, reason: Reason = "normal", ...state: Array<unknown>) =>
  step(state.length === 0 ? internal.unchanged : state[0], Effect.succeed(value), undefined, reason)

/** From `init`: declines to start. The process exits normally, and a supervisor goes on without it. */
export const ignore: Step<never> = internal.ignored as unknown as Step<never>

/** Puts a call's reply off. Annotate `from` to give the call its type: `defer((from: From<number>) => next(...))`. */
export const defer = <Result, Reply = void, Failure = never>(
  handle: (from: From<Reply, Failure>) => Result
): Deferred<Reply, Failure, Result> =>
  new internal.Deferral(handle as never) as unknown as Deferred<never, never, never>

const settle = (from: unknown, outcome: Effect.Effect<unknown, unknown>): void => (from as Call).settle(outcome)

const unlessDead = (act: () => void): Effect.Effect<void> =>
  Effect.withFiber((fiber) => (currentActor(fiber)?.alive === false ? Effect.void : Effect.sync(act)))

/** Answers a deferred call. */
export const replyTo = <Reply>(from: From<Reply>, value: NoInfer<Reply>): Effect.Effect<void> =>
  unlessDead(() => replyToUnsafe(from, value))

export const replyToUnsafe = <Reply>(from: From<Reply>, value: NoInfer<Reply>): void =>
  settle(from, Effect.succeed(value))

/** Makes a deferred call fail with a typed error. */
export const failTo = <Failure>(from: From<never, Failure>, error: NoInfer<Failure>): Effect.Effect<void> =>
  unlessDead(() => failToUnsafe(from, error))

export const failToUnsafe = <Failure>(from: From<never, Failure>, error: NoInfer<Failure>): void =>
  settle(from, Effect.fail(error))
