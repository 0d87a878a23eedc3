import { Database } from "@croupier/cluster"
import { Engine } from "@croupier/engine"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import type { SqlError } from "effect/sql/SqlError"

type Persist = <A>(statement: Effect.Effect<A, SqlError>) => Effect.Effect<A>

const again = Schedule.min([Schedule.exponential("20 millis"), Schedule.spaced("250 millis")])

const make = Effect.gen(function* () {
  const engine = yield* Engine
  const clock = yield* Clock.Clock
  let waiting = 0

  const persist: Persist = (statement) => {
    const attempt = Effect.timeout(statement, "10 seconds")
    const sitOut = (error: unknown) =>
      Effect.acquireUseRelease(
        Effect.suspend(() =>
          waiting++ > 0 ? Effect.void : Effect.logWarning(`Play waits for the database: ${Database.explain(error)}.`)
        ),
        () =>
          Effect.orDie(
            Effect.retry(
              Effect.tapError(attempt, () => Effect.sync(() => engine.outages++)),
              again
            )
          ),
        (_, exit) =>
          --waiting === 0 && exit._tag === "Success" ? Effect.logInfo("The database is back.") : Effect.void
      )
    return attempt.pipe(Effect.catch(sitOut), Effect.provideService(Clock.Clock, clock))
  }
  return persist
})

/** Runs a statement until the database takes it. A failed one may have been committed, so it must be safe to repeat. */
export class Patience extends Context.Service<Patience, Persist>()("@croupier/engine-cluster/Patience") {
  static readonly layer: Layer.Layer<Patience, never, Engine> = Layer.effect(Patience, make)
}
