import { Bot, type Game, type Random } from "@croupier/game-kit"
import * as Effect from "effect/Effect"

/** One bot, whatever protocol it speaks. */
export interface Player {
  readonly game: Game.Any
  readonly name: string
  readonly level: string
  readonly random: Random.Random
  /** The pause before each move, in milliseconds. */
  readonly pace: number
  /** How many matches to play. */
  readonly matches: number
  readonly report: (result: string) => Effect.Effect<void>
}

/** Well under the 100 bad lines in a row that would cost the seat. */
const maxRefusals = 50

/** The bot's move; after a refusal, another that has not been tried; `undefined` when there is none left. */
export const chooseMove = (
  { game, level, random }: Player,
  sight: Omit<Bot.Sight, "random">,
  refused: ReadonlyArray<string>
): Effect.Effect<string | undefined> => {
  const untried = sight.legal.filter((move) => !refused.includes(move))
  if (refused.length >= maxRefusals || (game.rules.legal && untried.length === 0)) return Effect.undefined
  if (refused.length > 0 && untried.length > 0) return Effect.sync(() => random.pick(untried))
  return Bot.choose(game, level, { ...sight, random })
}
