import * as Context from "effect/Context"
import type * as Exit from "effect/Exit"
import * as Scheduler from "effect/Scheduler"
import * as Supervisor from "effect/Supervisor"
import { type AnyFiber, currentActor } from "./context.ts"
import type { Cycles } from "./cycles.ts"
import type { Server } from "./server.ts"
import type { StallWatch, Suspect } from "./stalls.ts"

/**
 * Times process code that something other than the run queue resumed: a sleep, a promise, a yield. As the scheduler it
 * sees a fiber begin to run, and as a supervisor it sees one block or end. During a slice it reads no clock.
 * It also tells `Cycles` which fibers wait for which, and a process when its root fiber has ended.
 */
export class FiberWatch implements Scheduler.Scheduler, Supervisor.Supervisor {
  private readonly scheduler: Scheduler.Scheduler
  private readonly stalls: StallWatch
  private readonly cycles: Cycles
  private readonly contexts = new WeakMap<Context.Context<never>, Context.Context<never>>()
  private running: AnyFiber | undefined = undefined
  private suspect: Suspect | undefined = undefined
  private since = 0
  private stopQueued = false

  constructor(scheduler: Scheduler.Scheduler, stalls: StallWatch, cycles: Cycles) {
    this.cycles = cycles
    this.scheduler = scheduler
    this.stalls = stalls
  }

  get executionMode(): Scheduler.Scheduler["executionMode"] {
    return this.scheduler.executionMode
  }

  /** The same services, for fibers that are to be timed. A process's children inherit that. */
  install(context: Context.Context<never>): Context.Context<never> {
    const outer = Context.get(context, Supervisor.Supervisor)
    // Combining gives back a supervisor that includes this one already.
    const supervisor = outer === undefined || outer === this ? this : Supervisor.combine(outer, this)
    if (supervisor === outer && Context.get(context, Scheduler.Scheduler) === this) return context
    let watched = this.contexts.get(context)
    if (watched === undefined) {
      watched = Context.add(Context.add(context, Scheduler.Scheduler, this), Supervisor.Supervisor, supervisor)
      this.contexts.set(context, watched)
    }
    return watched
  }

  makeDispatcher(): Scheduler.SchedulerDispatcher {
    return this.scheduler.makeDispatcher()
  }

  shouldYield(fiber: AnyFiber): boolean {
    if (!this.stalls.inSlice && fiber !== this.running) this.start(fiber)
    return this.scheduler.shouldYield(fiber)
  }

  onStart(): void {}

  onUnblock(): void {}

  onBlock(fiber: AnyFiber, on?: object): void {
    if (on !== undefined) this.cycles.blocked(fiber, on)
    if (fiber === this.running) this.stop()
  }

  onEnd(fiber: AnyFiber, exit: Exit.Exit<unknown, unknown>): void {
    this.onBlock(fiber)
    const actor = currentActor(fiber)
    if (actor?.fiber === fiber) actor.rootEnded(exit)
  }

  private start(fiber: AnyFiber): void {
    this.stop()
    const actor = currentActor(fiber)
    const handler = actor?.fiber === fiber ? ((actor as Partial<Server>).current?.name ?? "the body") : "a forked fiber"
    this.running = fiber
    this.suspect = actor && { actor, handler }
    this.since = performance.now()
    if (this.stopQueued) return
    // No hook tells of a fiber that yields, but it has done so by the next microtask.
    this.stopQueued = true
    void Promise.resolve().then(() => {
      this.stopQueued = false
      this.stop()
    })
  }

  private stop(): void {
    const { suspect } = this
    this.running = this.suspect = undefined
    if (suspect !== undefined) this.stalls.ranOutside(suspect, performance.now() - this.since)
  }
}
