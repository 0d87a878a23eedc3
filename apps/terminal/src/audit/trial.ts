import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { TerminalError } from "../TerminalError.ts"
import * as Rules from "./assignment.ts"
import { type Breach, Divergence } from "./findings.ts"
import { playOut } from "./honest.ts"
import { Judge } from "./Judge.ts"
import { logInMany, type Pattern, type Target } from "./Peer.ts"

export type Attempt<A> = Effect.Effect<A, Breach | Divergence | TerminalError, Scope.Scope>

export interface Trial {
  readonly name: string
  readonly expected: string
  /** Succeeds with what it saw. */
  readonly run: (target: Target) => Attempt<string>
}

export const refusal: Pattern = { shape: "ERROR", regex: /^ERROR/ }

/** Five players at their first prompt. Differences of style are the referee's business, and are dropped here. */
export const table = Effect.fnUntraced(function* (target: Target) {
  const judge = new Judge(yield* logInMany(target, Rules.ids.length), () => {})
  yield* judge.deal()
  return judge
})

export const honestGame = (target: Target): Attempt<void> =>
  Effect.flatMap(logInMany(target, Rules.ids.length), playOut)

/** For a demand that is Croupier's and not the assignment's: missing it earns a warning. */
export const optional = <A>(attempt: Attempt<A>): Attempt<A> =>
  Effect.catchTag(attempt, "Breach", ({ message }) =>
    Effect.fail(new Divergence({ message: `${message}; the assignment is silent on this` }))
  )
