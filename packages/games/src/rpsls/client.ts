import type { Dialect } from "@croupier/game-kit"
import { lines } from "./lines.ts"
import { type Choice, type Event, moves, scored, type View } from "./rules.ts"
import { expected, readSign } from "./signs.ts"

const players: ReadonlyArray<string> = ["Player 1", "Player 2"]

/** Rounds never end on this protocol, so old ones are let go. */
const remembered = 100

/** Other people's servers differ in letter case and full stops, and some send the client's prefix themselves. */
const plain = (line: string): string =>
  line
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^servidor: ?|[.:!]+$/g, "")

const says = (line: string, expectedLine: string): boolean => plain(line) === plain(expectedLine)

const track = (): Dialect.Tracker<View, Event> => {
  let seat = 0
  let score: View["score"] = [0, 0]
  let events: ReadonlyArray<Event> = []
  let choice: Choice | null = null

  const news = (meaning: string): Dialect.Heard => ({ kind: "news", meaning })
  const result = (winner: number | null, meaning: string): Dialect.Heard => {
    const round = (events.at(-1)?.round ?? 0) + 1
    events = [...events.slice(1 - remembered), { round, choices: seat === 0 ? [choice, null] : [null, choice], winner }]
    score = scored(score, winner)
    choice = null
    return news(meaning)
  }
  const meet = (meaning: string): Dialect.Heard => {
    score = [0, 0]
    events = []
    choice = null
    return news(meaning)
  }

  return {
    read: (line) => {
      if (says(line, lines.prompt)) return { kind: "prompt", meaning: "Your move, 1 to 5." }
      if (says(line, lines.won)) return result(seat, "You won the round.")
      if (says(line, lines.lost)) return result(1 - seat, "You lost the round.")
      if (says(line, lines.tie)) return result(null, "A tie.")
      if (says(line, lines.missed)) {
        choice = "missed"
        return news("You ran out of time.")
      }
      for (const player of [1, 2]) {
        if (says(line, lines.waiting(player))) return news(`Waiting for player ${player}.`)
        if (says(line, lines.connected(player))) return meet(`Player ${player} is here.`)
        if (says(line, lines.disconnected(player))) return news(`Player ${player} left.`)
        if (says(line, lines.welcome(player))) {
          seat = player - 1
          return meet(`You are player ${player}.`)
        }
      }
      return { kind: "unknown", meaning: "" }
    },
    wrote: (line) => {
      choice = readSign(line.trim()) ?? "invalid"
    },
    sight: () => {
      const last = events.at(-1) ?? null
      const round = (last?.round ?? 0) + 1
      const moved = [seat === 0 && choice !== null, seat === 1 && choice !== null] as const
      return { seat, players, view: { round, rounds: round, score, moved, choice, last }, events, legal: moves }
    },
    players: () => players,
    objection: (text) => (readSign(text.trim()) === undefined ? expected : undefined)
  }
}

export const client: Dialect.Client<View, Event> = {
  recognises: (line) => plain(line).startsWith("bienvenido"),
  move: (text) => text,
  track
}
