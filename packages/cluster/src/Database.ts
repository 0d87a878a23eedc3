/** The cluster's PostgreSQL database: connecting without ever showing the password, and versioned tables. */
import * as PgClient from "@effect/sql-pg/PgClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Migrator from "effect/sql/Migrator"
import { SqlClient } from "effect/sql/SqlClient"
import { ClusterError } from "./ClusterError.ts"

export type Url = string | Redacted.Redacted<string>

/** What a failure comes down to: the driver wraps the server's own words, or the system's, in several layers. */
export const explain = (error: unknown): string => {
  const inner = Predicate.hasProperty(error, "cause") ? error.cause : undefined
  if (Predicate.hasProperty(inner, "message") && inner.message) return explain(inner)
  return Predicate.hasProperty(error, "message") ? String(error.message) : String(error)
}

const malformed = new ClusterError({
  message:
    "The database's URL must read postgres://USER:PASSWORD@HOST:PORT/NAME, with any / ? # or % in the password, and any @ after the host, percent-encoded."
})

/** An unescaped password can spill into the host, the port or the name, and errors would quote those. */
const isWellFormed = (text: string): boolean => {
  if (!URL.canParse(text)) return false
  const { protocol, pathname, search, hash } = new URL(text)
  const spilt = (pathname + search + hash).includes("@")
  return /^postgres(ql)?:$/.test(protocol) && !spilt
}

/** A pool of connections. It fails at once if the database does not answer. */
export const layer = (url: Url): Layer.Layer<PgClient.PgClient | SqlClient, ClusterError> =>
  Layer.unwrap(
    Effect.suspend(() => {
      const text = (typeof url === "string" ? url : Redacted.value(url)).trim()
      if (!isWellFormed(text)) return Effect.fail(malformed)
      const { host, pathname } = new URL(text)
      const pool = PgClient.layer({
        url: Redacted.make(text),
        applicationName: "croupier",
        // effect/cluster dates its leases in the session's local time, which must not jump in spring.
        startupParameters: { timezone: "UTC" }
      })
      const message = (error: unknown): string => `Cannot use the database at ${host}${pathname}: ${explain(error)}.`
      return Effect.succeed(
        Layer.effectDiscard(SqlClient.use((sql) => sql`SELECT 1`)).pipe(
          Layer.provideMerge(pool),
          Layer.catchTag("SqlError", (error) =>
            Layer.unwrap(Effect.fail(new ClusterError({ message: message(error) })))
          )
        ) as Layer.Layer<PgClient.PgClient | SqlClient, ClusterError>
      )
    })
  )

/** The versions of a set of tables, oldest first. Each is the statements that lead to it; add to the end only. */
export interface Migrations {
  /** Where the versions that have been applied are recorded. */
  readonly table: string
  readonly versions: ReadonlyArray<ReadonlyArray<string>>
}

/** Fails unless the tables are at the last version. It changes nothing. */
export const check = Effect.fnUntraced(
  function* ({ table, versions }: Migrations) {
    const sql = yield* SqlClient
    const [found] = yield* sql`SELECT 1 WHERE to_regclass(${table}) IS NOT NULL`
    if (!found) return yield* new ClusterError({ message: "No node of a cluster has ever used this database." })
    const [row] = yield* sql<{ version: number }>`SELECT max(migration_id) AS version FROM ${sql(table)}`
    if (row!.version === versions.length) return
    return yield* new ClusterError({
      message: `The database's tables are at version ${row!.version} and this program's are at ${versions.length}: run the same release everywhere.`
    })
  },
  Effect.catchTag("SqlError", (error) => new ClusterError({ message: `Cannot read the database: ${explain(error)}.` }))
)

/** Brings the tables up to date, in one transaction and under a lock, so that any number of nodes may do so at once. */
export const migrate = (migrations: Migrations): Effect.Effect<void, ClusterError, SqlClient> => {
  const steps = migrations.versions.map((statements, at) => [
    `${at + 1}_version`,
    SqlClient.use((sql) => Effect.forEach(statements, (statement) => sql.unsafe(statement).unprepared))
  ])
  return Migrator.make({})({ table: migrations.table, loader: Migrator.fromRecord(Object.fromEntries(steps)) }).pipe(
    Effect.mapError((error) => new ClusterError({ message: `Cannot create the cluster's tables: ${explain(error)}.` })),
    Effect.andThen(check(migrations))
  )
}
