import type { Game } from "@croupier/game-kit"
import { Client, type ConnectOptions } from "./Client.ts"

/**
 * Connects to a node at `ws://HOST:4000/ws`, at `/ws` from one of its own pages, or at `tcp://HOST:6503` from Node.
 * Name the game's type to have views and events typed; its code is not loaded.
 *
 * ```ts
 * const client = await connect<typeof TicTacToe>("tcp://127.0.0.1:6503", { name: "Ada" })
 * await client.join("tic-tac-toe", { options: { bots: true } })
 * for await (const { view } of client.turns()) await client.move(view.board.indexOf(null))
 * ```
 */
export const connect = <G extends Game.Any = Game.Any>(
  address: string,
  options: ConnectOptions = {}
): Promise<Client<Game.ViewOf<G>, Game.EventOf<G>>> => Client.open(address, options)
