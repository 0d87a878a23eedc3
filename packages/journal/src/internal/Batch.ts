import { encodeTick } from "./format.ts"

/** The records of the current tick. The first of them reads the clock and asks for a flush. */
export class Batch {
  readonly #now: () => number
  readonly #begun: () => void
  #lines = ""
  #count = 0
  #at: number | undefined
  /** Connections and logs draw their numbers from here, and no number is used twice in a folder. */
  nextSubject: number

  constructor(nextSubject: number, now: () => number, begun: () => void) {
    this.nextSubject = nextSubject
    this.#now = now
    this.#begun = begun
  }

  get isEmpty(): boolean {
    return this.#at === undefined
  }

  begin(): void {
    if (this.#at !== undefined) return
    this.#at = this.#now()
    this.#begun()
  }

  add(line: string): void {
    this.begin()
    this.#count++
    this.#lines += line
  }

  take(): string {
    const tick = encodeTick(this.#at ?? this.#now(), this.#count, this.#lines)
    this.#lines = ""
    this.#count = 0
    this.#at = undefined
    return tick
  }
}
