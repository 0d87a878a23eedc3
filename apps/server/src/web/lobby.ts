import { Engine, listing, Rooms } from "@croupier/engine"
import { Bot } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import * as Response from "effect/http/HttpServerResponse"
import type * as WebApi from "./WebApi.ts"

const read = Effect.gen(function* () {
  const engine = yield* Engine
  const all = Array.from(yield* (yield* Rooms).list)
  const { games, rooms } = listing(engine.games.values(), all)
  const lobby: WebApi.Lobby = {
    games: games.map((game) => ({ ...game, bots: Bot.levels(engine.games.get(game.name)!).length > 0 })),
    rooms,
    total: all.length
  }
  return Response.jsonUnsafe(lobby)
})

/** `LIST` for the lobby page, which asks each second: as lines, that would fill the journal. Visitors share an answer. */
export const lobby = Effect.cachedWithTTL(read, "250 millis")
