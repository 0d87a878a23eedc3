/**
 * Copies the lines of seated players from this node's journal to the database, for replays. Play does not wait for
 * them, so a node that is killed takes its last fraction of a second with it; its journal still has that.
 */
import { type ConnectionEvent, Journal, type Tapped } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SqlClient } from "effect/sql/SqlClient"
import { randomUUID } from "node:crypto"
import { Patience } from "./Patience.ts"

type Stored = [at: number, connection: number, seat: number, protocol: string, kind: Tapped["kind"], text: string]

export const decodeLines = (records: string): Array<ConnectionEvent> =>
  (JSON.parse(records) as Array<Stored>).map(([at, connection, seat, protocol, kind, text]) => ({
    at,
    connection,
    seat,
    protocol,
    kind,
    text,
    unordered: true
  }))

/** While the database is away, lines past this many characters are left to the journal alone. */
const mostWaiting = 16 * 1024 * 1024

interface Followed {
  readonly place: NonNullable<Tapped["place"]>
  /** `late`: it has left the match, and is being answered about a move that missed the last clock. */
  stage: "seated" | "between" | "late"
  lastHeard: Tapped | undefined
}

class Transcripts {
  readonly #connections = new Map<number, Followed>()
  #byMatch = new Map<string, Array<Stored>>()
  #waiting = 0

  readonly hear = (record: Tapped): void => {
    const { connection, kind, place } = record
    if (place) this.#connections.set(connection, { place, stage: "seated", lastHeard: undefined })
    const followed = this.#connections.get(connection)
    if (followed === undefined) return
    if (kind === "late" && followed.stage === "between") {
      followed.stage = "late"
      if (followed.lastHeard) this.#keep(followed, followed.lastHeard)
    }
    if (followed.stage !== "between") this.#keep(followed, record)
    if (kind === "in") followed.lastHeard = record
    else if (kind === "close") this.#connections.delete(connection)
    else if (kind === "unseat" || (kind === "out" && followed.stage === "late")) followed.stage = "between"
  }

  take(): Array<{ readonly match: string; readonly records: string }> {
    const rows = Array.from(this.#byMatch, ([match, records]) => ({ match, records: JSON.stringify(records) }))
    this.#byMatch = new Map()
    this.#waiting = 0
    return rows
  }

  #keep({ place: { match, seat, protocol } }: Followed, { at, connection, kind, text }: Tapped): void {
    if ((this.#waiting += text.length + 64) > mostWaiting) return
    if (!this.#byMatch.has(match)) this.#byMatch.set(match, [])
    this.#byMatch.get(match)!.push([at, connection, seat, protocol, kind, text])
  }
}

export const layer: Layer.Layer<never, never, Journal | SqlClient | Patience> = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const persist = yield* Patience
    const journal = yield* Journal
    const transcripts = new Transcripts()
    const run = randomUUID()
    let part = 0
    let unwritten: ReturnType<Transcripts["take"]> = []

    const write = Effect.gen(function* () {
      if (unwritten.length === 0) unwritten = transcripts.take()
      if (unwritten.length === 0) return
      yield* persist(sql`
        INSERT INTO croupier_lines SELECT match, ${run}::uuid, ${part}::integer, records
        FROM json_to_recordset(${JSON.stringify(unwritten)}::text::json) AS l (match text, records text)
        ON CONFLICT DO NOTHING`)
      unwritten = []
      part++
    })
    // Twice, since the stop may have cut a write short.
    const finish = Effect.andThen(write, write).pipe(Effect.timeoutOption("1 second"), Effect.interruptible)
    yield* Effect.acquireRelease(
      Effect.sync(() => journal.tap(transcripts.hear)),
      (untap) => Effect.map(finish, untap)
    )
    yield* write.pipe(Effect.delay("500 millis"), Effect.forever, Effect.forkScoped)
  })
)
