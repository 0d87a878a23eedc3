import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Options } from "../DynamicSupervisor.ts"
import { ChildError, StartError } from "../errors.ts"
import type { HasPid, Pid, Signal } from "../Pid.ts"
import type { Reason } from "../Reason.ts"
import { exit, fail, next, reply, type Step } from "../Step.ts"
import type { Actor } from "./actor.ts"
import { Budget } from "./budget.ts"
import { Child, type ChildSpec, isIgnore, stopChildren } from "./child.ts"
import { reportGiveUp } from "./reports.ts"
import type { Startable } from "./start.ts"
import { type Retry, scheduleRetry, type Supervising, supervising } from "./supervising.ts"

type AnySpec = ChildSpec<HasPid, unknown>
type Next = Step<DynamicSupervisor>
type Answer = Step<DynamicSupervisor, unknown, unknown>

class DynamicSupervisor implements Supervising {
  /** A child that is restarting stays under its last pid. */
  private readonly byPid = new Map<Pid, Child>()
  private readonly self: Actor
  private readonly options: Options
  private readonly sharedBudget: Budget
  private readonly ownBudgets = new WeakMap<Child, Budget>()

  constructor(self: Actor, options: Options) {
    this.self = self
    this.options = options
    this.sharedBudget = new Budget(options)
  }

  get children(): IterableIterator<Child> {
    return this.byPid.values()
  }

  get summary(): unknown {
    return { children: this.byPid.size }
  }

  info(message: Signal | Retry): Next | Effect.Effect<Next> {
    if (message._tag === "Retry") {
      const { child } = message
      if (this.byPid.get(child.previous!) !== child) return next(this)
      return message.paid ? this.startAgain(child) : this.restart(child, message.reason)
    }
    const child = message._tag === "Exit" && message.from !== undefined ? this.byPid.get(message.from) : undefined
    if (child?.pid === undefined) return next(this)
    if (child.needsRestart(message.reason)) return this.restart(child, message.reason)
    this.byPid.delete(child.pid)
    return next(this)
  }

  stopAll(): Effect.Effect<void> {
    return stopChildren(this.self, this.children)
  }

  startChild(spec: AnySpec, context: Context.Context<never>): Answer | Effect.Effect<Answer> {
    const isFull = this.byPid.size >= (this.options.maxChildren ?? Infinity)
    const fault = spec.significant ? "badSignificant" : isFull ? "maxChildren" : undefined
    if (fault !== undefined) return fail(new StartError({ process: spec.id, reason: fault }), this)
    const child = new Child(spec, context)
    return Effect.map(child.start(this.self), (started) => {
      if (started instanceof StartError) return fail(started, this)
      this.byPid.set(started.pid, child)
      return reply(started, this)
    })
  }

  terminateChild(pid: Pid): Answer | Effect.Effect<Answer> {
    const child = this.byPid.get(pid)
    if (child === undefined) return fail(new ChildError({ child: String(pid), reason: "notFound" }), this)
    this.byPid.delete(pid)
    return Effect.as(stopChildren(this.self, [child]), reply(undefined, this))
  }

  private budgetOf(child: Child): Budget {
    if (this.options.budget !== "perChild") return this.sharedBudget
    const budget = this.ownBudgets.get(child) ?? new Budget(this.options)
    this.ownBudgets.set(child, budget)
    return budget
  }

  private restart(child: Child, reason: Reason): Effect.Effect<Next> {
    child.awaitRestart()
    const budget = this.budgetOf(child)
    if (!budget.spend(this.self.runtime.deadlines.now())) return Effect.succeed(this.giveUp(child, reason))
    return Effect.flatMap(child.nextDelay(this.self, reason, budget.windowMillis), (delay) => {
      if (delay === undefined) return Effect.succeed(this.giveUp(child, reason))
      if (delay === 0) return this.startAgain(child)
      scheduleRetry(this.self, { _tag: "Retry", child, reason, paid: true }, delay)
      return Effect.succeed(next(this))
    })
  }

  private startAgain(child: Child): Effect.Effect<Next> {
    return Effect.map(child.start(this.self), (started) => {
      if (started instanceof StartError && !isIgnore(started)) {
        scheduleRetry(this.self, { _tag: "Retry", child, reason: started.reason, paid: false }, 0)
        return next(this)
      }
      this.byPid.delete(child.previous!)
      if (child.pid !== undefined) this.byPid.set(child.pid, child)
      child.restarted(this.self)
      return next(this)
    })
  }

  private giveUp(child: Child, reason: Reason): Next {
    reportGiveUp(this.self, child.previous!.label, reason)
    this.byPid.delete(child.previous!)
    this.options.onGiveUp?.(child.previous!, reason)
    return this.options.budget === "perChild" ? next(this) : exit("shutdown")
  }
}

export const dynamicSupervisor: Startable<Pid> = supervising("DynamicSupervisor", {
  init: (options: Options, self: Actor) => new DynamicSupervisor(self, options),
  calls: {
    startChild: (it: DynamicSupervisor, spec: AnySpec, context: Context.Context<never>) => it.startChild(spec, context),
    terminateChild: (it: DynamicSupervisor, pid: Pid) => it.terminateChild(pid),
    whichChildren: (it: DynamicSupervisor) => reply(Array.from(it.children, (child) => child.info).toReversed(), it)
  }
})
