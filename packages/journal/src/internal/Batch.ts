import { encodeTick, type MatchEnded, type MatchStarted } from "./format.ts"
import { Summary } from "./Summary.ts"

/** The records of the current tick. The first of them reads the clock and asks for a flush. */
export class Batch {
  readonly #now: () => number
  readonly #begun: () => void
  #lines = ""
  #count = 0
  #at = 0
  isEmpty = true
  /** Connections and logs draw their numbers from here, and no number is used twice in a folder. */
  nextSubject: number
  /** What this run has put in the segment that the batch will go to. */
  summary: Summary

  constructor(segment: number, nextSubject: number, now: () => number, begun: () => void) {
    this.summary = new Summary(segment)
    this.nextSubject = nextSubject
    this.#now = now
    this.#begun = begun
  }

  begin(): void {
    if (!this.isEmpty) return
    this.isEmpty = false
    this.#at = this.summary.until = this.#now()
    this.#begun()
  }

  add(line: string): void {
    this.begin()
    this.#count++
    this.#lines += line
  }

  addStart(start: MatchStarted): void {
    this.add(`[0,"start",${JSON.stringify(start)}]\n`)
    this.summary.started(start, this.#at)
  }

  addEnd(end: MatchEnded): void {
    this.add(`[0,"end",${JSON.stringify(end)}]\n`)
    this.summary.ended(end, this.#at)
  }

  /** The batch must not be empty. */
  take(): string {
    const tick = encodeTick(this.#at, this.#count, this.#lines)
    this.#lines = ""
    this.#count = 0
    this.isEmpty = true
    return tick
  }
}
