/** The MatchStore on PostgreSQL. */
import { Cluster } from "@croupier/cluster"
import { Engine, MatchStore, type Store, type StoreRecord, summaryOf } from "@croupier/engine"
import type { LogContents } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SqlClient } from "effect/sql/SqlClient"
import { batching } from "../batching.ts"
import { hallOf, Hosting } from "../hall/Hosting.ts"
import { type Append, append } from "./append.ts"
import { Patience } from "./Patience.ts"

const mostAppendsAtOnce = 1000

const isPlainMove = ({ entry, ends }: StoreRecord): boolean => ends === undefined && entry.startsWith('{"t":"move"')

const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const persist = yield* Patience
  const hosting = yield* Hosting
  const engine = yield* Engine
  const { address } = yield* Cluster
  const commit = yield* batching(mostAppendsAtOnce, (batch: ReadonlyArray<Append>) => persist(append(sql, batch)))

  const load = (key: string): Effect.Effect<LogContents | undefined> =>
    persist(sql<{ snapshot: string | null; from: number; entries: Array<string> }>`
      SELECT snapshot, snapshot_from AS from,
        ARRAY(SELECT entry FROM croupier_entries e WHERE e.log = r.log AND seq >= snapshot_from ORDER BY seq) AS entries
      FROM croupier_rooms r WHERE key = ${key}`).pipe(
      Effect.map(([row]) => row && { ...row, snapshot: row.snapshot ?? undefined })
    )

  /** A GameServer whose hall has left this node must not take the room back from its new owner. It ends instead. */
  const asHost = <A, E>(key: string, statement: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.suspend(() => (hosting.hosts(key) ? statement : Effect.interrupt))

  const store: Store = {
    live: Effect.suspend(() => {
      if (hosting.halls.size === 0) return Effect.succeed([])
      const rows = sql<{ key: string }>`
        SELECT key FROM croupier_rooms WHERE hall = ANY (${[...hosting.halls.keys()]}::integer[]) AND released_at IS NULL`
      return Effect.map(persist(rows), (found) => found.map(({ key }) => key))
    }),

    create: (key) =>
      persist(
        asHost(
          key,
          sql<{ epoch: number }>`
            INSERT INTO croupier_rooms (key, hall, node, epoch)
            VALUES (${key}, ${hallOf(key)}, ${address}, nextval('croupier_epochs'))
            ON CONFLICT DO NOTHING RETURNING epoch::double precision`
        )
      ).pipe(
        Effect.map(([row]) => {
          if (row) hosting.adopt(key)
          return row?.epoch
        })
      ),

    claim: Effect.fnUntraced(function* (key) {
      const [row] = yield* persist(
        asHost(
          key,
          sql<{ epoch: number }>`
            UPDATE croupier_rooms SET epoch = nextval('croupier_epochs'), node = ${address}, spectators = 0
            WHERE key = ${key} RETURNING epoch::double precision`
        )
      )
      // A statement of its own, to see what the last owner committed while the claim was waiting for the row.
      const log = row && (yield* load(key))
      return log && { ...log, epoch: row.epoch, orphaned: false, inherited: hosting.adopt(key) }
    }),

    load,

    append: (key, epoch, records, after) => {
      const summary = records.every(isPlainMove) ? undefined : after.closed ? null : summaryOf(after, 0)
      return commit({ key, epoch, records, summary })
    },

    // A closed room's last lines may be lost on their way to another node. So its log stays for one more owner, who
    // tells them again to those who ask; a second release, or the sweep, frees the key.
    release: (key, epoch, end) => {
      const ending = end === undefined ? null : JSON.stringify({ ...end, at: engine.now() })
      const released = sql`
        WITH ended AS (
          DELETE FROM croupier_rooms
          WHERE key = ${key} AND epoch = ${epoch} AND (released_at IS NOT NULL OR ${end !== undefined}) RETURNING log
        ), kept AS (
          UPDATE croupier_rooms SET released_at = now(), summary = NULL, vacancy = NULL
          WHERE key = ${key} AND epoch = ${epoch} AND released_at IS NULL AND ${end === undefined}
        )
        INSERT INTO croupier_endings
        SELECT log, (SELECT coalesce(max(seq), 0) FROM croupier_entries e WHERE e.log = ended.log), ${ending}::text
        FROM ended WHERE ${end !== undefined} ON CONFLICT DO NOTHING`
      return Effect.map(persist(released), () => hosting.forget(key))
    }
  }

  const sweep = sql`DELETE FROM croupier_rooms WHERE released_at < now() - interval '1 minute'`
  yield* sweep.pipe(Effect.ignore, Effect.delay("30 seconds"), Effect.forever, Effect.forkScoped)
  return store
})

export const layer: Layer.Layer<MatchStore, never, SqlClient | Patience | Hosting | Engine | Cluster> = Layer.effect(
  MatchStore,
  make
)
