/** Sorts a segment's records into the matches that they belong to. */
import type { MatchEvent, MatchPart } from "../Match.ts"
import type { Tapped } from "../Writer.ts"
import { readSegment } from "./archive.ts"
import { type Catalogue, summaryOf } from "./Catalogue.ts"
import { describe } from "./describe.ts"
import type { Folder } from "./Folder.ts"
import type { IndexedMatch, StoredRecord } from "./format.ts"
import { scan, type Selection } from "./scan.ts"

/** How many of a connection's records from before it took its seat are shown with the match. */
const approachLength = 32

interface Followed {
  readonly match: IndexedMatch
  /** Also learnt on the way, for a match that ends while it is being read. */
  endSeq: number
  readonly events: Array<{ readonly order: number; readonly event: MatchEvent }>
}

interface Place {
  readonly followed: Followed | undefined
  readonly seat: number
  readonly protocol: string
}

interface Step extends Tapped {
  readonly order: number
}

interface Traced {
  /** The seat that it has, or had last. */
  place: Place | undefined
  stage: "between" | "seated" | "late"
  approach: Array<Step>
}

class Router {
  readonly followed = new Map<string, Followed>()
  readonly #byLog = new Map<number, Array<Followed>>()
  readonly #connections = new Map<number, Traced>()
  /** Those that have an entry already, and so may be touched by a restart. */
  readonly #inPlay = new Set<Followed>()
  #order = 0

  follow(match: IndexedMatch): Followed {
    const followed: Followed = { match, endSeq: match.end?.seq ?? Infinity, events: [] }
    this.followed.set(match.id, followed)
    const sharing = this.#byLog.get(match.log)
    if (sharing) sharing.push(followed)
    else this.#byLog.set(match.log, [followed])
    return followed
  }

  forget(followed: Followed): void {
    const { id, log } = followed.match
    const sharing = this.#byLog.get(log) ?? []
    sharing.splice(sharing.indexOf(followed), 1)
    if (sharing.length === 0) this.#byLog.delete(log)
    this.followed.delete(id)
    this.#inPlay.delete(followed)
  }

  readonly route = (record: StoredRecord, at: number): void => {
    const [subject] = record
    const order = this.#order++
    if (record[1] === "entry") {
      const [, kind, seq, entry] = record
      const followed = this.#byLog.get(subject)?.findLast(({ match }) => match.seq <= seq)
      if (!followed || seq >= followed.endSeq) return
      followed.events.push({ order, event: { kind, at, seq, entry } })
      this.#inPlay.add(followed)
    } else if (record[1] === "end") {
      const followed = this.followed.get(record[2].id)
      if (!followed) return
      followed.endSeq = record[2].seq
      this.#inPlay.delete(followed)
    } else if (record[1] === "boot") {
      for (const { events } of this.#inPlay) events.push({ order, event: { kind: "restart", at } })
      this.#connections.clear()
    } else if (record[1] === "damaged") {
      const connection = this.#connections.get(subject)
      const followed =
        connection?.stage === "seated"
          ? connection.place?.followed
          : this.#byLog.get(subject)?.find((f) => this.#inPlay.has(f))
      followed?.events.push({ order, event: { kind: "damaged", at } })
    } else this.#routeConnection(record, at, order)
  }

  #routeConnection(stored: StoredRecord, at: number, order: number): void {
    const described = describe(stored)
    if (!described) return
    const [id] = stored
    const { kind } = described
    const step: Step = { order, at, connection: id, kind, text: described.text }
    let connection = this.#connections.get(id)
    if (!connection) this.#connections.set(id, (connection = { place: undefined, stage: "between", approach: [] }))

    if (stored[1] === "seat") {
      connection.place = { followed: this.followed.get(stored[2]), seat: stored[3], protocol: stored[4] }
      connection.stage = "seated"
      for (const earlier of connection.approach.splice(0)) deliver(connection.place, earlier)
    } else if (kind === "late" && connection.stage === "between" && connection.place) {
      // The move that missed a match's last clock comes after its end, and is what a dispute is about.
      connection.stage = "late"
      for (const move of connection.approach.splice(-1)) deliver(connection.place, move)
    } else if (kind === "in" && connection.stage === "late") connection.stage = "between"

    if (connection.stage !== "between") deliver(connection.place, step)
    else if (connection.approach.push(step) > approachLength) connection.approach.shift()

    if (kind === "close") this.#connections.delete(id)
    else if (kind === "unseat" || (kind === "out" && connection.stage === "late")) {
      connection.stage = "between"
      connection.approach = []
    }
  }
}

