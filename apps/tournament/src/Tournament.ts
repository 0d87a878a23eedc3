/** A whole tournament, on a node of its own with no REPL, no lobby ports and no web port. */
import { Engine, type Player, Settings } from "@croupier/engine"
import { Bot, type Dialect, type Game, Random } from "@croupier/game-kit"
import { dialects } from "@croupier/games"
import { PortError, Server } from "@croupier/server"
import { Admission } from "@croupier/tcp"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { dispatch } from "./dispatch.ts"
import { Bundled } from "./entrants/Bundled.ts"
import { starter } from "./entrants/children.ts"
import type { Contender } from "./entrants/Contender.ts"
import * as Door from "./entrants/Door.ts"
import { Program } from "./entrants/Program.ts"
import { Reception } from "./entrants/Reception.ts"
import * as Fixture from "./Fixture.ts"
import { nodeLog } from "./nodeLog.ts"
import { type Entrant, house } from "./Roster.ts"
import { lineups } from "./schedule.ts"
import * as Standings from "./Standings.ts"
import { TournamentError } from "./TournamentError.ts"

export interface Opening {
  readonly protocol: Player.Protocol
  readonly port: number
}

/** For the programs that connect by themselves. */
export interface Waiting {
  readonly count: number
  readonly host: string
  /** Each protocol must have a login. */
  readonly ports: ReadonlyArray<Opening>
  /** Called once the ports are open. If it ends, the tournament starts with those who have come. */
  readonly patience: (ports: ReadonlyArray<Opening>) => Effect.Effect<void>
}

export interface Options {
  readonly game: Game.Any
  readonly entrants: ReadonlyArray<Entrant>
  readonly wait?: Waiting | undefined
  readonly games: number
  /** The journal's folder. */
  readonly data: string
  /** By default a secret one is drawn. */
  readonly seed?: string | undefined
  readonly parallel: number
  /** What a started program speaks on `{port}`. */
  readonly protocol: Player.Protocol
  /** `seats`, `clock` and the game's own, as in `JOIN`. */
  readonly options?: Readonly<Record<string, string>> | undefined
  /** How long an entrant may take to ask for its next seat. */
  readonly connectMillis: number
  /** An entrant that misses the clock in this many games in a row is withdrawn. */
  readonly strikes: number
  /** If it ends, so does the tournament, with the results so far. It gives the reason. */
  readonly stop?: Effect.Effect<string> | undefined
  /** Takes a sentence for the organiser, which may hold an entrant's words. */
  readonly onNews?: ((news: string) => void) | undefined
  /** Called with 0 when play starts, and after each game. */
  readonly onProgress?: ((played: number) => void) | undefined
}

export interface GameRecord {
  readonly number: number
  /** The id to replay. A walkover has none. */
  readonly match: string | null
  /** By seat. */
  readonly players: ReadonlyArray<string>
  readonly winners: ReadonlyArray<string>
  /** Why it counts for nobody. */
  readonly spoilt: string | null
}

export interface Report {
  readonly game: string
  readonly seed: string
  readonly options: Readonly<Record<string, string>>
  readonly planned: number
  readonly played: number
  /** Why it ended early. */
  readonly stopped: string | null
  readonly data: string
  readonly standings: ReadonlyArray<Standings.Standing>
  readonly matches: ReadonlyArray<GameRecord>
}

/** The game's own protocol, if it has one. */
export const dialectOf = (game: Game.Any): Dialect.Dialect | undefined =>
  dialects.find((dialect) => dialect.game === game)

/** So that thirty programs do not use up each other's time to connect. */
const startsAtOnce = 8

const protocolOf = ({ protocol }: Options, command: ReadonlyArray<string>): Player.Protocol =>
  command.some((word) => word.includes("{native-port}")) ? "native" : protocol

/** The options of every table. Where a program speaks the game's own protocol, they begin as that protocol's. */
const settingsFor = Effect.fnUntraced(function* (options: Options, entrants: number) {
  const { game } = options
  const spoken = options.entrants.flatMap(({ player }) =>
    "command" in player ? [protocolOf(options, player.command)] : []
  )
  const given = {
    seats: String(Math.min(game.seats.max, Math.max(game.seats.min, entrants))),
    ...spoken.find((protocol) => protocol !== "native")?.options,
    ...options.options
  }
  const settings = Settings.read(game, given, (yield* Engine).clock)
  if (Result.isFailure(settings)) return yield* new TournamentError({ message: `${settings.failure.reason}.` })
  const { seats, clock, bots, options: own } = settings.success
  if (bots !== null) return yield* new TournamentError({ message: "Enter bots with --bot, not as an option." })
  return { seats, options: { seats: String(seats), clock: `${clock}ms`, ...own } }
})

