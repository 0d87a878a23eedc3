import type { Protocol } from "@croupier/client"
import type { Game } from "@croupier/game-kit"
import type { Summary } from "./messages.ts"

const mostListed = 200

/** The reply to `LIST`. On a busy node, the rooms that wait for players come first and the newest others are left out. */
export const listing = (games: Iterable<Game.Any>, rooms: Iterable<Summary>): Protocol.Listing => {
  const waiting: Array<Summary> = []
  const others: Array<Summary> = []
  for (const summary of rooms) {
    const group = summary.phase === "waiting" ? waiting : others
    if (group.length < mostListed) group.push(summary)
  }
  return {
    games: Array.from(games, ({ name, title, help, seats }) => ({ name, title, help, seats })),
    rooms: [...waiting, ...others]
      .slice(0, mostListed)
      .map(({ game, room, phase, players, spectators }) => ({ game, room, phase, players, spectators }))
  }
}
