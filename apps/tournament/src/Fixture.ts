/** One game of the tournament: calling its entrants, seating them, and following it to its end. */
import { type Ending, Table } from "@croupier/engine"
import { Bot, type Game, Random } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import type * as Semaphore from "effect/Semaphore"
import * as Stream from "effect/Stream"
import * as BotSeat from "./BotSeat.ts"
import { Conduct } from "./Conduct.ts"
import { absent, type Arrival, type Contender } from "./entrants/Contender.ts"
import type { Node } from "./entrants/Door.ts"
import { copyOf } from "./Roster.ts"

export interface Rules {
  readonly game: Game.Any
  /** As in `JOIN`. */
  readonly options: Readonly<Record<string, string>>
  readonly seed: string
  readonly thinking: Semaphore.Semaphore
}

export interface Seat {
  readonly contender: Contender
  readonly login: string
  readonly conduct: Conduct
}

export interface Played {
  /** From 1. */
  readonly number: number
  /** `null` for a walkover, which leaves nothing to replay. */
  readonly match: string | null
  readonly seats: ReadonlyArray<Seat>
  readonly winners: ReadonlyArray<number>
  readonly drawn: boolean
  /** Why the game counts for nobody. */
  readonly spoilt: string | undefined
}

/** Where the rules would wait for a silent seat round after round, it is put out after this many. */
const mostUnanswered = 3

const seatsOf = (lineup: ReadonlyArray<Contender>): Array<Seat> =>
  lineup.map((contender, seat) => ({
    contender,
    login: copyOf(contender.login, lineup.slice(0, seat).filter((other) => other === contender).length),
    conduct: new Conduct()
  }))

const holdMatch = Effect.fnUntraced(function* (
  { game, options, seed, thinking }: Rules,
  number: number,
  seats: ReadonlyArray<Seat>,
  arrivals: ReadonlyArray<Arrival>
) {
  const room = `game-${number}`
  const host = yield* Table.open(game, room, { options, seed: Random.derive(seed, room), reserved: true })
  // Where a departure would end the game for all, a bot keeps an absent entrant's seat so that the rest can play.
  const levels = Bot.levels(game)
  const standIn = game.rules.leave || seats.length <= 2 ? undefined : levels.includes("random") ? "random" : levels[0]

  const fill = (seat: number, arrival: Arrival) => {
    const { login, conduct } = seats[seat]!
    const placement = { ...host.placement(seat), name: login, resumable: false }
    if (arrival._tag === "Remote") return Effect.sync(() => arrival.caller.seat(placement, conduct))
    const order = { game, placement, thinking, random: Random.make(Random.derive(seed, `bots of ${room}`), seat) }
    return arrival._tag === "Bundled"
      ? BotSeat.sit({ ...order, level: arrival.level, conduct })
      : BotSeat.sit({ ...order, level: standIn, conduct: new Conduct() })
  }

  const missedClock = (seat: number): void => {
    const { conduct } = seats[seat]!
    const arrival = arrivals[seat]!
    conduct.timedOut()
    if (game.rules.timeout && conduct.unanswered < mostUnanswered) return
    conduct.forfeit ??= "clock"
    if (game.rules.timeout && arrival._tag === "Remote") arrival.caller.connection.end()
  }

  let last: Table.Snapshot<Game.Any> | undefined
  const follow = (snapshot: Table.Snapshot<Game.Any>) => {
    const before = last?.room
    last = snapshot
    if (before === undefined) return Effect.forEach(arrivals, (arrival, seat) => fill(seat, arrival), { discard: true })
    if (snapshot.timedOut !== undefined) missedClock(snapshot.timedOut)
    if (snapshot.room === before) return Effect.void
    const vacated = before.players.findIndex((name, seat) => name !== null && snapshot.room.players[seat] === null)
    if (vacated === -1) return Effect.void
    seats[vacated]!.conduct.forfeit ??= "left"
    return before.phase === "waiting" ? fill(vacated, absent) : Effect.void
  }

  yield* host.changes.pipe(
    Stream.takeUntil(({ ending }) => ending !== undefined),
    Stream.runForEach(follow),
    Effect.onInterrupt(() => Table.close(game, room, "the tournament was stopped"))
  )
  return last!.ending ?? { match: null, status: "failed" as const, winners: [], reason: last!.gone!.reason }
}, Effect.scoped)

const verdict = (
  seats: ReadonlyArray<Seat>,
  { status, winners, reason }: Omit<Ending, "match">
): Pick<Played, "winners" | "drawn" | "spoilt"> => {
  if (status === "failed" || status === "interrupted") return { winners: [], drawn: false, spoilt: reason }
  const stayed = (seat: number): boolean => seats[seat]!.conduct.forfeit === undefined
  return {
    winners: (status === "abandoned" ? [...seats.keys()] : winners).filter(stayed),
    drawn: status === "finished" && winners.length === 0,
    spoilt: undefined
  }
}

export const play = Effect.fnUntraced(function* (
  rules: Rules,
  number: number,
  lineup: ReadonlyArray<Contender>
): Effect.fn.Return<Played, Table.Refused, Node> {
  const seats = seatsOf(lineup)
  const arrivals = yield* Effect.forEach(
    seats,
    ({ contender, login, conduct }) => (contender.withdrawn ? Effect.succeed(absent) : contender.call(login, conduct)),
    { concurrency: "unbounded" }
  )
  const missing = seats.filter((_, seat) => arrivals[seat] === absent)
  for (const { conduct } of missing) conduct.forfeit = "absent"

  const walkover = missing.length > 0 && seats.length - missing.length <= 1
  const ending = walkover
    ? { match: null, status: "abandoned" as const, winners: [], reason: "walkover" }
    : yield* holdMatch(rules, number, seats, arrivals)
  for (const arrival of arrivals) if (arrival._tag === "Remote") yield* walkover ? arrival.unused : arrival.afterGame
  return { number, match: ending.match, seats, ...verdict(seats, ending) }
})