const hold = Effect.fnUntraced(function* (
  options: Options
): Effect.fn.Return<Report, TournamentError | PortError, Door.Node> {
  const { game, entrants, wait, games, parallel, connectMillis, onNews: tell = () => {} } = options
  const seed = options.seed ?? Random.seed().slice(0, 32)
  const expected = entrants.length + (wait?.count ?? 0)
  let table = yield* settingsFor(options, expected)
  const contenders: Array<Contender> = []
  const played: Array<Fixture.Played> = []
  const houseLevel = Bot.levels(game).find((level) => level === "random") ?? Bot.levels(game)[0]
  const shortOf = (count: number): Effect.Effect<void, TournamentError> => {
    const message =
      count === 0
        ? "Nobody has entered."
        : `${game.title} has no bots to fill its ${table.seats} seats, so it needs as many entrants.`
    const canFill = count >= table.seats || entrants.length > 0 || (count > 0 && houseLevel !== undefined)
    return canFill ? Effect.void : Effect.fail(new TournamentError({ message }))
  }
  yield* shortOf(expected)
  const weakness = Bot.weakness(game)
  if (weakness && entrants.some(({ player }) => "level" in player && player.level === "strong")) tell(weakness)

  const enterListed = Effect.gen(function* () {
    const setting = {
      game,
      connectMillis,
      tell,
      // Its share of the seats in play, and no more, since each is a process.
      capacity: Math.ceil((parallel * table.seats) / expected),
      node: yield* Effect.context<Door.Node>(),
      start: yield* starter,
      scope: yield* Scope.fork(yield* Effect.scope, "parallel"),
      retiring: yield* FiberSet.make<void, never>()
    }
    for (const { name, login, player } of entrants) {
      contenders.push(
        "level" in player
          ? new Bundled(name, login, player.level, tell)
          : new Program(name, login, player.command, { ...setting, protocol: protocolOf(options, player.command) })
      )
    }
    return setting.retiring
  })

  const enterWalkIns = Effect.fnUntraced(function* ({ count, host, ports, patience }: Waiting) {
    const reserved = entrants.flatMap(({ name, login }) => [name, login])
    const reception = new Reception(count, reserved, { connectMillis, tell })
    const admission = Admission.make()
    const opened = yield* Effect.forEach(ports, ({ protocol, port }) =>
      Door.open({ game, protocol, host, port, admission, onCall: reception.receive }).pipe(
        Effect.mapBoth({
          onSuccess: (number) => ({ protocol, port: number }),
          onFailure: (cause) => new PortError({ protocol: protocol === "native" ? protocol : protocol.name, cause })
        })
      )
    )
    yield* Effect.raceFirst(patience(opened), reception.full.await)
    contenders.push(...reception.close())
    table = yield* settingsFor(options, contenders.length)
    yield* shortOf(contenders.length)
  })

  const playAll = Effect.gen(function* () {
    const retiring = yield* enterListed
    const listed = [...contenders]
    if (wait) yield* enterWalkIns(wait)
    const programs = listed.filter((contender) => contender instanceof Program)
    yield* Effect.forEach(programs, ({ rollCall }) => rollCall, { concurrency: startsAtOnce })

    const fit = listed.filter(({ withdrawn }) => withdrawn === undefined)
    const standIns = houseLevel === undefined ? listed : [new Bundled(house, house, houseLevel, tell)]
    const field = { entrants: contenders, spares: fit.length > 0 ? fit : standIns, seats: table.seats }
    const rules = { game, options: table.options, seed, thinking: Semaphore.makeUnsafe(1) }
    options.onProgress?.(0)
    yield* dispatch(lineups(field, games, Random.make(seed, "schedule")), parallel, (lineup, index) =>
      Effect.map(Fixture.play(rules, index + 1, lineup), (result) => {
        for (const contender of new Set(lineup)) {
          const own = result.seats.flatMap((seat) => (seat.contender === contender ? [seat.conduct] : []))
          contender.review(own, options.strikes)
        }
        const count = played.push(result)
        options.onProgress?.(count)
      })
    )
    yield* FiberSet.awaitEmpty(retiring)
    return null
  })

  const stopped = yield* playAll.pipe(
    Effect.catchTag("Refused", ({ reason }) => Effect.succeed(reason)),
    Effect.raceFirst(options.stop ?? Effect.never),
    Effect.scoped
  )
  return {
    game: game.name,
    seed,
    options: table.options,
    planned: games,
    played: played.length,
    stopped,
    data: options.data,
    standings: Standings.of(contenders, played),
    matches: played.map(recordOf).toSorted((a, b) => a.number - b.number)
  }
})

const recordOf = ({ number, match, seats, winners, spoilt }: Fixture.Played): GameRecord => {
  const players = seats.map(({ contender }) => contender.name)
  return { number, match, players, winners: winners.map((seat) => players[seat]!), spoilt: spoilt ?? null }
}

type NodeError = Layer.Error<ReturnType<typeof Server.layer>>

export const run = (options: Options): Effect.Effect<Report, TournamentError | NodeError> => {
  const closed = ["native", ...dialects.map(({ name }) => name)].map((name) => [name, "off"] as const)
  const node = Server.layer({
    data: options.data,
    games: [options.game],
    ports: Object.fromEntries(closed),
    repl: false
  })
  return Effect.provide(hold(options), Layer.provideMerge(node, nodeLog(options.onNews ?? (() => {}))))
}
