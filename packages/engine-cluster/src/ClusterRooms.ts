/**
 * Rooms across machines. A move's way, with the two nodes perhaps one and the same:
 *
 *     Player → gateway ═ effect/cluster ═ Hall → GameServer → PostgreSQL
 *     Player ← gateway ═════════════════ Hall ← Relay ←┘
 */
import { Cluster, type ClusterError, type ClusterOptions } from "@croupier/cluster"
import { Directory, Engine, LocalRooms, type MatchStore, Rooms } from "@croupier/engine"
import type { History, Journal } from "@croupier/journal"
import { type Otp, Process, type StartError } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as FiberMap from "effect/FiberMap"
import * as Layer from "effect/Layer"
import type { SqlClient } from "effect/sql/SqlClient"
import * as Gateway from "./hall/Gateway.ts"
import { Halls } from "./hall/Hall.ts"
import { hallCount, Hosting } from "./hall/Hosting.ts"
import { tickMillis } from "./hall/protocol.ts"
import { Lobbies, makeUsher } from "./Lobby.ts"
import * as lines from "./store/lines.ts"
import { Listing } from "./store/Listing.ts"
import { Patience } from "./store/Patience.ts"
import * as PgHistory from "./store/PgHistory.ts"
import * as PgStore from "./store/PgStore.ts"
import * as tables from "./store/tables.ts"
import { Whereabouts } from "./Whereabouts.ts"

/** Keeps time for this node's halls, and starts those that have fallen to it before anyone asks for them. */
const tend = Effect.gen(function* () {
  const [cluster, { halls }, engine] = [yield* Cluster, yield* Hosting, yield* Engine]
  const waking = yield* FiberMap.make<number>()
  while (true) {
    yield* Effect.sleep(tickMillis)
    for (let hall = 0; hall < hallCount; hall++) {
      const tenure = halls.get(hall)
      if (tenure) Process.sendUnsafe(tenure.pid, { _tag: "Tick" })
      else if (engine.mode === "running" && cluster.owns(String(hall))) {
        yield* FiberMap.run(waking, hall, Halls.named(String(hall)).wake(), { onlyIfMissing: true })
      }
    }
  }
})

const make = Effect.gen(function* () {
  const [cluster, listing, scope] = [yield* Cluster, yield* Listing, yield* Effect.scope]
  const gateway = yield* Gateway.make
  const usher = yield* makeUsher
  yield* Effect.forkScoped(Effect.scoped(tend))
  return Rooms.of({
    connect: gateway.connect,
    apply: usher.apply,
    settle: (member) => Effect.asVoid(Effect.forkIn(usher.settle(member), scope, { startImmediately: true })),
    list: listing.all,
    // With no database, no match can finish, so none is worth waiting for.
    attended: Effect.suspend(() => listing.some(gateway.keys(), [])).pipe(
      Effect.timeoutOrElse({ duration: "2 seconds", orElse: () => Effect.succeed([]) })
    ),
    handOver: cluster.retire,
    withdraw: gateway.withdraw
  })
})

/** The processes that `layer` talks to, for a supervisor's children. */
export const children: ReadonlyArray<typeof LocalRooms.games> = [LocalRooms.games]

export const layer = (
  options: ClusterOptions
): Layer.Layer<
  Rooms | MatchStore | Directory | History | Whereabouts | Cluster | SqlClient,
  ClusterError | StartError,
  Journal | Engine | Otp.Otp
> =>
  Layer.effect(Rooms, make).pipe(
    Layer.provide([Halls.layer, Lobbies.layer]),
    Layer.provideMerge([PgStore.layer, Listing.layer, lines.layer, PgHistory.layerOnClient, Whereabouts.layer]),
    Layer.provideMerge([Patience.layer, Hosting.layer, Directory.layer]),
    Layer.provide(Layer.effectDiscard(tables.prepare)),
    Layer.provideMerge(Cluster.layer(options))
  )
