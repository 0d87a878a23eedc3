import { JournalError } from "../JournalError.ts"
import { type MatchQuery, type MatchSummary, sameName } from "../Match.ts"
import { readIndex, readLaterEndings, readSegment, scanSegment } from "./archive.ts"
import type { Folder } from "./Folder.ts"
import type { IndexedMatch } from "./format.ts"
import { segmentOf } from "./matchId.ts"
import { Summary } from "./Summary.ts"

type Listing = Pick<Summary, "until" | "matches">

export const summaryOf = ({ id, game, room, players, at, end }: IndexedMatch): MatchSummary => ({
  id,
  game,
  room,
  players,
  startedAt: at,
  ...(end && { end: { status: end.status, winners: end.winners, reason: end.reason, at: end.at } })
})

const fits = (match: IndexedMatch, { game, player, since = -Infinity, until = Infinity }: MatchQuery): boolean =>
  match.at >= since &&
  match.at < until &&
  (game === undefined || sameName(match.game, game)) &&
  (player === undefined || match.players.some((name) => sameName(name, player)))

/** Which matches a folder holds: from the indexes, and from a scan of the few segments that have none yet. */
export class Catalogue {
  readonly folder: Folder
  readonly lastSegment: number
  readonly #recent: ReadonlyMap<number, Summary>

  private constructor(folder: Folder, lastSegment: number, recent: ReadonlyMap<number, Summary>) {
    this.folder = folder
    this.lastSegment = lastSegment
    this.#recent = recent
  }

  static async open(folder: Folder): Promise<Catalogue> {
    // A listing made while the node rotates may miss a name, so it only says where to begin.
    const first = (await folder.plainSegments())[0] ?? (await folder.archivedSegments()).at(-1)
    if (first === undefined) {
      const inner = await folder.lastDataFolderWithin()
      const cure = inner === undefined ? "name the node's folder with --data." : `did you mean --data ${inner}?`
      throw new JournalError({ message: `There is no journal in ${folder.data}: ${cure}` })
    }
    const recent = new Map<number, Summary>()
    for (let segment = first; ; segment++) {
      const bytes = await readSegment(folder, segment)
      if (bytes) recent.set(segment, await Summary.scan(bytes, segment))
      else if (!(await folder.plainSegments()).some((later) => later > segment)) {
        return new Catalogue(folder, segment - 1, recent)
      }
    }
  }

  async segments(): Promise<Array<number>> {
    const archived = (await this.folder.archivedSegments()).filter((segment) => segment <= this.lastSegment)
    return [...new Set([...archived, ...this.#recent.keys()])].toSorted((a, b) => a - b)
  }

  /** The matches that started in a segment, each with its ending wherever that is. */
  async startedIn(segment: number): Promise<Listing> {
    const listing = this.#recent.get(segment) ?? (await this.#indexOf(segment))
    if (listing.matches.every((match) => match.end)) return listing
    const endings = new Map(
      [
        await readLaterEndings(this.folder, segment),
        ...Array.from(this.#recent.values(), ({ earlier }) => earlier.get(segment) ?? {})
      ].flatMap(Object.entries)
    )
    const matches = listing.matches.map((match) => {
      const end = endings.get(match.id)
      // An ending newer than this catalogue would promise events that it will not read.
      return end && end.segment <= this.lastSegment ? { ...match, end } : match
    })
    return { until: listing.until, matches }
  }

  /** The match with this id, or else up to two that begin with it. */
  async find(id: string): Promise<Array<IndexedMatch>> {
    const named = segmentOf(id)
    const found: Array<IndexedMatch> = []
    for (const segment of named === undefined ? await this.segments() : [named, named + 1]) {
      const { matches } = await this.startedIn(segment)
      const exact = matches.find((match) => match.id === id)
      if (exact) return [exact]
      found.push(...matches.filter((match) => match.id.startsWith(id)).slice(0, 2))
      if (found.length > 1) break
    }
    return found
  }

  async *list(query: MatchQuery): AsyncGenerator<Array<MatchSummary>> {
    const segments = await this.segments()
    let { first, skip } = await this.#whereToBegin(segments, query)
    for (const segment of segments.slice(first)) {
      const { matches } = await this.startedIn(segment)
      yield matches
        .filter((match) => fits(match, query))
        .slice(skip)
        .map(summaryOf)
      skip = 0
    }
  }

  /** Walks back from the present, so that a question about recent matches never reads old indexes. */
  async #whereToBegin(segments: ReadonlyArray<number>, query: MatchQuery): Promise<{ first: number; skip: number }> {
    if (query.since !== undefined || query.last !== undefined) {
      let wanted = query.last ?? Infinity
      for (const [first, segment] of [...segments.entries()].toReversed()) {
        const { matches, until } = await this.startedIn(segment)
        wanted -= matches.filter((match) => fits(match, query)).length
        if (wanted <= 0) return { first, skip: -wanted }
        if (until > 0 && until < (query.since ?? 0)) return { first, skip: 0 }
      }
    }
    return { first: 0, skip: 0 }
  }

  /** An index only saves time: without it, the segment says the same. */
  async #indexOf(segment: number): Promise<Listing> {
    if (segment > this.lastSegment) return { until: 0, matches: [] }
    const index = await readIndex(this.folder, segment)
    return index ?? scanSegment(this.folder, segment)
  }
}
