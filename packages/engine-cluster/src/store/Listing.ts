/** The rooms of the whole cluster. Each one's summary is committed with the entry that changed it. */
import { batching } from "@croupier/cluster"
import { Directory, type Messages } from "@croupier/engine"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import { SqlClient } from "effect/sql/SqlClient"
import { storedQueue } from "./append.ts"
import { Patience } from "./Patience.ts"

type Summaries = ReadonlyArray<Messages.Summary>

interface Row {
  readonly summary: string
  readonly spectators: number
}

const read = (rows: ReadonlyArray<Row>): Summaries =>
  rows.map(({ summary, spectators }) => ({ ...(JSON.parse(summary) as Messages.Summary), spectators }))

/** A longer list than `LIST` can show is good for a second, so that asking in a loop costs the database little. */
const longList = 200

const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const persist = yield* Patience
  const directory = yield* Directory
  const run = yield* FiberSet.makeRuntime()
  const recounted = new Set<string>()
  let recent: { readonly at: number; readonly rooms: Summaries } | undefined

  // Spectators make no entries, so their number is written on its own.
  const writeSpectators = yield* batching(Infinity, (asked: ReadonlyArray<void>) => {
    const counts = Array.from(recounted, (key) => ({ key, count: directory.get(key)?.spectators ?? 0 }))
    recounted.clear()
    const written = sql`
      UPDATE croupier_rooms r SET spectators = c.count
      FROM json_to_recordset(${JSON.stringify(counts)}::text::json) AS c (key text, count integer) WHERE r.key = c.key`
    return Effect.as(counts.length === 0 ? Effect.void : persist(written), asked)
  })
  directory.onSpectators = (key) => {
    if (recounted.size === 0) run(writeSpectators())
    recounted.add(key)
  }

  const everything = Effect.gen(function* () {
    const at = yield* Clock.currentTimeMillis
    if (recent && at - recent.at < 1000) return recent.rooms
    yield* writeSpectators()
    const rooms = read(
      yield* persist(sql<Row>`SELECT summary, spectators FROM croupier_rooms WHERE summary IS NOT NULL ORDER BY log`)
    )
    recent = rooms.length > longList ? { at, rooms } : undefined
    return rooms
  })
  const shared = yield* batching(Infinity, (asked: ReadonlyArray<void>) =>
    Effect.map(everything, (rooms) => asked.map(() => rooms))
  )

  return {
    all: shared(),
    some: (keys: ReadonlyArray<string>, queues: ReadonlyArray<string>) =>
      Effect.map(
        persist(sql<Row>`
          SELECT summary, spectators FROM croupier_rooms
          WHERE summary IS NOT NULL AND (key = ANY (${keys}::text[]) OR vacancy = ANY (${queues.map(storedQueue)}::text[]))
          ORDER BY vacant_since, log`),
        read
      )
  }
})

export class Listing extends Context.Service<
  Listing,
  {
    /** Oldest first. */
    readonly all: Effect.Effect<Summaries>
    /** The rooms with these keys, and those with a vacancy in these queues, in the order in which they began to wait. */
    some(keys: ReadonlyArray<string>, queues: ReadonlyArray<string>): Effect.Effect<Summaries>
  }
>()("@croupier/engine-cluster/Listing") {
  static readonly layer: Layer.Layer<Listing, never, SqlClient | Patience | Directory> = Layer.effect(Listing, make)
}
