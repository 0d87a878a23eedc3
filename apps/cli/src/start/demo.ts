import { Engine, type Rooms, Table } from "@croupier/engine"
import { Bot } from "@croupier/game-kit"
import type { Otp } from "@croupier/otp"
import { Bots } from "@croupier/terminal"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"

const room = "demo"

/** Closes the demonstration rooms that an earlier run left, and gives the Effect in which bots play new ones for ever. */
export const prepareDemo = Effect.fnUntraced(function* (
  host: string,
  port: number
): Effect.fn.Return<Effect.Effect<void>, never, Engine | Rooms | Otp.Otp> {
  const games = [...(yield* Engine).games.values()].filter((game) => Bot.levels(game).length > 0)
  for (const game of games) yield* Table.close(game, room, "the demonstration began again")
  return Effect.forEach(
    games,
    (game) =>
      Bots.run({ game, host, port, room, name: "bot", pace: 1200, matches: Infinity, options: { clock: "60s" } }).pipe(
        Effect.retry({ schedule: Schedule.spaced("2 seconds"), times: 5 }),
        Effect.catch(({ message }) => Effect.logWarning(`The ${game.name} demonstration has stopped: ${message}`))
      ),
    { concurrency: "unbounded", discard: true }
  )
})
