/** The MatchStore on PostgreSQL. */
import { batching, Cluster } from "@croupier/cluster"
import { Engine, MatchStore, type Store, type StoreRecord, summaryOf } from "@croupier/engine"
import type { LogContents } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { hallOf, Hosting } from "../hall/Hosting.ts"
import { type Append, append } from "./append.ts"
import { Patience } from "./Patience.ts"

interface Taken {
  readonly key: string
  readonly epoch: number
}

const mostAtOnce = 1000

const isPlainMove = ({ entry, ends }: StoreRecord): boolean => ends === undefined && entry.startsWith('{"t":"move"')

const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const persist = yield* Patience
  const hosting = yield* Hosting
  const engine = yield* Engine
  const { address } = yield* Cluster
  const commit = yield* batching(mostAtOnce, (batch: ReadonlyArray<Append>) => persist(append(sql, batch)))

  /** One statement for many rooms, which gives a row for each that it finds. */
  const byKey = <Row extends { readonly key: string }>(
    statement: (keys: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Row>, SqlError>
  ) =>
    batching(mostAtOnce, (keys: ReadonlyArray<string>) =>
      Effect.map(persist(Effect.suspend(() => statement([...new Set(keys)].toSorted()))), (rows) => {
        const found = new Map(rows.map((row) => [row.key, row]))
        return keys.map((key) => found.get(key))
      })
    )

  /** A GameServer whose hall has left this node must not take the room back from its new owner. It ends instead. */
  const takeBy = (statement: (keys: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Taken>, SqlError>) =>
    Effect.map(
      byKey<Taken | { readonly key: string; readonly epoch: null }>((keys) => {
        const elsewhere = new Set(keys.filter((key) => !hosting.hosts(key)))
        const refused = Array.from(elsewhere, (key) => ({ key, epoch: null }))
        return Effect.map(statement(keys.filter((key) => !elsewhere.has(key))), (rows) => [...rows, ...refused])
      }),
      (take) =>
        (key: string): Effect.Effect<number | undefined> =>
          Effect.flatMap(take(key), (row) => (row?.epoch === null ? Effect.interrupt : Effect.succeed(row?.epoch)))
    )

  const insert = yield* takeBy(
    (keys) => sql<Taken>`
      INSERT INTO croupier_rooms (key, hall, node, epoch)
      SELECT key, hall, ${address}, nextval('croupier_epochs')
      FROM unnest(${keys}::text[], ${keys.map(hallOf)}::integer[]) AS asked (key, hall)
      ON CONFLICT DO NOTHING RETURNING key, epoch::double precision`
  )
  const seize = yield* takeBy(
    (keys) => sql<Taken>`
      UPDATE croupier_rooms SET epoch = nextval('croupier_epochs'), node = ${address}, spectators = 0
      WHERE key = ANY (ARRAY(SELECT key FROM croupier_rooms WHERE key = ANY (${keys}::text[]) ORDER BY key FOR NO KEY UPDATE))
      RETURNING key, epoch::double precision`
  )
  const read = yield* byKey(
    (keys) => sql<{ key: string; snapshot: string | null; from: number; entries: Array<string> }>`
      SELECT key, snapshot, snapshot_from AS from,
        ARRAY(SELECT entry FROM croupier_entries e WHERE e.log = r.log AND seq >= snapshot_from ORDER BY seq) AS entries
      FROM croupier_rooms r WHERE key = ANY (${keys}::text[])`
  )
  const load = (key: string): Effect.Effect<LogContents | undefined> =>
    Effect.map(read(key), (row) => row && { snapshot: row.snapshot ?? undefined, from: row.from, entries: row.entries })

  const store: Store = {
    live: Effect.suspend(() => {
      if (hosting.halls.size === 0) return Effect.succeed([])
      const rows = sql<{ key: string }>`
        SELECT key FROM croupier_rooms WHERE hall = ANY (${[...hosting.halls.keys()]}::integer[]) AND released_at IS NULL`
      return Effect.map(persist(rows), (found) => found.map(({ key }) => key))
    }),

    create: (key) => Effect.tap(insert(key), (epoch) => Effect.sync(() => epoch && hosting.adopt(key))),

    claim: Effect.fnUntraced(function* (key) {
      const epoch = yield* seize(key)
      if (epoch === undefined) return undefined
      // A statement of its own, to see what the last owner committed while the claim was waiting for the row.
      const log = yield* load(key)
      return log && { ...log, epoch, orphaned: false, inherited: hosting.adopt(key) }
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
