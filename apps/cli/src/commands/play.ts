import { Protocol } from "@croupier/client"
import { Play } from "@croupier/terminal"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { defaultHost, host, millis, roomOptions } from "../clientFlags.ts"
import { fail } from "../Failure.ts"
import * as Flags from "../flags.ts"
import { hint } from "../hint.ts"

export const command = Command.make(
  "play",
  {
    game: Argument.String("GAME").pipe(
      Argument.withDescription("tic-tac-toe, love-letter, rpsls, or any other that the node serves")
    ),
    room: Argument.String("ROOM").pipe(
      Argument.withDescription("A room to share with friends; without one you play bots"),
      Argument.optional,
      Argument.map(Option.getOrUndefined)
    ),
    name: Flags.maybe(Flag.String("name"), "Your name at the table (default: your user name)"),
    clock: millis("clock").pipe(
      Flag.withDescription("The time for each move (default: 60s)"),
      Flag.withDefault(60_000)
    ),
    level: Flags.maybe(Flag.String("level"), "How well the bots play: random or strong (default: strong)"),
    bots: Flags.toggle("bots", "Fill the other seats of a named room with bots"),
    option: roomOptions,
    watch: Flags.toggle("watch", "Look on at the room, without a seat"),
    host,
    port: Flags.port("port").pipe(
      Flag.withDescription("The node's native port"),
      Flag.withDefault(Protocol.defaultPort)
    )
  },
  Effect.fnUntraced(function* ({ game, room, name, clock, level, bots, option, watch, host, port }) {
    if (watch && room === undefined)
      return yield* fail(`Name the room to watch, as in: ${hint("play", game, "demo", "--watch")}`)
    const where = [
      ...(host === defaultHost ? [] : ["--host", host]),
      ...(port === Protocol.defaultPort ? [] : ["--port", `${port}`])
    ]
    yield* Play.run({
      host,
      port,
      game,
      room,
      watch,
      name: name?.trim() ?? (process.env["USER"] || process.env["USERNAME"] || "player"),
      renameIfTaken: name === undefined,
      options: { clock: `${clock}ms`, bots: bots || room === undefined || undefined, level, ...option },
      invitation: room === undefined ? undefined : hint("play", game, room, ...where),
      input: process.stdin,
      output: process.stdout
    }).pipe(
      Effect.catchIf(
        ({ code }) => code === "unreachable" && where.length === 0,
        () => fail(`No node answers at ${host}:${port}; start one in another terminal with: ${hint("start")}`)
      )
    )
  })
)
