/** The dashboard's questions about matches: those in play, and those in the journal. */
import { Engine, Replay, Room, Rooms, type Transition } from "@croupier/engine"
import { type Game, Match } from "@croupier/game-kit"
import { dialects } from "@croupier/games"
import { History, type MatchSummary, sameName } from "@croupier/journal"
import * as Effect from "effect/Effect"
import { schemaSearchParams } from "effect/http/HttpServerRequest"
import * as Response from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { whole } from "./dashboard.ts"
import { HttpRefusal } from "./HttpRefusal.ts"
import { Topology } from "./Topology.ts"
import type * as WebApi from "./WebApi.ts"

const listed = 50
const stepsPerPage = 200

export const matches = Effect.gen(function* () {
  const query = yield* schemaSearchParams(
    Schema.Struct({ game: Schema.optional(Schema.String), player: Schema.optional(Schema.String) })
  )
  const topology = yield* Topology
  const rooms = Array.from(yield* (yield* Rooms).list).filter(
    ({ game, players }) =>
      (query.game === undefined || game === query.game) &&
      (query.player === undefined || players.some((name) => name !== null && sameName(name, query.player!)))
  )
  const first = yield* Effect.forEach(rooms.slice(0, listed), ({ game, room, phase, players, spectators }) =>
    Effect.map(topology.locate({ game, room }), (node) => ({ game, room, phase, players, spectators, node }))
  )
  const past = yield* Stream.runCollect((yield* History).matches({ ...query, last: listed }))
  return Response.jsonUnsafe({ live: { count: rooms.length, first }, past: past.toReversed() } satisfies WebApi.Matches)
})

const stepOf = (game: Game.Any, match: MatchSummary, seat: number | null, line: Replay.Line): WebApi.Step => {
  const { room, before, step } = line.transition as Transition
  const { players } = match
  const view = Match.view(game, step?.match ?? room.match ?? before.match!, seat)
  return {
    at: line.at,
    input: line.seat === null ? line.text : `${players[line.seat]} ${line.text}`,
    room: { ...Room.info(room), players },
    view,
    text: Match.render(game, view, seat, players),
    told: (step ? Match.eventsFor(step, seat) : []).map((event) => ({
      event,
      text: Match.narrate(game, event, seat, players)
    }))
  }
}

export const replay = Effect.gen(function* () {
  const { id, offset, seat } = yield* schemaSearchParams(
    Schema.Struct({ id: Schema.NonEmptyString, offset: whole(0, 2 ** 31), seat: Schema.optional(whole(0, 1000)) })
  )
  const { games } = yield* Engine
  const match = yield* (yield* History).find(id)
  const game = games.get(match.game)
  if (game === undefined) {
    return yield* new HttpRefusal({
      status: 404,
      message: `This node does not have the rules of ${match.game}: start it with --game.`
    })
  }
  if (seat !== undefined && seat >= match.players.length) {
    return yield* new HttpRefusal({ status: 400, message: `That match has ${match.players.length} seats.` })
  }

  const steps: Array<WebApi.Step> = []
  let count = 0
  let problem: string | undefined
  yield* Stream.runForEach(Replay.show(match, { games: [game], dialects }), (line) =>
    Effect.sync(() => {
      if (line._tag === "Checked") problem = line.verdict.problems[0]?.text
      else if (line.transition !== undefined && count++ >= offset && steps.length < stepsPerPage) {
        steps.push(stepOf(game, match, seat ?? null, line))
      }
    })
  )
  if (count === 0)
    return yield* new HttpRefusal({ status: 404, message: problem ?? "Nothing of that match can be shown." })
  return Response.jsonUnsafe({ match, count, offset, steps, problem } satisfies WebApi.Replay)
})