// A literal, since adding fields to a spread would take a tenth of a whole check.
const deliver = (place: Place | undefined, { order, at, connection, kind, text }: Step): void =>
  void place?.followed?.events.push({
    order,
    event: { at, connection, kind, text, seat: place.seat, protocol: place.protocol }
  })

const takeEvents = (followed: Followed): Array<MatchEvent> =>
  followed.events
    .splice(0)
    .toSorted((a, b) => a.order - b.order)
    .map(({ event }) => event)

/** A match's players arrive before its start and hear its last lines after its end, perhaps a segment away. */
const lastSegmentOf = (match: IndexedMatch): number => (match.end?.segment ?? Infinity) + 1

/** Reading and inflating happen on the thread pool, while earlier segments are scanned. */
const segmentsAhead = 3

async function* readInTurn(folder: Folder, first: number, last: number): AsyncGenerator<Buffer> {
  const reading: Array<Promise<Buffer | undefined>> = []
  for (let next = first; next <= last || reading.length > 0;) {
    while (next <= last && reading.length <= segmentsAhead) {
      const read = readSegment(folder, next++)
      read.catch(() => {}) // It fails where it is awaited, if the reader gets that far.
      reading.push(read)
    }
    yield (await reading.shift()) ?? Buffer.alloc(0)
  }
}

/** One match's events, a segment's worth at a time. */
export async function* eventsOf(catalogue: Catalogue, id: string): AsyncGenerator<Array<MatchEvent>> {
  const [match] = await catalogue.find(id)
  if (match?.id !== id) return
  const router = new Router()
  const followed = router.follow(match)
  const subjects = new Set([match.log])
  const selection: Selection = { subjects, orNode: ["boot", "end"] }
  const last = Math.min(lastSegmentOf(match), catalogue.lastSegment)
  // Who takes a seat is read one segment ahead, so that their approach is not passed over.
  let behind: Buffer | undefined
  let segment = match.segment - 2
  for await (const bytes of readInTurn(catalogue.folder, match.segment - 1, last)) {
    scan(bytes, { kinds: ["seat"], about: id }, ([connection]) => subjects.add(connection))
    if (behind) scan(behind, selection, router.route)
    if (segment++ >= match.segment) yield takeEvents(followed)
    behind = bytes
  }
  if (behind) scan(behind, selection, router.route)
  yield takeEvents(followed)
}

/** Every match's events, a segment's worth at a time. */
export async function* everyMatch(catalogue: Catalogue): AsyncGenerator<Array<MatchPart>> {
  const router = new Router()
  const segments = await catalogue.segments()
  const followFrom = async (segment: number | undefined): Promise<void> => {
    if (segment !== undefined) for (const match of (await catalogue.startedIn(segment)).matches) router.follow(match)
  }
  await followFrom(segments[0])
  for (const [position, segment] of segments.entries()) {
    const next = segments[position + 1]
    await followFrom(next)
    scan((await readSegment(catalogue.folder, segment)) ?? Buffer.alloc(0), {}, router.route)
    yield [...router.followed.values()].flatMap((followed) => {
      const last = next === undefined || lastSegmentOf(followed.match) < next
      if (last) router.forget(followed)
      else if (followed.events.length === 0) return []
      return { match: summaryOf(followed.match), events: takeEvents(followed), last }
    })
  }
}
