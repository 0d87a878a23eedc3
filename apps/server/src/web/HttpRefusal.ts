import * as Data from "effect/Data"

/** A request that cannot be met, with the sentence that says why. */
export class HttpRefusal extends Data.TaggedError("HttpRefusal")<{
  readonly status: number
  readonly message: string
}> {}
