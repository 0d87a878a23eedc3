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
import type { Eventually } from "./step.ts"
import { type Retry, scheduleRetry, type Supervising, supervising } from "./supervising.ts"

type AnySpec = ChildSpec<HasPid, unknown>
type Next = Step<DynamicSupervisor>
type Answer = Step<DynamicSupervisor, unknown, unknown>

class DynamicSupervisor implements Supervising {
  /** By the number of its pid, which is quicker to hash. A child that is restarting stays under its last. */
  private readonly byPid = new Map<number, Child>()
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

  info(message: Signal | Retry): Eventually<Next> {
    if (message._tag === "Retry") {
      const { child } = message
      if (this.byPid.get(child.previous!.id) !== child) return next(this)
      return message.paid ? this.startAgain(child) : this.restart(child, message.reason)
    }
    if (message._tag !== "Exit" || message.from === undefined) return next(this)
    const child = this.byPid.get(message.from.id)
    if (child?.pid === undefined || child.pid !== message.from) return next(this)
    if (child.needsRestart(message.reason)) return this.restart(child, message.reason)
    this.byPid.delete(child.pid.id)
    return next(this)
  }

  stopAll(): Effect.Effect<void> {
    return stopChildren(this.self, this.children)
  }

  startChild(spec: AnySpec, context: Context.Context<never>): Eventually<Answer> {
    const isFull = this.byPid.size >= (this.options.maxChildren ?? Infinity)
    const fault = spec.significant ? "badSignificant" : isFull ? "maxChildren" : undefined
    if (fault !== undefined) return fail(new StartError({ process: spec.id, reason: fault }), this)
    const child = new Child(spec, context)
    return child.startAnd(this.self, (started): Answer => {
      if (started instanceof StartError) return fail(started, this)
      this.byPid.set(started.pid.id, child)
      return reply(started, this)
    })
  }

  /** An untyped caller may pass a named client, which has no pid. */
  terminateChild(pid: Pid | undefined): Eventually<Answer> {
    const child = pid && this.byPid.get(pid.id)
    if (pid === undefined || child === undefined || (child.pid ?? child.previous) !== pid)
      return fail(new ChildError({ child: String(pid), reason: "notFound" }), this)
    this.byPid.delete(pid.id)
    return Effect.as(stopChildren(this.self, [child]), reply(undefined, this))
  }

  private budgetOf(child: Child): Budget {
    if (this.options.budget !== "perChild") return this.sharedBudget
    const budget = this.ownBudgets.get(child) ?? new Budget(this.options)
    this.ownBudgets.set(child, budget)
    return budget
  }

  private restart(child: Child, reason: Reason): Eventually<Next> {
    child.awaitRestart()
    const budget = this.budgetOf(child)
    if (!budget.spend(this.self.runtime.deadlines.now())) return this.giveUp(child, reason)
    return Effect.map(child.nextDelay(this.self, reason, budget.windowMillis), (delay): Eventually<Next> => {
      if (delay === undefined) return this.giveUp(child, reason)
      if (delay === 0) return this.startAgain(child)
      scheduleRetry(this.self, { _tag: "Retry", child, reason, paid: true }, delay)
      return next(this)
    })
  }

  private startAgain(child: Child): Eventually<Next> {
    return child.startAnd(this.self, (started): Next => {
      if (started instanceof StartError && !isIgnore(started)) {
        scheduleRetry(this.self, { _tag: "Retry", child, reason: started.reason, paid: false }, 0)
        return next(this)
      }
      this.byPid.delete(child.previous!.id)
      if (child.pid !== undefined) this.byPid.set(child.pid.id, child)
      child.restarted(this.self)
      return next(this)
    })
  }

  private giveUp(child: Child, reason: Reason): Next {
    reportGiveUp(this.self, child.previous!.label, reason)
    this.byPid.delete(child.previous!.id)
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
