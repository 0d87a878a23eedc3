/**
 * Bots answer at once, so four moves may arrive together. The pacer shows them one at a time, and hurries when it is
 * far behind or when the player's own clock is running.
 */
import type { Snapshot } from "@croupier/client"

export interface Told<Event = unknown> {
  readonly event: Event
  readonly text: string | undefined
}

/** One picture of the table, and what happened since the one before. */
export interface Frame {
  readonly snapshot: Snapshot
  readonly told: ReadonlyArray<Told>
}

export interface Pace<Event = unknown> {
  /** How long to show a frame with these events before the next, in milliseconds. */
  hold(events: ReadonlyArray<Event>): number
  /** Whether the event clears the table, so that those before it belong with the view before it. */
  clears?(event: Event): boolean
}

/** The furthest that the picture may fall behind the game. */
const maxLag = 15_000
/** The most of a player's time for a move that may go on watching the moves before it. */
const shareOfClock = 0.1
const worthSkipping = 1000

const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((total, number) => total + number, 0)

export class Pacer {
  readonly #pace: Pace
  readonly #show: (frame: Frame, behind: boolean) => void
  /** The first is on show. */
  #frames: Array<Frame> = []
  #told: Array<Told> = []
  #shownAt = 0
  #timer: ReturnType<typeof setTimeout> | undefined

  /** `show` gets a frame again, with nothing told, when its snapshot changes while it is on show. */
  constructor(pace: Pace, show: (frame: Frame, behind: boolean) => void) {
    this.#pace = pace
    this.#show = show
  }

  tell(told: Told): void {
    const last = this.#frames.at(-1)
    if (last && this.#told.length > 0 && this.#pace.clears?.(told.event)) this.#push(last.snapshot)
    this.#told.push(told)
  }

  change(snapshot: Snapshot): void {
    const last = this.#frames.at(-1)
    if (last === undefined || last.snapshot.view !== snapshot.view) this.#push(snapshot)
    else this.#frames[this.#frames.length - 1] = { snapshot, told: last.told }
    this.#show({ snapshot: this.#frames[0]!.snapshot, told: [] }, this.#behind)
    this.#schedule()
  }

  /** Catches up at once. */
  skip(): void {
    clearTimeout(this.#timer)
    while (this.#frames.length > 1) this.#advance()
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  get #holds(): ReadonlyArray<number> {
    return this.#frames.slice(0, -1).map(({ told }) => this.#pace.hold(told.map(({ event }) => event)))
  }

  get #behind(): boolean {
    return sum(this.#holds) >= worthSkipping
  }

  #push(snapshot: Snapshot): void {
    this.#frames.push({ snapshot, told: this.#told.splice(0) })
    if (this.#frames.length === 1) this.#show(this.#frames[0]!, false)
  }

  #advance(): void {
    this.#frames.shift()
    this.#shownAt = Date.now()
    this.#show(this.#frames[0]!, this.#behind)
  }

  #schedule(): void {
    clearTimeout(this.#timer)
    while (this.#frames.length > 1) {
      const wait = this.#shownAt + this.#hold() - Date.now()
      if (wait >= 20) {
        this.#timer = setTimeout(() => this.#schedule(), wait)
        return
      }
      this.#advance()
    }
  }

  #hold(): number {
    const holds = this.#holds
    const { prompt } = this.#frames.at(-1)!.snapshot
    const budget = prompt === undefined ? maxLag : prompt.deadline - prompt.ms * (1 - shareOfClock) - this.#shownAt
    const total = sum(holds)
    return total === 0 ? 0 : holds[0]! * Math.min(1, Math.min(budget, maxLag) / total)
  }
}
