/** The cluster's one lobby. It decides as a lone node's does, from the vacancies as the database has them just then. */
import { batching, ClusterServer } from "@croupier/cluster"
import { type Lapsed, type Messages, Places, Settings, type Vacancies } from "@croupier/engine"
import { GenServer, type Pid, type Signal } from "@croupier/otp"
import type { Sharding } from "effect/cluster/Sharding"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { SqlClient } from "effect/sql/SqlClient"
import { Listing } from "./store/Listing.ts"
import { Patience } from "./store/Patience.ts"

/** An application, or the member whose place is no longer to be held. */
type Errand = Messages.Application | string

/** How many table numbers the database gives at a time. */
const block = 1000
const mostErrands = 500

class Snapshot implements Vacancies {
  readonly numbers: Array<number> = []
  #rooms = new Map<string, Messages.Summary>()

  replace(rooms: ReadonlyArray<Messages.Summary>): void {
    this.#rooms = new Map(rooms.map((room) => [Settings.keyOf(room), room]))
  }

  get(key: string): Messages.Summary | undefined {
    return this.#rooms.get(key)
  }

  vacancies(queue: string): Iterable<Messages.Summary> {
    return [...this.#rooms.values()].filter(({ vacancy }) => vacancy === queue)
  }

  newName(): string {
    return `table-${this.numbers.shift()!}`
  }
}

const nextBlock = Effect.gen(function* () {
  const sql = yield* SqlClient
  const [row] = yield* (yield* Patience)(
    sql<{ first: number }>`SELECT nextval('croupier_tables')::double precision AS first`
  )
  return Array.from({ length: block }, (_, at) => row!.first + at)
})

const Lobby = GenServer.make("Lobby", {
  init(_: string, self: Pid<Lapsed>) {
    const snapshot = new Snapshot()
    return { snapshot, places: new Places(self, snapshot) }
  },
  calls: {
    /** A place is settled only after its room has committed, so a snapshot that is read later misses nobody. */
    *serve(state, json: string) {
      const { places, snapshot } = state
      const errands = JSON.parse(json) as Array<Errand>
      for (const errand of errands) if (typeof errand === "string") places.release(errand)
      const applications = errands.filter((errand) => typeof errand !== "string")
      if (applications.length > 0) {
        if (snapshot.numbers.length < applications.length) snapshot.numbers.push(...(yield* nextBlock))
        const queues = new Set(applications.map(({ settings }) => settings.queue!))
        snapshot.replace(yield* (yield* Listing).some(places.expecting, [...queues]))
      }
      const answers = errands.map((errand) => (typeof errand === "string" ? null : places.assign(errand)))
      return GenServer.reply(JSON.stringify(answers), state)
    }
  },
  info: (state, message: Lapsed | Signal) => {
    if (message._tag === "Lapsed") state.places.release(message.member)
    return GenServer.next(state)
  },
  redact: ({ places }) => ({ placesHeld: places.held })
})

export const Lobbies = ClusterServer.make(Lobby, {
  calls: { serve: { args: [Schema.String], reply: Schema.String, idempotent: true } }
})

const lobbyName = "main"

/** Takes this node's errands to the lobby, in batches and however long that takes. */
export const makeUsher: Effect.Effect<
  (errand: Errand) => Effect.Effect<Messages.Assignment | null>,
  never,
  Sharding | Scope.Scope
> = Effect.flatMap(Effect.context<Sharding>(), (context) =>
  batching(mostErrands, (errands: ReadonlyArray<Errand>) =>
    Lobbies.named(lobbyName)
      .serve(JSON.stringify(errands))
      .pipe(
        Effect.retry(Schedule.spaced("100 millis")),
        Effect.map((json) => JSON.parse(json) as Array<Messages.Assignment | null>),
        Effect.orDie,
        Effect.provideContext(context)
      )
  )
)
