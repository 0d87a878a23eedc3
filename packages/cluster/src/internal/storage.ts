/** All that touches effect/cluster's own tables. */
import { PersistenceError } from "effect/cluster/ClusterError"
import type { RunnerStorage } from "effect/cluster/RunnerStorage"
import type { ShardId } from "effect/cluster/ShardId"
import * as SqlRunnerStorage from "effect/cluster/SqlRunnerStorage"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { SqlClient } from "effect/sql/SqlClient"
import { batching } from "../batching.ts"
import { ClusterError } from "../ClusterError.ts"
import { type Address, format } from "./address.ts"

const stored = ({ host, port }: Address): string => `${host}:${port}`

/** Well within the second that effect/cluster allows for it. */
const acquiringMillis = 400

/**
 * effect/cluster's storage, but giving locks up many at a time. It would commit each alone, on the connection that
 * carries the heartbeat: with a hundred to hand over, a busy disk could cost the node its lease.
 */
export const makeStorage = Effect.fnUntraced(function* (self: Address) {
  const sql = yield* SqlClient
  const storage = yield* SqlRunnerStorage.make({})
  const release = yield* batching(Infinity, (shards: ReadonlyArray<ShardId>) =>
    sql`
      DELETE FROM cluster_locks WHERE shard_id IN (
        SELECT shard_id FROM cluster_locks WHERE address = ${stored(self)} AND shard_id = ANY (${shards.map(String)}::text[])
        ORDER BY shard_id COLLATE "C" FOR UPDATE)`.pipe(
      Effect.timeout("1 second"),
      PersistenceError.refail,
      Effect.as(shards.map(() => undefined))
    )
  )
  // The last owner's locks fall free a moment after its shards are reassigned, and a miss would cost a whole second.
  const acquire: typeof storage.acquire = (address, shards) =>
    Effect.suspend(() => {
      const wanted = [...shards]
      const until = performance.now() + acquiringMillis
      return Effect.repeat(storage.acquire(address, wanted), {
        schedule: Schedule.passthrough(Schedule.spaced("80 millis")),
        until: (held) => held.length === wanted.length || performance.now() > until
      })
    })
  return { ...storage, acquire, release: (_, shard) => release(shard) } satisfies RunnerStorage["Service"]
})

export const holdsLocks = Effect.fnUntraced(function* (address: Address) {
  const sql = yield* SqlClient
  return (yield* sql`SELECT 1 FROM cluster_locks WHERE address = ${stored(address)} LIMIT 1`).length > 0
})

/** Two nodes with one address would both take its shards. A dead node's record stays a while, but its heart has stopped. */
export const ensureUnused = Effect.fnUntraced(function* (address: Address) {
  const sql = yield* SqlClient
  const heartbeat = Effect.map(
    sql<{ at: string }>`
      SELECT last_heartbeat::text AS at FROM cluster_runners
      WHERE address = ${stored(address)} AND last_heartbeat > now() - interval '3 seconds'`,
    ([row]) => row?.at
  )
  const first = yield* heartbeat
  if (first === undefined) return
  const second = yield* Effect.delay(heartbeat, "1500 millis")
  if (second === undefined || second === first) return
  return yield* new ClusterError({
    message: `Another node of the cluster has the address ${format(address)}: give each node an address of its own.`
  })
})
