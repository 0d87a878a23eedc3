import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { TaskError } from "../errors.ts"
import type { Reason } from "../Reason.ts"
import type { Finished, Options, Task } from "../Task.ts"
import type { Actor, Watcher } from "./actor.ts"
import { describe } from "./address.ts"
import { breakCycleThrough, Call } from "./call.ts"
import { awaitGone } from "./child.ts"
import { type AnyFiber, currentActor, runtimeOf } from "./context.ts"
import { Letter, type Search } from "./mailbox.ts"
import { PlainActor } from "./plainActor.ts"
import * as SmallSet from "./smallSet.ts"
import { Tie } from "./tie.ts"

export type AnyResult = Result.Result<unknown, unknown>

/** Hears when a task has an outcome. */
export interface Listener {
  heard(task: Handle): void
}

export interface Handle extends Task<unknown, unknown> {}

/** The owner's end of a task. It holds the outcome, so that waiting for it never searches a mailbox. */
export class Handle extends Tie {
  declare readonly pid: Actor
  declare readonly owner: Actor | undefined
  declare monitor: Watcher | undefined
  declare waits: SmallSet.SmallSet<Listener>
  /** What the body came to, or else why its process ended. */
  declare private result: AnyResult | undefined
  declare exitReason: Reason | undefined
  /** The owner has had the outcome, or has given it up. */
  declare spent: boolean

  constructor(fiber: AnyFiber, owner: Actor | undefined, body: unknown, { label = "Task", quiet }: Launch) {
    super(runtimeOf(fiber))
    const finish = (result: AnyResult): void => {
      if (quiet) owner?.unlink(this.pid)
      this.finish(result)
    }
    const run = (self: PlainActor): Effect.Effect<void> =>
      Effect.match(self.effectOf(body), {
        onSuccess: (value) => finish(Result.succeed(value)),
        onFailure: (error) => finish(Result.fail(error))
      })
    this.pid = new PlainActor(this.runtime, fiber.context, run, label)
    this.owner = owner
    this.monitor = this.waits = this.result = this.exitReason = undefined
    this.spent = false
    this.hold(this.pid, Infinity)
  }

  get isReady(): boolean {
    return !this.spent && (this.result !== undefined || this.exitReason !== undefined)
  }

  get hasFailed(): boolean {
    return this.isReady && this.result?._tag !== "Success"
  }

  /** How many messages about it have been put in the owner's mailbox. */
  get notices(): number {
    if (this.monitor === undefined) return 0
    return (this.result === undefined ? 0 : 1) + (this.pid.alive ? 0 : 1)
  }

  get outcome(): AnyResult | undefined {
    return this.isReady ? (this.result ?? Result.fail(this.error(this.exitReason!))) : undefined
  }

  error(reason: Reason): TaskError {
    return new TaskError({ task: describe(this.pid), reason })
  }

  fire(): void {}

  targetExited(_task: Actor, reason: Reason): void {
    this.exitReason = reason
    this.announce()
  }

  toJSON(): string {
    return describe(this.pid)
  }

  private finish(result: AnyResult): void {
    if (!this.pid.alive || this.spent) return
    this.release()
    this.result = result
    if (this.monitor !== undefined) {
      const finished: Finished = { _tag: "TaskFinished", task: this, result }
      this.owner!.deliver(new Letter("info", "info", finished))
    }
    this.announce()
  }

  private announce(): void {
    if (this.waits !== undefined && !this.spent) for (const wait of SmallSet.items(this.waits)) wait.heard(this)
  }
}

export interface Launch extends Options {
  readonly link: boolean
  /** Unlinks once there is a result, so that an owner that traps exits gets no message for each item of a stream. */
  readonly quiet?: boolean
}

/** Starts a task from `fiber`, which is its owner's or else its supervisor's. */
export const launch = (fiber: AnyFiber, owner: Actor | undefined, body: unknown, options: Launch): Handle => {
  const task = new Handle(fiber, owner, body, options)
  const { pid, runtime } = task
  runtime.admit(pid, currentActor(fiber), true)
  if (options.link && owner !== undefined && pid.alive) {
    if (owner.alive) owner.link(pid)
    else pid.exit("shutdown")
  }
  if (options.notify) task.monitor = owner?.monitor(pid)
  pid.wake()
  return task
}

