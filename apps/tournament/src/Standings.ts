/** What the games add up to. */
import { printable } from "@croupier/otp/printable"
import { stringify } from "csv-stringify/sync"
import type { Conduct } from "./Conduct.ts"
import type { Contender } from "./entrants/Contender.ts"
import type { Played } from "./Fixture.ts"
import { type Estimate, estimate } from "./ratings.ts"

export interface Incident {
  readonly kind: "timeout" | "illegal" | "left"
  readonly match: string | null
  /** The entrant's login in that match. */
  readonly player: string
  readonly detail: string
}

export interface Standing {
  /** Entrants with the same score share it. */
  readonly rank: number
  readonly name: string
  readonly games: number
  /** More than `games` if it had several seats at a table. Wins, draws and forfeits are counted by seat. */
  readonly seats: number
  readonly wins: number
  readonly draws: number
  /** Wins and half the draws, as a share of its seats. */
  readonly score: number
  readonly rating: number
  readonly ratingLow: number
  readonly ratingHigh: number
  readonly forfeits: number
  readonly timeouts: number
  readonly illegalMoves: number
  /** `null` if it made no move. */
  readonly meanReplyMs: number | null
  readonly maxReplyMs: number | null
  readonly withdrawn: string | null
  readonly fault: string | null
  readonly lastOutput: string | null
  /** The first few of each kind. */
  readonly incidents: ReadonlyArray<Incident>
}

interface Appearance {
  readonly game: Played
  readonly seat: number
  readonly login: string
  readonly conduct: Conduct
}

const incidentsOfAKind = 10

const round = (value: number, digits: number): number => Number(value.toFixed(digits))

const lapses = {
  silence: "no move came",
  refusal: "it did not try again after a refused move",
  crossing: "another player left as it moved, and it did not try again"
}

const lapseOf = ({ lapse }: Conduct): string =>
  typeof lapse === "object" ? `its move came ${Math.ceil(lapse.lateMillis)} ms late` : lapses[lapse ?? "silence"]

const details: Readonly<Record<Incident["kind"], (conduct: Conduct) => string | undefined>> = {
  timeout: (conduct) => (conduct.timeouts > 0 ? lapseOf(conduct) : undefined),
  illegal: ({ firstIllegal }) => firstIllegal,
  left: ({ forfeit, failure }) => (forfeit === "left" ? (failure ?? "it left before the end") : undefined)
}

const incidentsOf = (appearances: ReadonlyArray<Appearance>): Array<Incident> =>
  (["timeout", "illegal", "left"] as const).flatMap((kind) =>
    appearances
      .flatMap(({ game, login, conduct }) => {
        const detail = details[kind](conduct)
        return detail === undefined ? [] : [{ kind, match: game.match, player: login, detail }]
      })
      .slice(0, incidentsOfAKind)
  )

const tally = (
  contender: Contender,
  appearances: ReadonlyArray<Appearance>,
  { rating, low, high }: Estimate
): Omit<Standing, "rank"> => {
  const sum = (value: (appearance: Appearance) => number | boolean): number =>
    appearances.reduce((total, appearance) => total + Number(value(appearance)), 0)
  const wins = sum(({ game, seat }) => game.winners.includes(seat))
  const draws = sum(({ game, conduct }) => game.drawn && conduct.forfeit === undefined)
  const moves = sum(({ conduct }) => conduct.moves)
  const slowest = appearances.reduce((most, { conduct }) => Math.max(most, conduct.slowestMillis), 0)
  return {
    name: contender.name,
    games: new Set(appearances.map(({ game }) => game)).size,
    seats: appearances.length,
    wins,
    draws,
    score: round((wins + draws / 2) / Math.max(1, appearances.length), 6),
    rating: round(rating, 2),
    ratingLow: round(low, 2),
    ratingHigh: round(high, 2),
    forfeits: sum(({ conduct }) => conduct.forfeit !== undefined),
    timeouts: sum(({ conduct }) => conduct.timeouts),
    illegalMoves: sum(({ conduct }) => conduct.illegal),
    meanReplyMs: moves === 0 ? null : round(sum(({ conduct }) => conduct.replyMillis) / moves, 2),
    maxReplyMs: moves === 0 ? null : round(slowest, 2),
    withdrawn: contender.withdrawn ?? null,
    fault: contender.fault ?? null,
    lastOutput: contender.lastOutput ?? null,
    incidents: incidentsOf(appearances)
  }
}

/** Best first. The games are rated in the order of the schedule, whichever table finished first. */
export const of = (contenders: ReadonlyArray<Contender>, played: ReadonlyArray<Played>): Array<Standing> => {
  const games = played.filter(({ spoilt }) => spoilt === undefined).toSorted((a, b) => a.number - b.number)
  const appearances = new Map(contenders.map((contender) => [contender, [] as Array<Appearance>]))
  for (const game of games) {
    game.seats.forEach(({ contender, ...held }, seat) => appearances.get(contender)?.push({ game, seat, ...held }))
  }
  const ratingOf = estimate(
    games.map(({ seats, winners, drawn }) =>
      seats.map(({ contender, conduct }, seat) => ({
        entrant: contender,
        rank: winners.includes(seat) || (drawn && conduct.forfeit === undefined) ? 1 : 2
      }))
    )
  )
  const rows = contenders
    .map((contender) => tally(contender, appearances.get(contender)!, ratingOf(contender)))
    .toSorted((a, b) => b.score - a.score || a.forfeits - b.forfeits || b.rating - a.rating)
  return rows.map((row) => ({ rank: 1 + rows.findIndex(({ score }) => score === row.score), ...row }))
}

const csvColumns: ReadonlyArray<keyof Standing> = [
  "rank",
  "name",
  "games",
  "seats",
  "wins",
  "draws",
  "score",
  "rating",
  "ratingLow",
  "ratingHigh",
  "forfeits",
  "timeouts",
  "illegalMoves",
  "meanReplyMs",
  "maxReplyMs",
  "withdrawn"
]

/** A text that a spreadsheet would take for a formula gets an apostrophe ahead of it. */
export const toCsv = (standings: ReadonlyArray<Standing>): string => {
  const cell = (value: unknown): unknown => (typeof value === "string" ? printable(value) : value)
  const rows = standings.map((standing) => csvColumns.map((column) => cell(standing[column])))
  // A semicolon ends a cell in some locales' spreadsheets.
  return stringify([csvColumns, ...rows], { escape_formulas: true, quoted_match: ";" })
}
