/** How a room is set up, and the names that people give to rooms and to themselves. */
import type { Protocol } from "@croupier/client"
import { Bot, Game } from "@croupier/game-kit"
import { printable } from "@croupier/otp/printable"
import * as Result from "effect/Result"

export interface Settings {
  readonly seats: number
  /** The time for a move, in milliseconds. */
  readonly clock: number
  /** The game's own, as `Game.readOptions` spells them. */
  readonly options: Readonly<Record<string, string>>
  /** The level of the bots that fill the other seats when someone joins. */
  readonly bots: string | null
  /** After a match: wait for every seat to ask for another, start another at once, or close the room. */
  readonly afterMatch: "ask" | "rematch" | "close"
  /** The lobby queue that fills the room. */
  readonly queue: string | null
  /** Whether only those who come through that queue may sit. */
  readonly exclusive: boolean
  /** Each match's seed is derived from this. Without it, each is drawn afresh. */
  readonly seed: string | null
}

/** Why a request changed nothing. */
export interface Refusal {
  readonly code: Protocol.ErrorCode
  readonly reason: string
}

export const refusal = (code: Protocol.ErrorCode, reason: string): Refusal => ({ code, reason })

export interface Address {
  readonly game: string
  readonly room: string
}

/** Names a room's log, and labels its GameServer. */
export const keyOf = ({ game, room }: Address): string => `${game}/${room}`

export const addressOf = (key: string): Address => {
  const slash = key.indexOf("/")
  return { game: key.slice(0, slash), room: key.slice(slash + 1) }
}

const isName = (text: string): boolean => text !== "" && [...text].length <= 64 && printable(text) === text

export const readName = (text: string): Result.Result<string, Refusal> => {
  const name = text.trim().replace(/\s+/g, " ").normalize()
  return isName(name)
    ? Result.succeed(name)
    : Result.fail(refusal("bad-name", "A name is 1 to 64 printable characters"))
}

export const readRoom = (text: string): Result.Result<string, Refusal> => {
  const room = text.normalize()
  return isName(room) && !/[\s=]/.test(room)
    ? Result.succeed(room)
    : Result.fail(refusal("bad-room", "A room's name is 1 to 64 printable characters without spaces or ="))
}

const day = 86_400_000
const millisPer = new Map([
  ["ms", 1],
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
  ["d", day]
])

const readClock = (text: string): number => {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([a-z]+)$/.exec(text.toLowerCase()) ?? []
  return Math.round(Number(amount) * (millisPer.get(unit) ?? NaN))
}

/** One of the levels of a game's bots, in any letter case. */
export const readLevel = (game: Game.Any, text = "strong"): Result.Result<string, Refusal> => {
  const levels = Bot.levels(game)
  const level = levels.find((known) => known.toLowerCase() === text.toLowerCase())
  if (level !== undefined) return Result.succeed(level)
  const reason =
    levels.length === 0 ? `${game.title} has no bots` : `The level of the bots is one of ${levels.join(", ")}`
  return Result.fail(refusal("bad-option", reason))
}

/** Reads the options of `JOIN`: `clock`, `seats`, `bots`, `level` and the game's own. */
export const read = (
  game: Game.Any,
  given: Readonly<Record<string, string>>,
  nodeClock: number
): Result.Result<Settings, Refusal> => {
  const bad = (reason: string): Result.Result<never, Refusal> => Result.fail(refusal("bad-option", reason))
  const { clock: clockText, seats: seatsText, bots = "no", level, ...own } = given
  const { min, max } = game.seats

  const clock = clockText === undefined ? (game.clock ?? nodeClock) : readClock(clockText)
  if (!(clock >= 1 && clock <= day))
    return bad("The clock is a time of at most a day, such as clock=30s or clock=500ms")
  const seats = seatsText === undefined ? min : /^\d+$/.test(seatsText) ? Number(seatsText) : NaN
  if (!(seats >= min && seats <= max)) return bad(`${game.title} has ${min === max ? min : `${min} to ${max}`} seats`)
  if (!/^(yes|no)$/i.test(bots)) return bad("The option bots is yes or no")
  const botLevel = bots.toLowerCase() === "yes" ? readLevel(game, level) : Result.succeed(null)
  if (Result.isFailure(botLevel)) return Result.fail(botLevel.failure)
  const options = Game.readOptions(game, own)
  if (Result.isFailure(options)) return bad(options.failure)

  return Result.succeed({
    seats,
    clock,
    options: options.success,
    bots: botLevel.success,
    afterMatch: "ask",
    queue: null,
    exclusive: false,
    seed: null
  })
}

/** The settings of a room that a lobby fills. Those who ask one lobby for the same settings share a queue. */
export const queued = (lobby: string, game: Game.Any, settings: Settings): Settings => ({
  ...settings,
  queue: JSON.stringify([lobby, game.name, settings.seats, settings.clock, settings.bots, settings.options])
})
