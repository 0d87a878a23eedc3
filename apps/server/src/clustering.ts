/** What a node of a cluster has in place of a lone node's parts. Nothing loads this file unless there is a cluster. */
import { Cluster, type ClusterOptions } from "@croupier/cluster"
import { Rooms, Settings } from "@croupier/engine"
import { ClusterRooms, Whereabouts } from "@croupier/engine-cluster"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describeRooms } from "./observing.ts"
import { RoomHost } from "./RoomHost.ts"
import { Topology } from "./web/Topology.ts"

const roomHost = Effect.gen(function* () {
  const [{ address }, whereabouts, rooms] = [yield* Cluster, yield* Whereabouts, yield* Rooms]
  return RoomHost.of({
    address,
    children: ClusterRooms.children,
    words: {
      nodes: {
        summary: "The cluster's nodes",
        run: () =>
          Effect.map(whereabouts.nodes, (nodes) =>
            nodes.map((node) => ({
              node: node.address,
              state: node.healthy ? "up" : "leaving",
              rooms: node.rooms,
              self: node.self
            }))
          )
      },
      rooms: {
        takes: "[FILTER]",
        summary: "The cluster's rooms, with their players and the node that runs each",
        run: Effect.fnUntraced(function* (filter) {
          const found = describeRooms(yield* Effect.timeout(rooms.list, "5 seconds"), filter)
          const nodes = yield* whereabouts.locate(found.map(({ room }) => Settings.addressOf(room)))
          return found.map((row) => ({ ...row, node: nodes.get(row.room) ?? "-" }))
        })
      }
    }
  })
})

const topology = Effect.gen(function* () {
  const [{ address }, whereabouts] = [yield* Cluster, yield* Whereabouts]
  return Topology.of({
    // Without the database, a node knows only of itself, and runs no room.
    nodes: Effect.orElseSucceed(whereabouts.nodes, () => [{ address, self: true, healthy: false, rooms: 0 }]),
    locate: (room) =>
      whereabouts.locate([room]).pipe(
        Effect.map((nodes) => nodes.get(Settings.keyOf(room))),
        Effect.orElseSucceed(() => undefined)
      )
  })
})

export const layer = (options: ClusterOptions) =>
  Layer.provideMerge(
    Layer.merge(Layer.effect(RoomHost, roomHost), Layer.effect(Topology, topology)),
    ClusterRooms.layer(options)
  )
