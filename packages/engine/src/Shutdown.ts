/** Stopping a node without costing anyone a move or a seat. */
import type { Otp } from "@croupier/otp"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { Engine } from "./Engine.ts"
import { Directory } from "./lobby/Directory.ts"
import type { Summary } from "./messages.ts"
import { Rooms } from "./Rooms.ts"
import * as Table from "./Table.ts"

/** This node's rooms whose players have no tokens to come back with. */
const fragile: Effect.Effect<Array<Summary>, never, Directory> = Effect.map(Directory, (directory) =>
  [...directory.all()].filter(({ resumable }) => !resumable)
)

/** How many matches a stop would interrupt. */
export const atRisk: Effect.Effect<number, never, Rooms> = Effect.map(
  Rooms.use(({ attended }) => attended),
  (rooms) => [...rooms].filter(({ phase, resumable }) => phase === "playing" && !resumable).length
)

/** Starts no more matches, freezes those that can be resumed, and gives the others up to `grace` to finish. */
export const drain = Effect.fnUntraced(function* (
  grace: Duration.Input
): Effect.fn.Return<void, never, Engine | Rooms> {
  const engine = yield* Engine
  yield* (yield* Rooms).handOver
  if (engine.mode === "running") engine.mode = "draining"
  const finished = Effect.gen(function* () {
    while ((yield* atRisk) > 0) yield* Effect.sleep("50 millis")
  })
  yield* Effect.timeoutOption(finished, grace)
})

/** Freezes every match and clock, and closes the rooms that cannot be resumed. Run it before the tree stops. */
export const freeze: Effect.Effect<void, never, Engine | Directory | Rooms | Otp.Otp> = Effect.gen(function* () {
  const engine = yield* Engine
  const rooms = yield* Rooms
  yield* rooms.handOver
  engine.mode = "stopped"
  const closed = Effect.forEach(
    yield* fragile,
    ({ game, room }) => Table.close(engine.games.get(game)!, room, "the node was stopped"),
    { concurrency: 256, discard: true }
  )
  const flushed = Effect.callback<void>((resume) => engine.journal.afterFlush(() => resume(Effect.void)))
  // A journal that is holding everything back would answer neither; the next start closes what is left.
  if (!engine.journal.holding)
    yield* Effect.andThen(closed, flushed).pipe(Effect.timeoutOption("5 seconds"), Effect.interruptible)
  yield* rooms.withdraw
})
