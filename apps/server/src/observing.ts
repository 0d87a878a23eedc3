/** What the REPL and `top` know of a game node, beyond its processes. */
import { Directory, type Messages, Table } from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import { Observer } from "@croupier/observer"
import type { Admission } from "@croupier/tcp"
import * as Effect from "effect/Effect"

export const describeRooms = (
  rooms: Iterable<Messages.Summary>,
  filter: string
): Array<{ room: string; phase: string; players: string; spectators: number }> =>
  Array.from(rooms, ({ game, room, phase, players, spectators }) => ({
    room: `${game}/${room}`,
    phase,
    players: players.map((name) => name ?? "-").join(", "),
    spectators
  })).filter(({ room, players }) => `${room} ${players}`.includes(filter))

export const observer = (
  data: string,
  games: ReadonlyArray<Game.Any>,
  admission: Admission.Admission,
  words: Readonly<Record<string, Observer.Word>>
): ReturnType<typeof Observer.child<Directory>> =>
  Observer.child({
    folder: data,
    bindings: { Table, games: Object.fromEntries(games.map((game) => [game.name, game])) },
    words: {
      rooms: {
        takes: "[FILTER]",
        summary: "The rooms, with their players",
        run: (filter) => Effect.map(Directory, (directory) => describeRooms(directory.all(), filter))
      },
      ...words
    },
    gauges: Effect.map(Directory, (directory) => ({
      connections: admission.open,
      rooms: directory.size,
      matches: [...directory.all()].filter(({ phase }) => phase === "playing").length
    }))
  })
