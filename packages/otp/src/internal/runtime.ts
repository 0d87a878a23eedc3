import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Scheduler from "effect/Scheduler"
import type { Settings } from "../Otp.ts"
import type { Actor } from "./actor.ts"
import { Cycles } from "./cycles.ts"
import { Deadlines } from "./deadlines.ts"
import type { Debug } from "./debug.ts"
import { Events } from "./events.ts"
import { FiberWatch } from "./fiberWatch.ts"
import { reportStall } from "./reports.ts"
import { Roster } from "./roster.ts"
import { RunQueue } from "./runQueue.ts"
import { StallWatch } from "./stalls.ts"
import { after } from "./tie.ts"
import { defaultTimeout, toMillis } from "./time.ts"

export interface RunningApplication {
  readonly name: string
  /** Missing once the application has ended. */
  root: Actor | undefined
  readonly stop: Effect.Effect<void>
}

/** Everything that the processes of one node share. */
export class Runtime {
  readonly _tag = "Otp"
  readonly actors = new Roster()
  readonly names = new Map<string, Actor>()
  /** In the order in which they started. */
  readonly applications = new Set<RunningApplication>()
  readonly events = new Events()
  readonly cycles = new Cycles()
  readonly debugged = new WeakMap<Actor, Debug>()
  readonly context: Context.Context<never>
  readonly deadlines: Deadlines
  readonly queue: RunQueue
  readonly fiberWatch: FiberWatch
  nextId = 1
  handled = 0
  restarts = 0
  /** Root fibers that have not ended. A killed process's runs on through its finalizers. */
  fibers = 0
  closed = false
  private onLastFiber: (() => void) | undefined

  constructor(context: Context.Context<never>, settings: Settings) {
    this.context = context
    this.deadlines = new Deadlines(Context.get(context, Clock.Clock), Effect.runForkWith(context))
    const scheduler = Context.get(context, Scheduler.Scheduler)
    const stalls = new StallWatch(toMillis(settings.slowHandler), reportStall)
    this.queue = new RunQueue(scheduler.makeDispatcher(), this.deadlines, stalls, settings)
    this.fiberWatch = new FiberWatch(scheduler, stalls, this.cycles)
    this.deadlines.requestSlice = () => this.queue.requestSlice()
  }

  /** Makes a new process known. It is born dead if its spawner, or the runtime, has already ended. */
  admit(actor: Actor, spawner: Actor | undefined, link: boolean): void {
    if (this.closed || spawner?.alive === false) return actor.exit("noproc")
    if (link && spawner !== undefined) actor.link((actor.parent = spawner))
    if (this.events.wants("Spawned")) this.events.emit({ _tag: "Spawned", pid: actor })
  }

  fiberEnded(): void {
    if (--this.fibers === 0) this.onLastFiber?.()
  }

  close(): Effect.Effect<void> {
    return Effect.callback((resume) => {
      this.closed = true
      for (const actor of this.actors.values()) actor.exit("killed")
      const finish = (): void => {
        grace.release()
        this.deadlines.close()
        resume(Effect.void)
      }
      const grace = after(this, defaultTimeout, finish)
      this.onLastFiber = finish
      if (this.fibers === 0) finish()
    })
  }
}
