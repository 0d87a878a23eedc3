import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { ChildError, StartError } from "../errors.ts"
import type { HasPid, Pid, Signal } from "../Pid.ts"
import * as Reason from "../Reason.ts"
import { exit, fail, next, reply, type Step } from "../Step.ts"
import type { Options } from "../Supervisor.ts"
import type { Actor } from "./actor.ts"
import { Budget } from "./budget.ts"
import { Child, type ChildSpec, isIgnore, stopChildren } from "./child.ts"
import { succeeded } from "./operation.ts"
import { reportGiveUp } from "./reports.ts"
import type { Startable } from "./start.ts"
import type { Eventually } from "./step.ts"
import { type Retry, scheduleRetry, type Supervising, supervising } from "./supervising.ts"

type AnySpec = ChildSpec<HasPid, unknown>
type AnyOptions = Options<ReadonlyArray<AnySpec>>
type Next = Step<StaticSupervisor>
type Answer = Step<StaticSupervisor, unknown, unknown>
/** Yielding a child starts it. */
type Steps<A> = Generator<Effect.Effect<unknown> | Child, A, never>

function* start(child: Child): Steps<HasPid | StartError> {
  return yield child
}

class StaticSupervisor implements Supervising {
  /** In start order. */
  children: Array<Child> = []
  private readonly self: Actor
  private readonly options: AnyOptions
  private readonly budget: Budget
  private readonly retries = new Map<Child, Retry>()

  constructor(self: Actor, options: AnyOptions) {
    this.self = self
    this.options = options
    this.budget = new Budget(options)
  }

  get summary(): unknown {
    return { strategy: this.options.strategy, children: this.children.map((child) => child.info) }
  }

  /** Goes through the steps, on a fiber only where one needs it. Starting and restarting servers does not. */
  run<Last>(steps: Steps<Last>, value?: unknown): Eventually<Last> {
    for (let step = steps.next(value as never); ; step = steps.next(step.value.value as never)) {
      if (step.done) return step.value
      if (step.value instanceof Child) return step.value.startAnd(this.self, (started) => this.run(steps, started))
      if (!succeeded(step.value)) return Effect.map(step.value, (result) => this.run(steps, result))
    }
  }

  *init(): Steps<Next> {
    const specs = this.options.children
    const ids = new Set<string>()
    for (const spec of specs) {
      const fault = ids.has(spec.id) ? "duplicateId" : this.faultIn(spec)
      if (fault !== undefined) return exit(Reason.shutdown(new StartError({ process: spec.id, reason: fault })))
      ids.add(spec.id)
    }
    for (const spec of specs) {
      const started = yield* this.add(new Child(spec))
      if (!(started instanceof StartError) || isIgnore(started)) continue
      yield* this.stopAll()
      const { reason, holder } = started
      return exit(Reason.shutdown(new StartError({ process: spec.id, reason, ...(holder && { holder }) })))
    }
    return next(this)
  }

  info(message: Signal | Retry): Eventually<Next> {
    if (message._tag === "Retry") {
      const { child } = message
      if (this.retries.get(child) !== message) return next(this)
      this.retries.delete(child)
      return this.run(message.paid ? this.startGroup(child) : this.restart(child, message.reason))
    }
    if (message._tag !== "Exit" || message.from === undefined) return next(this)
    const child = this.children.find((it) => it.pid === message.from)
    if (child === undefined) return next(this)
    if (child.needsRestart(message.reason)) return this.run(this.restart(child, message.reason))
    this.retire(child)
    return child.spec.significant && this.isDone ? exit("shutdown") : next(this)
  }

  stopAll(): Effect.Effect<void> {
    return this.stopInReverse(this.children)
  }

  *startChild(spec: AnySpec, context: Context.Context<never>): Steps<Answer> {
    const known = this.find(spec.id)
    const fault = known === undefined ? this.faultIn(spec) : known.pid ? "alreadyStarted" : "alreadyPresent"
    if (fault !== undefined) {
      return fail(new StartError({ process: spec.id, reason: fault, ...(known?.pid && { holder: known.pid }) }), this)
    }
    const started = yield* this.add(new Child(spec, context))
    return started instanceof StartError ? fail(started, this) : reply(started, this)
  }

  *terminateChild(id: string): Steps<Answer> {
    const child = this.find(id)
    if (child === undefined) return fail(new ChildError({ child: id, reason: "notFound" }), this)
    yield* stopChildren(this.self, [child])
    const wasAwaited = this.retries.delete(child)
    this.retire(child)
    // Its siblings were stopped for its sake, and have nothing to wait for now.
    if (wasAwaited) yield* this.startAll(this.children.filter((it) => it.restarting && !this.retries.has(it)))
    return reply(undefined, this)
  }

