import { ClusterRooms } from "@croupier/engine-cluster"
import { PgClient } from "@effect/sql-pg/PgClient"
import { Clock, Effect, Layer } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { behavesAsAnEngine } from "../../engine/test/behaviour/index.ts"
import { startNode } from "../../engine/test/node.ts"
import { Halls } from "../src/hall/Hall.ts"
import { hallCount } from "../src/hall/Hosting.ts"
import { Lobbies } from "../src/Lobby.ts"

let postgres
beforeAll(async () => void (postgres = await Postgres.start()))
afterAll(() => postgres.remove())

/** Leases run on real time, whatever a test does with the clocks of its matches. */
const realTime = Layer.succeed(Clock.Clock, Clock.Clock.defaultValue())

/** So that a test which counts processes does not count these as they come. */
const servers = Effect.all([
  ...Array.from({ length: hallCount }, (_, hall) => Halls.named(`${hall}`).wake()),
  Lobbies.named("main").serve("[]")
])

const layer = Layer.unwrap(
  Effect.promise(async () => ClusterRooms.layer({ database: await postgres.database(), port: 0 }))
)

/** A node has said all that it will once many turns pass with no query under way. One connection keeps the leases. */
const settle = async (run) => {
  const { poolStats } = await run(PgClient)
  for (let calm = 0; calm < 100; calm++) {
    await new Promise(setImmediate)
    const { used, acquiring, pending } = Effect.runSync(poolStats)
    if (used + acquiring + pending > 1) calm = 0
  }
}

const clustered = {
  layer: Layer.provide(Layer.provideMerge(Layer.effectDiscard(servers), layer), realTime),
  children: ClusterRooms.children,
  settle
}

behavesAsAnEngine(clustered)

it.each(["Hall", "relay:", "hosted:"])(
  "carries a match on, with no line repeated, when every %s is killed",
  async (label) => {
    const node = await startNode(clustered, { live: true, clock: 60_000 })
    const [one, two] = await node.rpsls()
    one.send("2")
    expect(node.kill(label)).toBeGreaterThan(0)
    two.send("1")
    expect(await one.take(2)).toEqual(["Haz ganado.", expect.stringMatching(/^Ingrese/)])
    expect(await two.take(2)).toEqual(["Perdiste", expect.stringMatching(/^Ingrese/)])
  }
)
