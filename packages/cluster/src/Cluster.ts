/** A node of a cluster. Membership and sharding are effect/cluster's; this sets them up to fail over in seconds. */
import type { PgClient } from "@effect/sql-pg/PgClient"
import * as EntityId from "effect/cluster/EntityId"
import * as MessageStorage from "effect/cluster/MessageStorage"
import { RunnerHealth } from "effect/cluster/RunnerHealth"
import * as RunnerServer from "effect/cluster/RunnerServer"
import { RunnerStorage } from "effect/cluster/RunnerStorage"
import { Sharding } from "effect/cluster/Sharding"
import * as ShardingConfig from "effect/cluster/ShardingConfig"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as RpcSerialization from "effect/rpc/RpcSerialization"
import * as RpcServer from "effect/rpc/RpcServer"
import { SocketServer } from "effect/socket/SocketServer"
import type { SqlClient } from "effect/sql/SqlClient"
import { ClusterError } from "./ClusterError.ts"
import * as Database from "./Database.ts"
import * as Address from "./internal/address.ts"
import { leaseMillis, Leases } from "./internal/Leases.ts"
import { ensureUnused, holdsLocks, makeStorage } from "./internal/storage.ts"
import * as Transport from "./internal/transport.ts"

export interface ClusterOptions {
  /** `postgres://USER:PASSWORD@HOST:PORT/NAME`. The nodes that share a database are a cluster. */
  readonly database: Database.Url
  /** The port for other nodes; 0 takes any free one. */
  readonly port: number
  /** Where to listen. By default, the host of `address`. */
  readonly host?: string | undefined
  /** What other nodes dial, as `HOST` or `HOST:PORT`. By default `host`, or else 127.0.0.1. */
  readonly address?: string | undefined
}

export interface Peer {
  readonly address: string
  readonly self: boolean
  /** False once it is retiring. */
  readonly healthy: boolean
}

export interface Node {
  /** What other nodes dial. */
  readonly address: string
  /** The nodes that are alive, this one included. */
  readonly peers: Effect.Effect<ReadonlyArray<Peer>, ClusterError>
  /** Whether a name is this node's to host, and cannot have passed to another yet. */
  owns(name: string): boolean
  /** Hands this node's servers to the others, if there are any. It can still call them. Use it ahead of a stop. */
  readonly retire: Effect.Effect<void>
}

const tuning = {
  shardLockExpiration: leaseMillis,
  shardLockRefreshInterval: "1 second",
  // Advisory locks go with their session, and so every server would end with any restart of the database.
  shardLockDisableAdvisory: true,
  refreshAssignmentsInterval: "250 millis",
  entityTerminationTimeout: "1 second",
  // Also the pause before shards are asked for again after an error.
  entityMessagePollInterval: "500 millis",
  maxResidentEntities: "unbounded"
} as const

const migrations: Database.Migrations = {
  table: "croupier_cluster_migrations",
  versions: [
    ["CREATE TABLE croupier_secret (sole boolean PRIMARY KEY DEFAULT true CHECK (sole), secret bytea NOT NULL)"]
  ]
}

const failed = (error: unknown): ClusterError =>
  error instanceof ClusterError
    ? error
    : new ClusterError({ message: `Cannot reach the cluster's database: ${Database.explain(error)}.` })

const join = Effect.fnUntraced(function* (options: ClusterOptions) {
  const dialled = yield* Address.parse(options.address ?? options.host ?? "127.0.0.1")
  yield* Database.migrate(migrations)
  const secret = yield* Transport.sharedSecret
  const server = yield* Transport.listen(secret, options.host ?? dialled.host, options.port)
  const self = Address.make(dialled.host, dialled.port ?? (server.address as { readonly port: number }).port)
  const address = Address.format(self)
  const config = { ...ShardingConfig.defaults, ...tuning, runnerAddress: Option.some(self) }
  const leases = new Leases()
  const storage = leases.watch(yield* Effect.provideService(makeStorage(self), ShardingConfig.ShardingConfig, config))
  yield* ensureUnused(self)
  const stranger = (yield* storage.getRunners).find(
    ([runner]) => Address.isLoopback(runner.address.host) !== Address.isLoopback(self.host)
  )
  if (stranger) {
    return yield* new ClusterError({
      message: `This node is at ${address} and another is at ${Address.format(stranger[0].address)}: nodes on several machines each need an address that the others can dial.`
    })
  }

  const peers = Effect.map(storage.getRunners, (runners) =>
    runners
      .map(([runner, healthy]) => ({ address: Address.format(runner.address), healthy }))
      .map((peer): Peer => ({ ...peer, self: peer.address === address }))
      .toSorted((a, b) => a.address.localeCompare(b.address))
  )
  // A node is alive for as long as its heartbeat is. Only `retire` marks one unhealthy, and nothing may undo that.
  const health = RunnerHealth.of({
    isAlive: (runner) =>
      peers.pipe(
        Effect.map((all) => all.find((peer) => peer.address === Address.format(runner))?.healthy ?? true),
        Effect.orDie
      )
  })
  const running = yield* Layer.build(
    RunnerServer.layerWithClients.pipe(
      Layer.provide([RpcServer.layerProtocolSocketServer, Transport.layerDialling(secret)]),
      Layer.provide([
        RpcSerialization.layerNdjson,
        MessageStorage.layerNoop,
        Layer.succeed(SocketServer, server),
        Layer.succeed(RunnerStorage, storage),
        Layer.succeed(RunnerHealth, health),
        Layer.succeed(ShardingConfig.ShardingConfig, config)
      ]),
      Layer.fresh
    )
  )
  const sharding = Context.get(running, Sharding)

  const hasHeirs = Effect.map(peers, (all) => all.some((peer) => peer.healthy && !peer.self))
  const retire = Effect.gen(function* () {
    if (!(yield* hasHeirs)) return
    yield* storage.setRunnerHealth(self, false)
    while ((yield* holdsLocks(self)) && (yield* hasHeirs)) yield* Effect.sleep("100 millis")
  })
  const node: Node = {
    address,
    peers: peers.pipe(Effect.timeout("2 seconds"), Effect.mapError(failed)),
    owns: (name) => leases.holds(sharding.getShardId(EntityId.make(name), "default")),
    retire: retire.pipe(
      Effect.timeout("5 seconds"),
      Effect.ignore,
      Effect.interruptible,
      Effect.provideContext(yield* Effect.context<SqlClient>())
    )
  }
  return Context.make(Cluster, node).pipe(Context.add(Sharding, sharding))
}, Effect.mapError(failed))

export class Cluster extends Context.Service<Cluster, Node>()("@croupier/cluster/Cluster") {
  /** Joins the cluster, and leaves it when the scope closes. The database's client comes with it, for your own tables. */
  static readonly layer = (
    options: ClusterOptions
  ): Layer.Layer<Cluster | Sharding | SqlClient | PgClient, ClusterError> =>
    Layer.provideMerge(Layer.effectContext(join(options)), Database.layer(options.database))
}
