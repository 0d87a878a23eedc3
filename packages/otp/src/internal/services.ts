import type * as Effect from "effect/Effect"
import type { Name } from "../Pid.ts"
import type { Otp } from "./context.ts"

/** The services that a callback needs, given the type of its result. */
export type ServicesOf<Result> =
  Result extends Effect.Effect<unknown, unknown, infer R>
    ? R
    : Result extends Generator<infer Yielded, unknown, never>
      ? ServicesOf<Yielded>
      : never

/** What a callback's Effect may fail with. */
export type ErrorOf<Result> =
  Result extends Effect.Effect<unknown, infer E, unknown>
    ? E
    : Result extends Generator<infer Yielded, unknown, never>
      ? ErrorOf<Yielded>
      : never

/** What a callback comes to, whether it is plain or effectful. */
export type ValueOf<Result> =
  Result extends Effect.Effect<infer A, unknown, unknown>
    ? A
    : Result extends Generator<unknown, infer A, never>
      ? A
      : Result

/** A name is looked up on the runtime; a pid knows its own. */
export type ToResolve<Address> = Address extends Name ? Otp : never
