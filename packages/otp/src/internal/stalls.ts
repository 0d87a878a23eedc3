import type { Actor } from "./actor.ts"

/** One piece of user code that the run queue ran. */
export interface Suspect {
  readonly actor: Actor
  readonly handler: string
}

const timedAlone = 32
const groupSize = 64
const alertMillis = 10_000

/**
 * Finds the handler that held the event loop. Reading the clock costs as much as a cast, so only the first handlers of
 * a slice are timed alone, and the rest in groups. After a slow group, all are timed alone for a while.
 */
export class StallWatch {
  inSlice = false
  private readonly actors: Array<Actor | undefined> = Array.from({ length: groupSize })
  private readonly handlers: Array<string> = Array.from({ length: groupSize }, () => "")
  private size = 0
  private alone = 0
  private since = 0
  private alertUntil = 0
  private readonly limit: number
  private readonly report: (suspects: ReadonlyArray<Suspect>, millis: number) => void
  /** Real time at the start of the slice. A test's clock does not see the event loop being held. */
  private sliceStart = 0

  constructor(limit: number, report: (suspects: ReadonlyArray<Suspect>, millis: number) => void) {
    this.limit = limit
    this.report = report
  }

  /** How long the slice had run at the last reading. */
  get elapsed(): number {
    return this.since - this.sliceStart
  }

  begin(): void {
    this.inSlice = true
    this.since = this.sliceStart = performance.now()
    this.alone = this.since < this.alertUntil ? Infinity : timedAlone
  }

  ran(actor: Actor | undefined, handler: string): void {
    this.actors[this.size] = actor
    this.handlers[this.size] = handler
    if (++this.size === groupSize || this.alone-- > 0) this.measure()
  }

  end(): void {
    if (this.size > 0) this.measure()
    this.actors.fill(undefined)
    this.inSlice = false
  }

  /** Accounts for code that ran between slices. */
  ranOutside(suspect: Suspect, millis: number): void {
    if (millis > this.limit) this.report([suspect], millis)
  }

  private measure(): void {
    const now = performance.now()
    if (now - this.since > this.limit) this.blame(now)
    this.since = now
    this.size = 0
  }

  private blame(now: number): void {
    const suspects = new Map<string, Suspect>()
    this.actors.slice(0, this.size).forEach((actor, index) => {
      const handler = this.handlers[index]!
      if (actor !== undefined) suspects.set(`${actor.id} ${handler}`, { actor, handler })
    })
    if (this.size > 1) this.alertUntil = now + alertMillis
    if (suspects.size > 0) this.report([...suspects.values()], now - this.since)
  }
}
