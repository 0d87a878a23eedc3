import { setImmediate as nextTick } from "node:timers/promises"
import type { Ending, IndexedMatch, MatchEnded, MatchStarted } from "./format.ts"
import { lastTime, pieces, scan } from "./scan.ts"

/** Which matches start and end in a segment. The node notes them as it writes; anyone else has to scan for them. */
export class Summary {
  readonly segment: number
  /** The time of the segment's last tick. */
  until = 0
  /** The endings of matches from earlier segments: by segment, then by id. */
  readonly earlier = new Map<number, Record<string, Ending>>()
  readonly #matches = new Map<string, IndexedMatch>()

  constructor(segment: number) {
    this.segment = segment
  }

  /** It gives way to the event loop as it goes. */
  static async scan(bytes: Buffer, segment: number): Promise<Summary> {
    const summary = new Summary(segment)
    for (const piece of pieces(bytes)) {
      scan(piece, { subjects: [0], kinds: ["start", "end"] }, (record, at) => {
        if (record[1] === "start") summary.started(record[2], at)
        else if (record[1] === "end") summary.ended(record[2], at)
      })
      await nextTick()
    }
    summary.until = lastTime(bytes)
    return summary
  }

  get matches(): ReadonlyArray<IndexedMatch> {
    return [...this.#matches.values()]
  }

  started({ id, game, room, players, seq, log }: MatchStarted, at: number): void {
    this.#matches.set(id, { id, game, room, players, seq, log, at, segment: this.segment })
  }

  ended({ id, status, winners, reason, seq, segment: startedIn }: MatchEnded, at: number): void {
    const end: Ending = { status, winners, reason, seq, at, segment: this.segment }
    const match = this.#matches.get(id)
    if (match) Object.assign(match, { end })
    else this.earlier.set(startedIn, Object.assign(this.earlier.get(startedIn) ?? {}, { [id]: end }))
  }
}
