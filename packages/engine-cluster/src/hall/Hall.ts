/**
 * The cluster's way in to a share of the rooms. Gateways send it batches and poll it for news: calls, unlike
 * effect/cluster's streams, can be counted, so a repeat is passed over and a gap ends the session.
 */
import { ClusterServer } from "@croupier/cluster"
import { Directory, Engine, LocalRooms, Settings } from "@croupier/engine"
import { GenServer, type Pid, type Signal } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import { SqlClient } from "effect/sql/SqlClient"
import { Patience } from "../store/Patience.ts"
import { hallOf, Hosting, type Tenure, type Tick } from "./Hosting.ts"
import type { Outgoing } from "./protocol.ts"
import { type Flush, Switchboard } from "./Switchboard.ts"

/** Starts the hall's rooms, since some may have no player left to ask for them. */
const revive = Effect.fnUntraced(function* (hall: number) {
  const sql = yield* SqlClient
  const { games } = yield* Engine
  const rows = yield* (yield* Patience)(
    sql<{ key: string }>`SELECT key FROM croupier_rooms WHERE hall = ${hall} AND released_at IS NULL`
  )
  for (const { key } of rows) {
    const address = Settings.addressOf(key)
    if (games.has(address.game)) yield* Effect.ignore(LocalRooms.findOrStart(address))
  }
})

const Hall = GenServer.make("Hall", {
  *init(name: string, self: Pid<Tick | Flush>) {
    const hall = Number(name)
    const [hosting, directory, { games }] = [yield* Hosting, yield* Directory, yield* Engine]
    const board = new Switchboard(self, yield* LocalRooms.make, (game) => games.has(game))
    const tenure: Tenure = { pid: self, rooms: hosting.halls.get(hall)?.rooms ?? new Set() }
    hosting.halls.set(hall, tenure)
    const leave = Effect.suspend(() => {
      for (const id of board.sessions.keys()) board.close(id)
      // After a crash, the next Hall may have the rooms already.
      if (hosting.halls.get(hall) !== tenure) return Effect.void
      hosting.halls.delete(hall)
      return Effect.map(
        LocalRooms.stop((key) => hallOf(key) === hall),
        () => tenure.rooms.forEach((key) => directory.announce(key, undefined))
      )
    })
    // A process that has ended can make no calls.
    yield* Effect.addFinalizer(() => Fiber.join(hosting.run(leave)))
    yield* Effect.forkScoped(revive(hall))
    return board
  },
  calls: {
    open: (board) => GenServer.reply(board.open(), board),
    close: (board, id: string) => GenServer.reply(board.close(id), board),
    /** False if the session is lost. */
    *send(board, id: string, batch: number, json: string) {
      const session = board.sessions.get(id)
      if (session?.batches === batch) {
        session.batches++
        for (const outgoing of JSON.parse(json) as Array<Outgoing>) yield* board.take(session, outgoing) ?? Effect.void
      }
      return GenServer.reply(session?.batches === batch + 1, board)
    },
    /** The news as JSON, or `null` if the session is lost. */
    poll: (board, id: string, poll: number) =>
      GenServer.defer((from: GenServer.From<string | null>) => {
        const session = board.sessions.get(id)
        if (session?.polls === poll) {
          session.wait(from)
          board.heardFrom(session, poll)
        } else GenServer.replyToUnsafe(from, null)
        return GenServer.next(board)
      })
  },
  casts: { wake: (board) => GenServer.next(board) },
  info: (board, message: Tick | Flush | Signal) => {
    if (message._tag === "Tick") board.tick()
    else if (message._tag === "Flush") message.session.answer()
    return GenServer.next(board)
  },
  redact: (board) => ({ sessions: board.sessions.size, links: board.links })
})

export const Halls = ClusterServer.make(Hall, {
  calls: {
    open: { reply: Schema.String, idempotent: true },
    close: { args: [Schema.String], idempotent: true },
    send: { args: [Schema.String, Schema.Int, Schema.String], reply: Schema.Boolean, idempotent: true },
    poll: { args: [Schema.String, Schema.Int], reply: Schema.NullOr(Schema.String), idempotent: true }
  },
  casts: { wake: { idempotent: true } }
})
