import { Game } from "@croupier/game-kit"
import * as Schema from "effect/Schema"
import { beats, expected, readSign, type Sign, signs } from "./signs.ts"

export type Choice = Sign | "invalid" | "missed"

/** A finished round. */
export interface Event {
  readonly round: number
  /** By seat. `null` only in a client whose server does not tell. */
  readonly choices: readonly [Choice | null, Choice | null]
  readonly winner: Game.Seat | null
}

export interface View {
  /** The round in play, counted from 1, or the last one once the match is over. */
  readonly round: number
  readonly rounds: number
  readonly score: readonly [number, number]
  /** Which seats have moved in this round. */
  readonly moved: readonly [boolean, boolean]
  /** This seat's own move in this round. */
  readonly choice: Choice | null
  readonly last: Event | null
}

export interface State {
  readonly rounds: number
  readonly invalidTies: boolean
  readonly score: readonly [number, number]
  readonly choices: readonly [Choice | null, Choice | null]
  readonly last: Event | null
}

const both: ReadonlyArray<Game.Seat> = [0, 1]

export const moves: ReadonlyArray<string> = signs.map(String)

const winnerOf = (first: Choice, second: Choice): Game.Seat | null => {
  if (first === second) return null
  if (first === "missed") return 1
  if (second === "missed") return 0
  if (first === "invalid" || second === "invalid") return null
  return beats(first, second) ? 0 : 1
}

export const scored = (score: View["score"], winner: Game.Seat | null): View["score"] =>
  winner === null ? score : winner === 0 ? [score[0] + 1, score[1]] : [score[0], score[1] + 1]

const choose = (state: State, choice: Choice, { seat, emit }: Game.Turn<Event>): State => {
  const { rounds, invalidTies, score, last } = state
  const first = seat === 0 ? choice : state.choices[0]
  const second = seat === 1 ? choice : state.choices[1]
  if (first === null || second === null) return { rounds, invalidTies, score, choices: [first, second], last }
  const result: Event = { round: (last?.round ?? 0) + 1, choices: [first, second], winner: winnerOf(first, second) }
  emit(result)
  return { rounds, invalidTies, score: scored(score, result.winner), choices: [null, null], last: result }
}

export const rules: Game.Rules<State, string, View, Event, { rounds: number; invalid: "refuse" | "tie" }> = {
  name: "rpsls",
  title: "Rock Paper Scissors Lizard Spock",
  players: 2,
  options: {
    rounds: Game.option(Game.integer(1, 100_000), 9),
    invalid: Game.option(Game.oneOf("refuse", "tie"), "refuse")
  },
  // Any text, since with `invalid=tie` a wrong value is a move too.
  move: Schema.String,

  setup: ({ options }) => ({
    rounds: options.rounds,
    invalidTies: options.invalid === "tie",
    score: [0, 0],
    choices: [null, null],
    last: null
  }),
  turn: ({ choices }) => (choices[0] !== null ? 1 : choices[1] !== null ? 0 : both),
  legal: () => moves,

  play: (state, text, turn) => {
    const sign = readSign(text)
    return sign === undefined && !state.invalidTies ? Game.illegal(expected) : choose(state, sign ?? "invalid", turn)
  },
  timeout: (state, turn) => choose(state, "missed", turn),

  outcome: ({ rounds, last, score: [first, second] }) => {
    if (last?.round !== rounds) return undefined
    const reason = `${Math.max(first, second)} to ${Math.min(first, second)} in rounds won`
    return first === second ? Game.draw(reason) : Game.win(first > second ? 0 : 1, reason)
  },

  view: ({ rounds, score, choices, last }, seat) => ({
    round: Math.min(rounds, (last?.round ?? 0) + 1),
    rounds,
    score,
    moved: [choices[0] !== null, choices[1] !== null],
    choice: seat === null ? null : (choices[seat] ?? null),
    last
  })
}
