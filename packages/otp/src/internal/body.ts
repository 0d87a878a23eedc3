import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { Work } from "./operation.ts"

/** An Effect, or a generator that yields Effects as the one in `Effect.gen` does. */
export type Effectful<A, E = unknown, R = never> =
  | Effect.Effect<A, E, R>
  | Generator<Effect.Effect<unknown, E, R>, A, never>

export const isGenerator = (result: unknown): result is Generator<Work, unknown, unknown> =>
  typeof result === "object" && (result as Partial<Generator> | null)?.[Symbol.toStringTag as never] === "Generator"

/** The Effect that a callback's result stands for, unless it is a plain value. */
export const effectOf = (result: unknown): Work | undefined => {
  if (isGenerator(result)) return Effect.gen(() => result)
  return Effect.isEffect(result) ? (result as Work) : undefined
}

export const toEffect = (result: unknown): Work => effectOf(result) ?? Effect.succeed(result)

/** For a callback whose result is ignored, where no type would stop an `async` function from going unawaited. */
export const awaited = (result: unknown): unknown =>
  Predicate.isPromiseLike(result) ? Effect.promise(() => result) : result

/** Converts what a callback comes to, and stays plain if the callback did. */
export const mapResult = (result: unknown, convert: (value: unknown) => unknown): unknown => {
  const effect = effectOf(result)
  return effect === undefined ? convert(result) : Effect.map(effect, convert)
}
