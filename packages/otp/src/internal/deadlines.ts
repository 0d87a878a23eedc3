import type * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { AnyFiber } from "./context.ts"

export interface Deadline {
  /** The delay while the deadline is fresh; the moment that it is due once it is stamped. */
  at: number
  /** Breaks ties, so that equal deadlines fire in the order in which they were armed. */
  order: number
  /** Its index in the fresh list or the heap. */
  slot: number
  phase: "idle" | "fresh" | "stamped"
  fire(): void
}

/**
 * Every timer and timeout of a runtime, behind one sleeping fiber.
 *
 * Most deadlines are cancelled within the slice that armed them, so arming reads no clock: a deadline is fresh until the
 * slice ends, and only then gets its time and its place in the heap. It can thus be a slice late, and never early.
 */
export class Deadlines {
  /** Set by the runtime; asks for a slice of the run queue. */
  requestSlice: () => void = () => {}
  private readonly fresh: Array<Deadline> = []
  private readonly heap: Array<Deadline> = []
  /** The heap's times, side by side: looking into a deadline that was armed seconds ago is a miss in the cache. */
  private readonly times: Array<number> = []
  private armed = 0
  private sleeper: AnyFiber | undefined
  private wakeAt = Infinity
  private dueUpTo = -Infinity
  private readonly origin: bigint
  private readonly clock: Clock.Clock
  private readonly fork: (effect: Effect.Effect<void>) => AnyFiber

  constructor(clock: Clock.Clock, fork: (effect: Effect.Effect<void>) => AnyFiber) {
    this.clock = clock
    this.fork = fork
    // On a whole second of the clock, so that a restart window counts the clock's own seconds.
    this.origin = (clock.monotonicTimeNanosUnsafe() / 1_000_000_000n) * 1_000_000_000n
  }

  get size(): number {
    return this.fresh.length + this.heap.length
  }

  get overdue(): boolean {
    return this.dueUpTo !== -Infinity
  }

  /** Monotonic milliseconds since the second in which the runtime began. */
  now(): number {
    return Number(this.clock.monotonicTimeNanosUnsafe() - this.origin) / 1e6
  }

  arm(deadline: Deadline, millis: number): void {
    deadline.at = millis
    deadline.order = this.armed++
    deadline.phase = "fresh"
    deadline.slot = this.fresh.push(deadline) - 1
    this.requestSlice()
  }

  disarm(deadline: Deadline): void {
    if (deadline.phase === "idle") return
    const isFresh = deadline.phase === "fresh"
    deadline.phase = "idle"
    const last = (isFresh ? this.fresh : this.heap).pop()!
    if (!isFresh) this.times.pop()
    if (last === deadline) return
    if (isFresh) this.fresh[(last.slot = deadline.slot)] = last
    else this.sift(last, deadline.slot)
  }

  remaining(deadline: Deadline): number {
    return Math.max(0, deadline.phase === "fresh" ? deadline.at : Math.ceil(deadline.at - this.now()))
  }

  /**
   * Begins a slice. It fires what was due when the sleeper woke, not what is due now: the event loop has polled its
   * sockets since then, so whatever arrived in time is already ahead in its mailbox.
   */
  expire(now: number): boolean {
    this.stamp(now)
    if (!this.overdue) return false
    const upTo = this.dueUpTo
    this.dueUpTo = -Infinity
    for (let first = this.heap[0]; first !== undefined && first.at <= upTo; first = this.heap[0]) {
      this.disarm(first)
      first.fire()
    }
    return true
  }

  /** Ends a slice. */
  settle(): void {
    if (this.fresh.length > 0) this.stamp(this.now())
    const next = this.heap.length > 0 ? this.times[0]! : Infinity
    if (next < this.wakeAt && !this.overdue) this.sleepUntil(next)
  }

  close(): void {
    this.sleeper?.interruptUnsafe()
    // No deadline is earlier than this, so none starts another sleeper.
    this.wakeAt = -Infinity
  }

  private stamp(now: number): void {
    if (this.fresh.length === 0) return
    for (const deadline of this.fresh) {
      deadline.at += now
      deadline.phase = "stamped"
      this.times.push(deadline.at)
      this.sift(deadline, this.heap.push(deadline) - 1)
    }
    this.fresh.length = 0
  }

  private sleepUntil(moment: number): void {
    this.sleeper?.interruptUnsafe()
    const wait = Math.ceil(moment - this.now())
    if (wait <= 0) return this.wake()
    this.wakeAt = moment
    this.sleeper = this.fork(Effect.map(this.clock.sleep(Duration.millis(wait)), () => this.wake()))
  }

  private wake(): void {
    this.wakeAt = Infinity
    this.dueUpTo = this.now()
    this.requestSlice()
  }

  /** Finds the deadline its place, starting from a free slot. */
  private sift(deadline: Deadline, free: number): void {
    const { heap } = this
    let slot = free
    while (slot > 0 && !this.firesBefore((slot - 1) >> 1, deadline.at, deadline))
      slot = this.move((slot - 1) >> 1, slot)
    for (let left = 2 * slot + 1; left < heap.length; left = 2 * slot + 1) {
      const child =
        left + 1 < heap.length && this.firesBefore(left + 1, this.times[left]!, heap[left]!) ? left + 1 : left
      if (!this.firesBefore(child, deadline.at, deadline)) break
      slot = this.move(child, slot)
    }
    heap[(deadline.slot = slot)] = deadline
    this.times[slot] = deadline.at
  }

  private firesBefore(slot: number, at: number, other: Deadline): boolean {
    const time = this.times[slot]!
    return time < at || (time === at && this.heap[slot]!.order < other.order)
  }

  /** Gives the slot that is free afterwards. */
  private move(from: number, to: number): number {
    ;(this.heap[to] = this.heap[from]!).slot = to
    this.times[to] = this.times[from]!
    return from
  }
}
