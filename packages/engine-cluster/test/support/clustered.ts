import { ClusterRooms } from "@croupier/engine-cluster"
import { PgClient } from "@effect/sql-pg/PgClient"
import { Clock, Effect, Layer } from "effect"
import { Halls } from "../../src/hall/Hall.ts"
import { hallCount } from "../../src/hall/Hosting.ts"
import { Lobbies } from "../../src/Lobby.ts"

/** Leases run on real time, whatever a test does with the clocks of its matches. */
const realTime = Layer.succeed(Clock.Clock, Clock.Clock.defaultValue())

/** So that a test which counts processes does not count these as they come. */
const servers = Effect.all([
  ...Array.from({ length: hallCount }, (_, hall) => Halls.named(`${hall}`).wake()),
  Lobbies.named("main").serve("[]")
])

/** A node has said all that it will once many turns pass with no query under way. One connection keeps the leases. */
const settle = async (run) => {
  const { poolStats } = await run(PgClient)
  for (let calm = 0; calm < 100; calm++) {
    await new Promise(setImmediate)
    const { used, acquiring, pending } = Effect.runSync(poolStats)
    if (used + acquiring + pending > 1) calm = 0
  }
}

/** Rooms in a cluster, for the engine's `startNode`. Each node asks for its database as it starts. */
export const clustered = (database) => {
  const layer = Layer.unwrap(Effect.promise(async () => ClusterRooms.layer({ database: await database(), port: 0 })))
  return {
    layer: Layer.provide(Layer.provideMerge(Layer.effectDiscard(servers), layer), realTime),
    children: ClusterRooms.children,
    settle
  }
}
