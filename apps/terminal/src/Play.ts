import type { RoomOptions } from "@croupier/client"
import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Address, nativeClient } from "./connections.ts"
import { Session } from "./play/Session.ts"
import { listOf } from "./play/wording.ts"
import * as Screen from "./Screen.ts"
import { attempt, TerminalError } from "./TerminalError.ts"

export interface Options extends Address, Screen.Streams {
  readonly game: string
  readonly room?: string | undefined
  readonly options?: RoomOptions | undefined
  readonly name: string
  /** Whether to add a number to the name when someone in the room has it. */
  readonly renameIfTaken?: boolean | undefined
  /** Look on, without a seat. Needs a room. */
  readonly watch?: boolean | undefined
  /** The command line with which a friend joins the room. */
  readonly invitation?: string | undefined
}

const maxNamesakes = 20

const sit = Effect.fnUntraced(function* (
  options: Options,
  name: string,
  screen: Screen.Screen
): Effect.fn.Return<void, TerminalError, Scope.Scope> {
  const client = yield* nativeClient(options, { name })
  const { games, rooms } = yield* attempt(() => client.list())
  const game = games.find((game) => game.name === options.game.trim().toLowerCase())
  if (game === undefined) {
    const message = `This node has no game called ${options.game}: it serves ${listOf(games.map(({ name }) => name))}.`
    return yield* new TerminalError({ message })
  }
  const { room, watch, invitation } = options

  const session = yield* Effect.acquireRelease(
    Effect.sync(() => new Session(client, screen, { game, invitation, level: options.options?.["level"]?.toString() })),
    (session) => Effect.sync(() => session.stop())
  )
  const { bold, dim } = screen.style
  const banner = `${bold(printable(game.title))}${room === undefined ? "" : `, room ${printable(room)}`}  ${dim("? for the rules, Ctrl-C to leave")}`
  // The banner must precede the first events, which may share a packet with the reply.
  const stop = client.on("change", ({ status }) => {
    stop()
    if (status === "connected") screen.print(banner)
  })
  const enter = async (): Promise<void> => {
    await (watch && room !== undefined ? client.watch(game.name, room) : client.join(game.name, options))
    session.start()
  }
  const open = rooms.filter((summary) => summary.game === game.name).map((summary) => summary.room)
  const others = open.length === 0 ? "none is open" : `try ${open.slice(0, 5).join(", ")}`
  yield* Effect.catchIf(
    attempt(() => Promise.all([enter(), session.ended])),
    ({ code }) => code === "unknown-room",
    () => new TerminalError({ message: `${game.title} has no room called ${room}: ${others}.` })
  )
}, Effect.scoped)

/** Seats a person at a game, over the native protocol, until they leave. It needs none of the game's code. */
export const run = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<void, TerminalError, Scope.Scope> {
  const screen = yield* Screen.open(options)
  const as = (number: number): Effect.Effect<void, TerminalError> =>
    Effect.catchIf(
      sit(options, number === 1 ? options.name : `${options.name}-${number}`, screen),
      ({ code }) => code === "name-taken" && options.renameIfTaken === true && number < maxNamesakes,
      () => as(number + 1)
    )
  yield* Effect.raceFirst(as(1), screen.interrupted)
}, Effect.scoped)