/** What a wait is for. Only `await` can be part of a cycle of calls, since the others end by themselves. */
type Purpose = "await" | "yield"

class Wait extends Call {
  declare private pending: ReadonlyArray<Handle>
  declare private left: number

  constructor(target: Actor, purpose: Purpose, caller: Actor | undefined, pending: ReadonlyArray<Handle>) {
    super(target, purpose, caller)
    this.pending = pending
    this.left = pending.length
    this.deferred = purpose === "yield" || target === caller
    for (const task of pending) task.waits = SmallSet.add(task.waits, this)
  }

  heard(task: Handle): void {
    if (--this.left === 0 || (this.name === "await" && task.hasFailed)) this.settle(Effect.void)
  }

  override release(): void {
    for (const task of this.pending) task.waits = SmallSet.remove(task.waits, this)
    this.pending = []
    super.release()
  }

  protected override fail(): void {
    this.settle(Effect.void)
  }
}

export const checkOwner = (fiber: AnyFiber, task: Handle): void => {
  if (task.owner !== currentActor(fiber)) throw task.error("notOwner")
}

/** Waits until every task is ready or the time is up; to `await` is also to stop at the first failure. */
export const waitFor = (tasks: ReadonlyArray<Handle>, purpose: Purpose, millis: number): Effect.Effect<unknown> =>
  Effect.withFiber((fiber) => {
    for (const task of tasks) checkOwner(fiber, task)
    const pending = (tasks.length === 1 ? tasks : [...new Set(tasks)]).filter((task) => !task.isReady)
    const [first] = pending
    if (first === undefined || (purpose === "await" && tasks.some((task) => task.hasFailed))) return Effect.void
    // A wait ends with the process that it is tied to, so a wait for several is tied to their owner.
    const target = pending.length === 1 && !first.spent ? first.pid : first.owner!
    if (purpose === "await" && first.runtime.cycles.mayBeWaiting(target)) breakCycleThrough(first.owner!)
    return Effect.callback<unknown, unknown>((resume) =>
      // Another fiber of the owner may have run since the tasks were looked at.
      pending.some((task) => task.isReady)
        ? resume(waitFor(tasks, purpose, millis))
        : new Wait(target, purpose, first.owner, pending).begin(fiber, target, millis, resume)
    ) as Effect.Effect<unknown>
  })

/** Gives the tasks up: nothing more is heard of them, and what is already in the mailbox is removed. */
export const spend = (tasks: ReadonlyArray<Handle>): void => {
  let notices = 0
  let subjects: Set<unknown> | undefined
  for (const task of tasks) {
    task.spent = true
    if (task.monitor === undefined) continue
    notices += task.notices
    subjects = (subjects ?? new Set()).add(task).add(task.monitor)
    task.owner!.demonitor(task.monitor)
    task.monitor = undefined
  }
  if (notices === 0) return
  const owner = tasks[0]!.owner!
  const search: Search = {
    matches: ({ body }) => {
      const notice = body as { readonly _tag?: unknown; readonly task?: unknown; readonly monitor?: unknown } | null
      return subjects!.has(notice?._tag === "Down" ? notice.monitor : notice?._tag === "TaskFinished" && notice.task)
    },
    lastSkipped: undefined
  }
  while (notices > 0 && owner.mailbox.take(search) !== undefined) notices--
  owner.bound?.admit()
}

/** Unlinks and signals a task, kills it after `millis`, and until then waits for its finalizers too. */
export const halt = (task: Handle, signal: "shutdown" | "kill", millis: number): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const { pid, owner, runtime } = task
    owner?.unlink(pid)
    if (pid.alive) pid.signal(owner, signal)
    if (!pid.alive && pid.fiber === undefined) return resume(Effect.void)
    awaitGone(pid, millis, () => runtime.queue.push({ run: () => resume(Effect.void) }))
  })