  *restartChild(id: string): Steps<Answer> {
    const child = this.stopped(id)
    if (child instanceof ChildError) return fail(child, this)
    const started = yield* start(child)
    return started instanceof StartError ? fail(started, this) : reply(started.pid, this)
  }

  deleteChild(id: string): Answer {
    const child = this.stopped(id)
    if (child instanceof ChildError) return fail(child, this)
    this.drop(child)
    return reply(undefined, this)
  }

  private get isDone(): boolean {
    if (this.options.autoShutdown === "anySignificant") return true
    return !this.children.some((child) => child.spec.significant && child.status !== "stopped")
  }

  private faultIn({ significant, restart = "permanent" }: AnySpec): string | undefined {
    const never = (this.options.autoShutdown ?? "never") === "never"
    return significant && (never || restart === "permanent") ? "badSignificant" : undefined
  }

  private find(id: string): Child | undefined {
    return this.children.find((child) => child.id === id)
  }

  private stopped(id: string): Child | ChildError {
    const child = this.find(id)
    if (child === undefined) return new ChildError({ child: id, reason: "notFound" })
    return child.status === "stopped" ? child : new ChildError({ child: id, reason: child.status })
  }

  private *add(child: Child): Steps<HasPid | StartError> {
    const started = yield* start(child)
    const kept = !(started instanceof StartError) || (isIgnore(started) && child.restart !== "temporary")
    if (kept) this.children.push(child)
    return started
  }

  private drop(child: Child): void {
    this.children = this.children.filter((other) => other !== child)
  }

  /** Notes that a child has ended for good. */
  private retire(child: Child): void {
    child.pid = child.previous = undefined
    child.restarting = false
    if (child.restart === "temporary") this.drop(child)
  }

  private stopInReverse(children: ReadonlyArray<Child>): Effect.Effect<void> {
    return Effect.forEach(children.toReversed(), (child) => stopChildren(this.self, [child]), { discard: true })
  }

  /** The children that restart when `child` does. */
  private groupOf(child: Child): Array<Child> {
    const { strategy } = this.options
    if (strategy === "oneForOne") return [child]
    return this.children.slice(strategy === "oneForAll" ? 0 : this.children.indexOf(child))
  }

  private *restart(child: Child, reason: Reason.Reason): Steps<Next> {
    child.awaitRestart()
    const allowed = this.budget.spend(this.self.runtime.deadlines.now())
    const delay = allowed ? yield* child.nextDelay(this.self, reason, this.budget.windowMillis) : undefined
    if (delay === undefined) {
      reportGiveUp(this.self, child.id, reason)
      return exit("shutdown")
    }
    for (const sibling of this.groupOf(child).toReversed()) {
      if (sibling === child) continue
      sibling.previous = sibling.pid ?? sibling.previous
      this.retries.delete(sibling)
      yield* stopChildren(this.self, [sibling])
      if (sibling.restart === "temporary") this.drop(sibling)
      else sibling.restarting = delay > 0
    }
    if (delay === 0) return yield* this.startGroup(child)
    this.retryLater({ _tag: "Retry", child, reason, paid: true }, delay)
    return next(this)
  }

  private startGroup(child: Child): Steps<Next> {
    return this.startAll(this.groupOf(child))
  }

  private *startAll(children: ReadonlyArray<Child>): Steps<Next> {
    for (const child of children) {
      if (child.pid !== undefined) continue
      const started = yield* start(child)
      if (!(started instanceof StartError)) child.restarted(this.self)
      else if (isIgnore(started)) this.retire(child)
      else {
        child.awaitRestart()
        this.retryLater({ _tag: "Retry", child, reason: started.reason, paid: false }, 0)
        break
      }
    }
    return next(this)
  }

  private retryLater(retry: Retry, delay: number): void {
    this.retries.set(retry.child, retry)
    scheduleRetry(this.self, retry, delay)
  }
}

export const staticSupervisor: Startable<Pid> = supervising("Supervisor", {
  init: (options: AnyOptions, self: Actor) => {
    const it = new StaticSupervisor(self, options)
    return it.run(it.init())
  },
  calls: {
    startChild: (it: StaticSupervisor, spec: AnySpec, context: Context.Context<never>) =>
      it.run(it.startChild(spec, context)),
    terminateChild: (it: StaticSupervisor, id: string) => it.run(it.terminateChild(id)),
    restartChild: (it: StaticSupervisor, id: string) => it.run(it.restartChild(id)),
    deleteChild: (it: StaticSupervisor, id: string) => it.deleteChild(id),
    whichChildren: (it: StaticSupervisor) => reply(it.children.map((child) => child.info).toReversed(), it)
  }
})
