import { ClusterServer } from "effect-croupier/cluster"
import { GenServer } from "effect-croupier/otp"
import { Effect, Schema } from "effect"
import { SqlClient } from "effect/sql"

export const tables = {
  table: "counter_migrations",
  versions: [["CREATE TABLE counters (name text PRIMARY KEY, count integer NOT NULL)"]]
}

class Overdrawn extends Schema.TaggedError<Overdrawn>()("Overdrawn", { count: Schema.Int }) {}

/** An ordinary GenServer. It starts afresh wherever its name moves to, so it keeps its count in the database. */
const Counter = GenServer.make("Counter", {
  init: (_name: string) => 0,
  load: (initial, name) =>
    SqlClient.SqlClient.use((sql) => sql<{ count: number }>`SELECT count FROM counters WHERE name = ${name}`).pipe(
      Effect.map(([row]) => row?.count ?? initial)
    ),
  save: (count, name) =>
    SqlClient.SqlClient.use(
      (sql) => sql`INSERT INTO counters VALUES (${name}, ${count}) ON CONFLICT (name) DO UPDATE SET count = ${count}`
    ),
  calls: {
    add: (count, amount: number) =>
      count + amount < 0
        ? GenServer.fail(new Overdrawn({ count }), count)
        : GenServer.reply(count + amount, count + amount),
    host: (count) => GenServer.reply(process.pid, count)
  }
})

/** The same server across machines. The compiler checks these Schemas against the handlers. */
export const Counters = ClusterServer.make(Counter, {
  calls: {
    add: { args: [Schema.Int], reply: Schema.Int, error: Overdrawn },
    host: { reply: Schema.Int, idempotent: true }
  }
})
