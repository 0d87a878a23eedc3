import * as Effect from "effect/Effect"
import type { SchedulerDispatcher } from "effect/Scheduler"
import type { Settings } from "../Otp.ts"
import type { Actor } from "./actor.ts"
import type { AnyFiber } from "./context.ts"
import type { Deadlines } from "./deadlines.ts"
import { Ring } from "./ring.ts"
import type { StallWatch } from "./stalls.ts"

export interface Job {
  run(): void
}

const stepsPerSlice = 4096
const sliceMillis = 2
const messagesPerTurn = 256
const operationsPerYield = 2048
const mostOvertakes = 16

/**
 * Runs what is ready, in slices short enough that sockets and timers get their turn.
 *
 * What a job sets off runs next, so a thousand requests are served one after another, each while its data is in the
 * processor's cache. After a few such jobs, or once the slice ends, whatever more they set off joins the back of the
 * queue: work that never ends gets one share in each round, however many wait behind it.
 */
export class RunQueue {
  /** How many messages a process may handle before it goes to the back of the queue. */
  readonly turnLength: number
  private readonly pace: number
  private readonly arrivals = new Ring<Job>()
  /** Always emptied first. */
  private readonly begun = new Ring<Job>()
  private joining = this.arrivals
  private overtakesLeft = 0
  private scheduled = false
  private steps = 0
  private operations = 0
  private sliceStart = 0
  private readonly dispatcher: SchedulerDispatcher
  private readonly deadlines: Deadlines
  private readonly watch: StallWatch
  private readonly pick: ((ready: number) => number) | undefined

  constructor(
    dispatcher: SchedulerDispatcher,
    deadlines: Deadlines,
    watch: StallWatch,
    { pick, preempt }: Pick<Settings, "pick" | "preempt">
  ) {
    this.dispatcher = dispatcher
    this.deadlines = deadlines
    this.watch = watch
    this.pick = pick
    this.turnLength = pick === undefined ? messagesPerTurn : 1
    this.pace = preempt ? 1 : operationsPerYield
  }

  get length(): number {
    return this.begun.size + this.arrivals.size
  }

  get isIdle(): boolean {
    return !this.scheduled
  }

  /** Whether the slice may run more user code. */
  get hasRoom(): boolean {
    return this.steps > 0
  }

  push(job: Job): void {
    this.joining.push(job)
    this.requestSlice()
  }

  /** Runs `job` before any that is pushed later. */
  pushSoon(job: Job): void {
    this.begun.push(job)
    this.requestSlice()
  }

  /** Runs `job` after every job that is ready now. */
  pushLast(job: Job): void {
    this.arrivals.push(job)
    this.requestSlice()
  }

  requestSlice(): void {
    if (this.scheduled) return
    this.scheduled = true
    // Through the context's scheduler, so that `TestClock.adjust` waits for the processes that it wakes.
    this.dispatcher.scheduleTask(this.runSlice, 0)
  }

  /** Accounts for one piece of user code, and says whether the slice has room for another. */
  ran(actor: Actor | undefined, handler: string): boolean {
    this.watch.ran(actor, handler)
    if (this.watch.elapsed > sliceMillis) this.endSliceIfLate()
    return --this.steps > 0
  }

  /** Makes a fiber give way now and then, so that a loop of sends starves neither their receivers nor the sockets. */
  paced<A>(fiber: AnyFiber, result: Effect.Effect<A>, operations = 1): Effect.Effect<A> {
    if ((this.operations += operations) < this.pace || fiber.cache.preventYield) return result
    this.operations = 0
    if (this.pace > 1) return Effect.andThen(Effect.yieldNow, result)
    return Effect.callback((resume) => this.push({ run: () => resume(result) }))
  }

  // Asks the context's clock too: under a test clock, where a slice ends must not depend on the machine.
  private endSliceIfLate(): void {
    if (this.deadlines.now() - this.sliceStart > sliceMillis) this.steps = 0
  }

  private readonly runSlice = (): void => {
    this.steps = stepsPerSlice
    this.operations = 0
    this.sliceStart = this.deadlines.now()
    this.watch.begin()
    try {
      // Firing timers is nobody's handler, and must not be blamed on the first one to run.
      if (this.deadlines.expire(this.sliceStart)) this.watch.ran(undefined, "timers")
      while (this.length > 0 && this.steps > 0) this.take().run()
    } finally {
      this.joining = this.arrivals
      this.watch.end()
      this.deadlines.settle()
      this.scheduled = false
      if (this.length > 0 || this.deadlines.overdue) this.requestSlice()
      else {
        this.begun.shrink()
        this.arrivals.shrink()
      }
    }
  }

  private take(): Job {
    const { begun, arrivals } = this
    if (this.pick !== undefined) {
      const chosen = this.pick(this.length)
      return chosen < begun.size ? begun.take(chosen) : arrivals.take(chosen - begun.size)
    }
    if (begun.size > 0) {
      if (--this.overtakesLeft === 0) this.joining = arrivals
      return begun.take()
    }
    this.overtakesLeft = mostOvertakes
    this.joining = begun
    return arrivals.take()
  }
}
