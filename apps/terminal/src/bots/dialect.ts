import type { Dialect } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import type { Wire } from "../connections.ts"
import { TerminalError } from "../TerminalError.ts"
import { chooseMove, type Player } from "./Player.ts"

/** Plays on one connection to a server of an assignment's protocol, and gives the number of matches played. */
export const playDialect = Effect.fnUntraced(function* (
  player: Player,
  wire: Wire,
  { client, options }: Dialect.Dialect
): Effect.fn.Return<number, TerminalError> {
  const tracker = client.track()
  // Where a match is a set number of rounds, no line marks its end, so the prompts are counted.
  const rounds = Number(options["rounds"] ?? Infinity) * player.matches
  let prompts = 0
  let loggingIn = false
  let pending: string | undefined
  let refused: Array<string> = []

  const send = (line: string): void => {
    tracker.wrote(line)
    wire.send(line)
  }
  const move = Effect.map(
    Effect.suspend(() => chooseMove(player, tracker.sight(), refused)),
    (choice) => {
      pending = choice
      if (choice !== undefined) send(client.move(choice))
    }
  )

  for (let line = yield* wire.next; line !== undefined; line = yield* wire.next) {
    const { kind, meaning } = tracker.read(line)
    if (kind === "over") return yield* Effect.as(player.report(meaning), 1)
    if (kind === "login" && client.login !== undefined) {
      loggingIn = true
      send(client.login(player.name))
    } else if (kind === "refused" && loggingIn) {
      return yield* new TerminalError({
        message: `The server refused the login ${player.name}: choose another with --name.`
      })
    } else if (kind === "refused" && pending !== undefined) {
      refused.push(pending)
      yield* move
    } else if (kind === "prompt") {
      if (prompts++ === rounds) return yield* Effect.as(player.report(`Played ${rounds} rounds.`), player.matches)
      loggingIn = false
      // A prompt that is repeated after an ERROR has been answered already.
      if (pending !== undefined && refused.length > 0) continue
      refused = []
      if (player.pace > 0) yield* Effect.sleep(player.pace)
      yield* move
    } else if (kind !== "unknown") [loggingIn, pending] = [false, undefined]
  }
  return yield* new TerminalError({ message: `The server hung up on ${player.name} before the game ended.` })
})
