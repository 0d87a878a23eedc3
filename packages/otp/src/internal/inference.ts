import type * as Effect from "effect/Effect"
import type { CallError } from "../errors.ts"
import type { Deferred, Step } from "../Step.ts"
import type { Effectful } from "./body.ts"
import type { ServicesOf, ValueOf } from "./services.ts"

type OrEffectful<A> = A | Effectful<A, unknown, unknown>

/** What a callback that answers nobody may return. */
export type Result<State, Continue> = OrEffectful<Step<State, never, never, Continue>>

/** What a call's handler may return. */
export type CallResult<State, Continue> = OrEffectful<
  | Step<State, unknown, unknown, Continue>
  | Deferred<unknown, unknown, OrEffectful<Step<State, unknown, unknown, Continue>>>
>

/** With a bare `never` for the rest, `Effect.fn` would infer `never` for every parameter, the state included. */
export type AnyArgs = Array<never>

export type Handlers<State, Returns> = { readonly [name: string]: (state: State, ...args: AnyArgs) => Returns }

/**
 * A callback is inferred whole, as a table of handlers is. Were only its result a type parameter, the compiler would
 * check that result with no regard to the state, and widen its literals.
 */
export type Callback<Returns> = (...args: AnyArgs) => Returns

/** A callback that was left out. With no parameters, it does not count when the compiler types one that has some. */
export type Omitted = () => never

export type Gives<Callbacks> = Callbacks extends (...args: never) => infer Returns ? Returns : never

type StateIn<Value> = Value extends Step<infer State, unknown, unknown, unknown> ? State : Value

/** Only `init` decides the state's type: a handler's annotation is checked against it, never inferred from. */
export type StateOf<InitResult> = NoInfer<StateIn<ValueOf<InitResult>>>

/** Takes anything, as `unknown` does, but stops the compiler from widening a literal such as `"idle"` to `string`. */
export type Unwidened =
  | ""
  | 0
  | true
  | ReadonlyArray<Unwidened>
  | { readonly [key: string]: Unwidened }
  | {}
  | null
  | undefined

/**
 * Any result at all. A handler that needs no parameter inferred is checked before the state is known, and the hint
 * makes it keep its literals until then.
 */
export type Hinted<Hint> = OrEffectful<Hint> | {} | null | void

/**
 * The state that a handler may return. The compiler first tries the handlers with every function that has an
 * unannotated parameter left out; if `init` is one of those, the state is not known yet, and any must do.
 */
export type NextState<InitResult> = [InitResult] extends [never] ? unknown : StateOf<InitResult>

/** Likewise for the continue step, which the `continue` callback decides. `Continuing` has the last word. */
export type NextStep<Continue> = [Continue] extends [never] ? unknown : Continue

type ContinueIn<Value> =
  Value extends Step<unknown, unknown, unknown, infer Continue>
    ? Continue
    : Value extends Deferred<unknown, unknown, infer Inner>
      ? ContinuesOf<Inner>
      : never

export type ContinuesOf<Result> = ContinueIn<ValueOf<Result>>

export type Returned<HandlerMap> = Gives<HandlerMap[keyof HandlerMap]>

/** Demands a `continue` callback that takes every step that the other callbacks ask for. */
export type Continuing<State, Taken, Asked> = [Asked] extends [Taken]
  ? unknown
  : { readonly continue: (state: State, step: Asked) => unknown }

type ReplyIn<Value> =
  Value extends Step<unknown, infer Reply, unknown, unknown>
    ? Reply
    : Value extends Deferred<infer Reply, unknown, infer Inner>
      ? Reply | ReplyIn<ValueOf<Inner>>
      : never

type FailureIn<Value> =
  Value extends Step<unknown, unknown, infer Failure, unknown>
    ? Failure
    : Value extends Deferred<unknown, infer Failure, infer Inner>
      ? Failure | FailureIn<ValueOf<Inner>>
      : never

type DeferredServices<Value> = Value extends Deferred<unknown, unknown, infer Inner> ? ServicesOf<Inner> : never

export type HandlerServices<HandlerMap> =
  | ServicesOf<Returned<HandlerMap>>
  | DeferredServices<ValueOf<Returned<HandlerMap>>>

/** The client that a server's handlers imply. */
export type ApiOf<Calls, Casts, CastError> = {
  readonly [Name in keyof Calls | keyof Casts]: Name extends keyof Calls
    ? Calls[Name] extends (state: never, ...args: infer Args) => infer Returns
      ? (...args: Args) => Effect.Effect<ReplyIn<ValueOf<Returns>>, FailureIn<ValueOf<Returns>> | CallError>
      : never
    : Casts[Name & keyof Casts] extends (state: never, ...args: infer Args) => unknown
      ? (...args: Args) => Effect.Effect<void, CastError>
      : never
}

/** The same client, with each of its Effects needing `R`. */
export type Needing<Api, R> = {
  readonly [Name in keyof Api]: Api[Name] extends (...args: infer Args) => Effect.Effect<infer A, infer E>
    ? (...args: Args) => Effect.Effect<A, E, R>
    : never
}
