/** The past matches of a whole cluster. */
import { type ClusterError, Database } from "@croupier/cluster"
import {
  type EntryEvent,
  History,
  type HistoryReader,
  JournalError,
  type MatchEvent,
  MatchNotFound,
  type MatchQuery,
  type MatchSummary
} from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import type { Fragment } from "effect/sql/Statement"
import * as Stream from "effect/Stream"
import { storedName } from "./append.ts"
import { decodeLines } from "./lines.ts"
import { migrations } from "./tables.ts"

interface Row {
  readonly log: bigint
  readonly seq: number
  readonly id: string
  readonly game: string
  readonly room: string
  readonly players: string
  readonly started_at: number
  readonly end_seq: number | null
  readonly ending: string | null
}

const pageLength = 1000

const summaryOf = ({ id, game, room, players, started_at, ending }: Row): MatchSummary => ({
  id,
  game,
  room,
  players: JSON.parse(players),
  startedAt: started_at,
  ...(ending !== null && { end: JSON.parse(ending) })
})

const failed = (error: SqlError): JournalError =>
  new JournalError({ message: `Cannot read the cluster's history: ${Database.explain(error)}.` })

/** Reads on from the last row of each page, so that no query outlives a slow reader. */
const paged = <A>(
  page: (last: A | undefined) => Effect.Effect<ReadonlyArray<A>, SqlError>
): Stream.Stream<A, JournalError> =>
  Stream.paginate(undefined as A | undefined, (last) =>
    page(last).pipe(
      Effect.map((rows) => [rows, rows.length < pageLength ? Option.none() : Option.some(rows.at(-1))] as const),
      Effect.mapError(failed)
    )
  )

const make = (sql: SqlClient): HistoryReader => {
  const select = (where: ReadonlyArray<Fragment>, order: string, limit: number) => sql<Row>`
    SELECT m.log, m.seq, id, game, room, players, started_at, e.seq AS end_seq, ending FROM croupier_matches m
    LEFT JOIN LATERAL (SELECT * FROM croupier_endings WHERE log = m.log AND seq >= m.seq ORDER BY seq LIMIT 1) e ON true
    WHERE ${sql.and(where)} ORDER BY ${sql.literal(order)} LIMIT ${limit}`

  const position = ({ started_at, log, seq }: Pick<Row, "started_at" | "log" | "seq">): Fragment =>
    sql`(${started_at}::double precision, ${log}, ${seq})`

  const rows = Effect.fnUntraced(function* ({ game, player, since, until, last }: MatchQuery) {
    const where = [
      sql`started_at >= ${since ?? -Infinity} AND started_at < ${until ?? Infinity}`,
      ...(game === undefined ? [] : [sql`game = ${game.trim().toLowerCase()}`]),
      ...(player === undefined ? [] : [sql`folded_players @> ARRAY[${storedName(player)}::text]`])
    ]
    const [before] =
      last === undefined
        ? []
        : yield* Effect.mapError(
            sql<Row>`SELECT started_at, log, seq FROM croupier_matches WHERE ${sql.and(where)}
              ORDER BY started_at DESC, log DESC, seq DESC OFFSET ${last} LIMIT 1`,
            failed
          )
    const found = paged<Row>((after = before) =>
      select(
        after ? [...where, sql`(started_at, m.log, m.seq) > ${position(after)}`] : where,
        "started_at, m.log, m.seq",
        pageLength
      )
    )
    return last === undefined ? found : Stream.take(found, last)
  }, Stream.unwrap)

  const entriesOf = ({ log, seq, end_seq }: Row): Stream.Stream<EntryEvent, JournalError> =>
    paged<{ seq: number; entry: string }>(
      (after) => sql`
        SELECT seq, entry FROM croupier_entries
        WHERE log = ${log} AND seq > ${after?.seq ?? seq - 1} AND seq <= coalesce(
          ${end_seq}::integer, (SELECT min(seq) FROM croupier_endings WHERE log = ${log} AND seq >= ${seq}), 2147483647)
        ORDER BY seq LIMIT ${pageLength}`
    ).pipe(
      Stream.map((row) => {
        const entry = JSON.parse(row.entry) as { readonly at: number }
        return { kind: "entry", at: entry.at, seq: row.seq, entry }
      })
    )

  /** Entries keep their order, and the lines fall among them by time. */
  const eventsOf = Effect.fnUntraced(function* (row: Row) {
    const stored = yield* Effect.mapError(
      sql<{ records: string }>`SELECT records FROM croupier_lines WHERE match = ${row.id} ORDER BY id, part`,
      failed
    )
    const lines = stored.flatMap(({ records }) => decodeLines(records)).toSorted((a, b) => a.at - b.at)
    let next = 0
    const upTo = (at: number): Array<MatchEvent> => {
      const from = next
      while (next < lines.length && lines[next]!.at < at + (lines[next]!.kind === "in" ? 1 : 0)) next++
      return lines.slice(from, next)
    }
    return entriesOf(row).pipe(
      Stream.map((event) => [...upTo(event.at), event]),
      Stream.concat(Stream.sync(() => upTo(Infinity))),
      Stream.flattenIterable
    )
  }, Stream.unwrap)

  const beginning = (id: string): Effect.Effect<ReadonlyArray<Row>, JournalError> =>
    /^[\da-z-]+$/.test(id)
      ? Effect.mapError(select([sql`id >= ${id} AND id < ${`${id}~`}`], "id", 2), failed)
      : Effect.succeed([])

  return {
    matches: (query = {}) => Stream.map(rows(query), summaryOf),
    find: Effect.fnUntraced(function* (typed) {
      const id = typed.trim().toLowerCase()
      const [match, other] = yield* beginning(id)
      if (match && !other) return summaryOf(match)
      return yield* new MatchNotFound({ id, candidates: match && other ? [match.id, other.id] : [] })
    }),
    events: (match) =>
      Stream.unwrap(
        Effect.map(beginning(match.id), (found) => {
          const row = found.find(({ started_at }) => started_at === match.startedAt)
          return row ? eventsOf(row) : Stream.empty
        })
      ),
    everything: Stream.mapEffect(
      rows({}),
      (row) =>
        Effect.map(Stream.runCollect(entriesOf(row)), (events) => ({ match: summaryOf(row), events, last: true })),
      { concurrency: 4 }
    )
  }
}

export const layerOnClient: Layer.Layer<History, never, SqlClient> = Layer.effect(History, Effect.map(SqlClient, make))

/** Reads a cluster's database. It joins no cluster and changes nothing. */
export const layer = (database: Database.Url): Layer.Layer<History, ClusterError> =>
  layerOnClient.pipe(
    Layer.provide(Layer.effectDiscard(Database.check(migrations))),
    Layer.provide(Database.layer(database))
  )
