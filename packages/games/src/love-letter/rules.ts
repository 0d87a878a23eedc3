import { Game } from "@croupier/game-kit"
import * as Schema from "effect/Schema"
import { type Event, type Player, pointsToWin, seats, type View } from "./model.ts"
import { legal, objection, parse, spell } from "./moves.ts"
import { deal, type Place, playCard, remove, type State } from "./table.ts"

const mover = (state: State): Place => state.places[state.turn - 1]!

const publicPart = (place: Place): Player => ({
  id: place.id,
  seat: place.seat,
  played: place.played,
  out: place.out,
  protected: place.protected,
  skips: place.skips
})

export const rules: Game.Rules<State, string, View, Event, {}> = {
  name: "love-letter",
  players: seats,
  // Any text, so that `parse` can say which word is wrong.
  move: Schema.String,

  setup: deal,
  turn: (state) => mover(state).seat,
  legal: (state) => legal(state.turn, mover(state).hand, state.places).map(spell),

  play: (state, text, turn) => {
    const move = parse(text)
    if (typeof move === "string") return Game.illegal(move)
    const reason = objection(move, state.turn, mover(state).hand, state.places)
    return reason === undefined ? playCard(state, move, turn) : Game.illegal(reason)
  },
  leave: remove,

  outcome: ({ winner, points }) =>
    winner === null
      ? undefined
      : Game.win(
          winner,
          points[winner] === pointsToWin ? `first to ${pointsToWin} points` : "the last player left in the game"
        ),

  view: (state, seat) => {
    const own = state.places.find((place) => place.seat === seat)
    return {
      round: state.round,
      id: own?.id ?? null,
      hand: own === undefined || own.out ? [] : own.hand,
      deck: state.deck.length,
      turn: state.winner === null ? state.turn : null,
      players: state.places.map(publicPart),
      points: state.points,
      removed: state.removed
    }
  }
}
