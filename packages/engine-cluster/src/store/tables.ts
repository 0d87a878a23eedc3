import { ClusterError, Database } from "@croupier/cluster"
import * as Effect from "effect/Effect"
import { SqlClient } from "effect/sql/SqlClient"

/** Times are milliseconds since 1970. JSON is kept as text, since `jsonb` cannot hold every string that a player can send. */
export const migrations: Database.Migrations = {
  table: "croupier_game_migrations",
  versions: [
    [
      // An epoch is never given twice, even to a later room of the same name.
      "CREATE SEQUENCE croupier_epochs",
      "CREATE SEQUENCE croupier_tables INCREMENT 1000",
      `CREATE TABLE croupier_rooms (
        key text PRIMARY KEY,
        log bigint GENERATED ALWAYS AS IDENTITY,
        hall integer NOT NULL,
        node text NOT NULL,
        epoch bigint NOT NULL,
        snapshot text,
        snapshot_from integer NOT NULL DEFAULT 0,
        summary text,
        spectators integer NOT NULL DEFAULT 0,
        vacancy text,
        vacant_since timestamptz,
        released_at timestamptz
      )`,
      "CREATE INDEX ON croupier_rooms (hall)",
      "CREATE INDEX ON croupier_rooms USING hash (vacancy)",
      `CREATE TABLE croupier_entries (
        log bigint, seq integer, entry text NOT NULL, PRIMARY KEY (log, seq)
      )`,
      `CREATE TABLE croupier_matches (
        log bigint, seq integer, id text COLLATE "C" NOT NULL, game text NOT NULL, room text NOT NULL,
        players text NOT NULL, folded_players text[] NOT NULL, started_at double precision NOT NULL,
        PRIMARY KEY (log, seq)
      )`,
      "CREATE INDEX ON croupier_matches (id)",
      "CREATE INDEX ON croupier_matches (started_at, log, seq)",
      "CREATE INDEX ON croupier_matches USING gin (folded_players)",
      // A match ends with the first of these in its log, at or after its start.
      `CREATE TABLE croupier_endings (
        log bigint, seq integer, ending text NOT NULL, PRIMARY KEY (log, seq)
      )`,
      `CREATE TABLE croupier_lines (
        match text COLLATE "C", id uuid, part integer, records text NOT NULL, PRIMARY KEY (match, id, part)
      )`
    ]
  ]
}

/** Under any other encoding, one player's name could fail the statement that all of a node's rooms wait for. */
const holdsAnyText = new Set(["UTF8", "SQL_ASCII"])

/** Makes the database ready for rooms, or says why it cannot be. */
export const prepare: Effect.Effect<void, ClusterError, SqlClient> = Effect.gen(function* () {
  const sql = yield* SqlClient
  const [row] = yield* Effect.mapError(
    sql<{ encoding: string }>`SELECT current_setting('server_encoding') AS encoding`,
    (error) => new ClusterError({ message: `Cannot read the database: ${Database.explain(error)}.` })
  )
  if (holdsAnyText.has(row!.encoding)) return yield* Database.migrate(migrations)
  return yield* new ClusterError({
    message: `The database's encoding is ${row!.encoding}, which cannot hold every name: create it with the encoding UTF8.`
  })
})
