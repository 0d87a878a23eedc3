import { Cluster, ClusterError, Database, type Peer } from "@croupier/cluster"
import { Settings } from "@croupier/engine"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SqlClient } from "effect/sql/SqlClient"

export interface NodeLoad extends Peer {
  readonly rooms: number
}

const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const cluster = yield* Cluster
  const briefly = <A, E>(query: Effect.Effect<A, E>): Effect.Effect<A, ClusterError> =>
    Effect.mapError(
      Effect.timeout(query, "2 seconds"),
      (error) => new ClusterError({ message: `Cannot reach the cluster's database: ${Database.explain(error)}.` })
    )
  const counts = sql<{ node: string; rooms: number }>`
    SELECT node, count(*)::integer AS rooms FROM croupier_rooms WHERE summary IS NOT NULL GROUP BY node`
  return {
    nodes: Effect.zipWith(cluster.peers, briefly(counts), (peers, loads) =>
      peers.map((peer) => ({ ...peer, rooms: loads.find(({ node }) => node === peer.address)?.rooms ?? 0 }))
    ),
    locate: (rooms: ReadonlyArray<Settings.Address>) =>
      Effect.map(
        briefly(sql<{ key: string; node: string }>`
          SELECT key, node FROM croupier_rooms WHERE key = ANY (${rooms.map(Settings.keyOf)}::text[]) AND summary IS NOT NULL`),
        (rows) => new Map(rows.map(({ key, node }) => [key, node]))
      )
  }
})

/** The nodes, and which runs what. */
export class Whereabouts extends Context.Service<
  Whereabouts,
  {
    readonly nodes: Effect.Effect<ReadonlyArray<NodeLoad>, ClusterError>
    /** By key, the address of the node that last took each of these rooms. */
    locate(rooms: ReadonlyArray<Settings.Address>): Effect.Effect<ReadonlyMap<string, string>, ClusterError>
  }
>()("@croupier/engine-cluster/Whereabouts") {
  static readonly layer: Layer.Layer<Whereabouts, never, SqlClient | Cluster> = Layer.effect(Whereabouts, make)
}
