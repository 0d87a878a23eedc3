import { Protocol, type RoomOptions } from "@croupier/client"
import { Bot, type Game, Random } from "@croupier/game-kit"
import { dialects } from "@croupier/games"
import * as Effect from "effect/Effect"
import { playDialect } from "./bots/dialect.ts"
import { playNative } from "./bots/native.ts"
import type { Player } from "./bots/Player.ts"
import { type Address, openWire } from "./connections.ts"
import { TerminalError } from "./TerminalError.ts"

export interface Options {
  readonly game: Game.Any
  readonly host: string
  /** Of any protocol: the greeting tells which. By default the game's own port, or the native one if it takes that. */
  readonly port?: number | undefined
  /** Native protocol only, like `options`. */
  readonly room?: string | undefined
  readonly options?: RoomOptions | undefined
  /** By default, as many as the game needs. */
  readonly count?: number | undefined
  /** One bot's name, or the stem of several bots' names. */
  readonly name?: string | undefined
  /** `strong` by default. */
  readonly level?: string | undefined
  /** Fixes the bots' choices. */
  readonly seed?: string | undefined
  /** The pause before each move, in milliseconds. */
  readonly pace?: number | undefined
  /** How many each bot plays: 1 by default, and `Infinity` for as long as it runs. */
  readonly matches?: number | undefined
  readonly onResult?: ((bot: string, result: string) => Effect.Effect<void>) | undefined
}

const needsNative = ({ room, options = {} }: Options): boolean => room !== undefined || Object.keys(options).length > 0

export const addressOf = (options: Options): Address => {
  const dialect = needsNative(options) ? undefined : dialects.find(({ game }) => game.name === options.game.name)
  return { host: options.host, port: options.port ?? dialect?.port ?? Protocol.defaultPort }
}

const fail = (message: string): Effect.Effect<never, TerminalError> => Effect.fail(new TerminalError({ message }))

/** Plays on one connection, and gives the number of matches played. */
const visit = Effect.fnUntraced(function* (player: Player, options: Options) {
  const address = addressOf(options)
  const wire = yield* openWire(address)
  const { protocol } = wire
  if (protocol === "native") {
    wire.close()
    return yield* Effect.as(playNative(player, address, options), player.matches)
  }
  if (protocol.game.name !== player.game.name) {
    return yield* fail(`Port ${address.port} serves ${protocol.game.title}, not ${player.game.title}: check --port.`)
  }
  if (needsNative(options)) {
    return yield* fail(`Port ${address.port} has no rooms or options: give the node's native port with --port.`)
  }
  return yield* playDialect(player, wire, protocol)
}, Effect.scoped)

/** Runs bots as real network clients until each has played its matches. When interrupted, they leave their seats. */
export const run = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<void, TerminalError> {
  const { game, count = game.seats.min, level = "strong", seed = Random.seed(), pace = 0, matches = 1 } = options
  const levels = Bot.levels(game)
  if (levels.length === 0)
    return yield* fail(`${game.title} has no bots: give it a "legal" function or bots of its own.`)
  if (!levels.includes(level)) return yield* fail(`${game.title} has no ${level} bot: choose ${levels.join(" or ")}.`)

  const play = Effect.fnUntraced(function* (index: number) {
    // Bots that are started apart must not share a name, whatever their seed.
    const name =
      options.name === undefined
        ? `${level}-${Random.seed().slice(0, 4)}`
        : count > 1
          ? `${options.name}-${index + 1}`
          : options.name
    const report = (result: string): Effect.Effect<void> => options.onResult?.(name, result) ?? Effect.void
    const player = { game, name, level, pace, report, random: Random.make(seed, index) }
    for (let left = matches; left > 0;) left -= yield* visit({ ...player, matches: left }, options)
  })
  yield* Effect.all(
    Array.from({ length: count }, (_, index) => play(index)),
    { concurrency: "unbounded", discard: true }
  )
})
