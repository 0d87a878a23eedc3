import { printable } from "@croupier/otp/printable"
import { Bots } from "@croupier/terminal"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { host, millis, roomOptions, seed } from "../clientFlags.ts"
import { findGame } from "../findGame.ts"
import * as Flags from "../flags.ts"

export const command = Command.make(
  "bot",
  {
    game: Argument.String("GAME").pipe(Argument.withDescription("A bundled game's name, or a game's file")),
    host,
    port: Flags.maybe(
      Flags.port("port"),
      "A port of any protocol (default: 6502 for rpsls, 9001 for love-letter, else 6503)"
    ),
    count: Flags.integer("count", 1, 10_000).pipe(Flag.withDescription("How many bots"), Flag.withDefault(1)),
    name: Flags.maybe(Flag.String("name"), "The bot's login; several bots get -1, -2 and so on after it"),
    level: Flags.maybe(Flag.String("level"), "random or strong (default: strong)"),
    room: Flags.maybe(Flag.String("room"), "A room to join, on the native protocol"),
    option: roomOptions,
    matches: Flags.integer("matches", 0, 1_000_000).pipe(
      Flag.withDescription("How many matches each bot plays; 0 for no end"),
      Flag.withDefault(1)
    ),
    pace: Flags.maybe(millis("pace"), "A pause before each move"),
    seed
  },
  Effect.fnUntraced(function* ({ game: wanted, option, matches, ...flags }) {
    const game = yield* findGame(wanted)
    const options = { ...flags, game, options: option, matches: matches || Infinity }
    const { host, port } = Bots.addressOf(options)
    yield* Console.error(`${flags.count} ${flags.count === 1 ? "bot" : "bots"} for ${game.title} at ${host}:${port}`)
    yield* Bots.run({ ...options, onResult: (bot, result) => Console.log(printable(`${bot}: ${result}`)) })
  })
)
