import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"

/** An Effect, or a generator that yields Effects as the one in `Effect.gen` does. */
export type Effectful<A, E = unknown, R = never> =
  | Effect.Effect<A, E, R>
  | Generator<Effect.Effect<unknown, E, R>, A, never>

/** The Effect that a callback's result stands for, unless it is a plain value. */
export const effectOf = (result: unknown): Effect.Effect<unknown, unknown> | undefined => {
  if (
    typeof result === "object" &&
    (result as Partial<Generator> | null)?.[Symbol.toStringTag as never] === "Generator"
  ) {
    return Effect.gen(() => result as Generator<Effect.Effect<unknown, unknown>, unknown, never>)
  }
  return Effect.isEffect(result) ? (result as Effect.Effect<unknown, unknown>) : undefined
}

export const toEffect = (result: unknown): Effect.Effect<unknown, unknown> => effectOf(result) ?? Effect.succeed(result)

/** For a callback whose result is ignored, where no type would stop an `async` function from going unawaited. */
export const awaited = (result: unknown): unknown =>
  Predicate.isPromiseLike(result) ? Effect.promise(() => result) : result
