/** The cluster's one lobby. It decides as a lone node's does, from the vacancies as the database has them just then. */
import { batching, ClusterServer } from "@croupier/cluster"
import { Directory, type Lapsed, type Messages, Places, Settings, type Vacancies } from "@croupier/engine"
import { GenServer, type Pid, Process, type Signal } from "@croupier/otp"
import type { Sharding } from "effect/cluster/Sharding"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { SqlClient } from "effect/sql/SqlClient"
import { Hosting } from "./hall/Hosting.ts"
import { Listing } from "./store/Listing.ts"
import { Patience } from "./store/Patience.ts"

interface Errand {
  /** Whatever place was held for this member is given up. */
  readonly member: string
  readonly application?: Messages.Application
  /** Whether it may be told to ask again, while it is not known if a table will start or have room. */
  readonly patient?: boolean
}

interface Usher {
  apply(application: Messages.Application): Effect.Effect<Messages.Assignment>
  settle(member: string): Effect.Effect<unknown>
}

/** How many table numbers the database gives at a time. */
const block = 1000
const mostErrands = 500
/** In a rush, tables are opened side by side, and only this many of a batch are left to fill any gaps in them. */
const mostWaiting = 20
/** An applicant asks this often at most, so that a table whose node is lost does not hold its queue up for long. */
const mostAsks = 50

class Snapshot implements Vacancies {
  readonly numbers: Array<number> = []
  #rooms = new Map<string, Messages.Summary>()
  readonly #byQueue = new Map<string, ReadonlyArray<Messages.Summary>>()

  replace(rooms: ReadonlyArray<Messages.Summary>): void {
    this.#rooms = new Map(rooms.map((room) => [Settings.keyOf(room), room]))
    this.#byQueue.clear()
  }

  get(key: string): Messages.Summary | undefined {
    return this.#rooms.get(key)
  }

  vacancies(queue: string): Iterable<Messages.Summary> {
    const found = this.#byQueue.get(queue) ?? [...this.#rooms.values()].filter(({ vacancy }) => vacancy === queue)
    this.#byQueue.set(queue, found)
    return found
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
  *init(_: string, self: Pid<Lapsed>) {
    const [directory, hosting] = [yield* Directory, yield* Hosting]
    const snapshot = new Snapshot()
    const places = (directory.places = new Places(self, snapshot, directory.places))
    // After a handover, the promises would be stale by the time that the lobby came back to this node.
    hosting.run(
      Effect.map(Process.awaitExit(self), (reason) => {
        if (reason === "shutdown" && directory.places === places) directory.places = undefined
      })
    )
    return { snapshot, places }
  },
  calls: {
    /** A place is settled only after its room has committed, so a snapshot that is read later misses nobody. */
    *serve(state, json: string) {
      const { places, snapshot } = state
      const errands = JSON.parse(json) as Array<Errand>
      for (const { member } of errands) places.release(member)
      const applications = errands.flatMap(({ application }) => application ?? [])
      if (applications.length > 0) {
        if (snapshot.numbers.length < applications.length) snapshot.numbers.push(...(yield* nextBlock))
        const queues = new Set(applications.map(({ settings }) => settings.queue!))
        snapshot.replace(yield* (yield* Listing).some(places.expecting, [...queues]))
      }
      let unanswered = applications.length
      const answers = errands.map(({ application, patient }) => {
        if (application === undefined) return null
        const waits = unanswered-- <= mostWaiting && patient && places.isUndecided(application)
        return waits ? null : places.assign(application)
      })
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
export const makeUsher: Effect.Effect<Usher, never, Sharding | Scope.Scope> = Effect.gen(function* () {
  const provided = Effect.provideContext(yield* Effect.context<Sharding>())
  const run = yield* batching(mostErrands, (errands: ReadonlyArray<Errand>) =>
    Lobbies.named(lobbyName)
      .serve(JSON.stringify(errands))
      .pipe(
        Effect.retry(Schedule.spaced("100 millis")),
        Effect.map((json) => JSON.parse(json) as Array<Messages.Assignment | null>),
        Effect.orDie,
        provided
      )
  )
  const apply = Effect.fnUntraced(function* (application: Messages.Application) {
    for (let asks = 1; ; asks++) {
      const assignment = yield* run({ member: application.member, application, patient: asks < mostAsks })
      if (assignment !== null) return assignment
      yield* provided(Effect.sleep("20 millis"))
    }
  })
  return { apply, settle: (member) => run({ member }) }
})
