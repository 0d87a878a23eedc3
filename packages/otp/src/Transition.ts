import type * as Duration from "effect/Duration"
import { ignored, unchanged } from "./internal/step.ts"
import * as internal from "./internal/transition.ts"
import type { Reason } from "./Reason.ts"

declare const TransitionVariance: unique symbol

/** What a state machine's callback returns: where it goes, and what it does on the way. */
export interface Transition<
  out State,
  out Data,
  out Reply = never,
  out Failure = never,
  out Internal = never,
  out Timeout = never
> {
  readonly [TransitionVariance]: readonly [State, Data, Reply, Failure, Internal, Timeout]
}

/** Arms a timeout, in place of any that has the same kind and name; or cancels it. */
export type Alarm<Event> = { readonly after: Duration.Input; readonly event: Event } | "cancel"

export interface Answer<out Reply, out Failure> {
  /** Answers the call in hand. */
  readonly reply?: Reply
  /** Makes the call in hand fail with a typed error. */
  readonly fail?: Failure
}

export interface Actions<out Reply, out Failure, out Internal, out Timeout> extends Answer<Reply, Failure> {
  /** Puts the event in hand aside until the state changes. */
  readonly postpone?: boolean | undefined
  /** Events for the `internal` callback, which come before all others. */
  readonly insert?: ReadonlyArray<Internal> | undefined
  /** Any event cancels it. */
  readonly eventTimeout?: Alarm<Timeout> | undefined
  /** A change of state cancels it. */
  readonly stateTimeout?: Alarm<Timeout> | undefined
  /** Named timeouts, which only their own name cancels. */
  readonly timeouts?: { readonly [name: string]: Alarm<Timeout> } | undefined
}

const transition = (...parts: ConstructorParameters<typeof internal.Transition>): Transition<never, never> =>
  new internal.Transition(...parts) as unknown as Transition<never, never>

/** Goes to a state. Unless that equals the present one, `enter` runs and postponed events are tried again. */
export const next = <const State, Data, Reply = never, Failure = never, const Internal = never, const Timeout = never>(
  state: State,
  data: Data,
  actions?: Actions<Reply, Failure, Internal, Timeout>
): Transition<State, Data, NoInfer<Reply>, NoInfer<Failure>, NoInfer<Internal>, NoInfer<Timeout>> =>
  transition(state, data, actions, false, undefined)

type Keep = <Data, Reply = never, Failure = never, const Internal = never, const Timeout = never>(
  data: Data,
  actions?: Actions<Reply, Failure, Internal, Timeout>
) => Transition<never, Data, NoInfer<Reply>, NoInfer<Failure>, NoInfer<Internal>, NoInfer<Timeout>>

/** Stays in the state, with new data. */
export const keep: Keep = (data, actions) => transition(unchanged, data, actions, false, undefined)

/** Like `keep`, but `enter` runs again. */
export const repeat: Keep = (data, actions) => transition(unchanged, data, actions, true, undefined)

/** Changes nothing, and puts the event in hand aside until the state changes. A caller goes on waiting. */
export const postpone: Transition<never, never> = transition(unchanged, unchanged, { postpone: true }, false, undefined)

/** Answers the call in hand if `answer` says so, then runs `terminate` and exits. */
export const exit = <Reply = never, Failure = never>(
  reason: Reason = "normal",
  answer?: Answer<Reply, Failure>
): Transition<never, never, NoInfer<Reply>, NoInfer<Failure>> => transition(unchanged, unchanged, answer, false, reason)

/** From `init`: declines to start. */
export const ignore: Transition<never, never> = ignored as unknown as Transition<never, never>
