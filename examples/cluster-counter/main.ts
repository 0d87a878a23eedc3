// Run this in several terminals, with DATABASE_URL set to one PostgreSQL database. Each adds to the same counter once a
// second. Kill the process that hosts it, and another takes it over.
import { NodeRuntime } from "@effect/platform-node"
import { Config, Console, Effect, Layer, Schedule } from "effect"
import { Cluster, Database } from "effect-croupier/cluster"
import { Otp } from "effect-croupier/otp"
import { Counters, tables } from "./counter.ts"

const visits = Counters.named("visits")

const visit = Effect.gen(function* () {
  const count = yield* visits.add(1)
  yield* Console.log(`${count} visits, counted by process ${yield* visits.host()}`)
}).pipe(Effect.catchTag("CallError", (error) => Console.log(error.message)))

const main = Effect.gen(function* () {
  const database = yield* Config.Redacted("DATABASE_URL")
  const node = Counters.layer.pipe(
    Layer.provide(Layer.effectDiscard(Database.migrate(tables))),
    Layer.provideMerge([Cluster.layer({ database, port: 0 }), Otp.layer])
  )
  yield* Console.log(`This is process ${process.pid}.`)
  yield* Effect.provide(Effect.repeat(visit, Schedule.spaced("1 second")), node)
})

NodeRuntime.runMain(main)
