import type * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Schedule from "effect/Schedule"
import { StartError } from "../errors.ts"
import type { HasPid, Pid } from "../Pid.ts"
import * as Reason from "../Reason.ts"
import { type Actor, actorOf } from "./actor.ts"
import { reasonOf } from "./exiting.ts"
import { Start } from "./start.ts"
import { type Eventually, Pause } from "./step.ts"
import { after, Watch } from "./tie.ts"
import { defaultTimeout, toMillis } from "./time.ts"

export type Restart = "permanent" | "transient" | "temporary"

export interface ChildOptions {
  /** Names the child to its supervisor. The default is its name, or else its behaviour's. */
  readonly id?: string | undefined
  /** `permanent` (the default) always restarts, `transient` only after an abnormal end, `temporary` never. */
  readonly restart?: Restart | undefined
  /** How long it gets to stop before it is killed: 5 s for a worker, for ever for a supervisor. */
  readonly shutdown?: Duration.Input | "brutalKill" | undefined
  /** Whether its end counts towards the supervisor's `autoShutdown`. */
  readonly significant?: boolean | undefined
  /**
   * Delays each restart; the schedule's input is the exit reason. The supervisor gives up when the schedule ends, and
   * begins it anew once the child has stayed up for a whole restart window.
   */
  readonly backoff?: Schedule.Schedule<unknown, Reason.Reason> | undefined
}

/** How a supervisor starts and stops one child. `start` runs in the supervisor, and must link to it. */
export interface ChildSpec<out A extends HasPid = HasPid, out R = never> extends ChildOptions {
  readonly id: string
  readonly type: "worker" | "supervisor"
  readonly start: Effect.Effect<A, unknown, R>
}

export interface ChildInfo {
  readonly id: string
  readonly type: "worker" | "supervisor"
  readonly restart: Restart
  readonly status: "running" | "restarting" | "stopped"
  readonly pid: Pid | undefined
  readonly restarts: number
}

export const childSpec = <A extends HasPid, R>(
  defaultId: string,
  type: ChildSpec["type"],
  start: Effect.Effect<A, unknown, R>,
  options: (ChildOptions & { readonly name?: unknown }) | undefined
): ChildSpec<A, R> => ({
  id: options?.id ?? (typeof options?.name === "string" ? options.name : defaultId),
  type,
  start,
  restart: options?.restart,
  shutdown: options?.shutdown,
  significant: options?.significant,
  backoff: options?.backoff
})

type BackoffStep = (now: number, reason: Reason.Reason) => Effect.Effect<[unknown, Duration.Duration], unknown>

/** A supervisor's record of one child. */
export class Child implements ChildInfo {
  declare spec: ChildSpec<HasPid, unknown>
  /** The services of whoever added it, if that was not the supervisor. */
  declare readonly context: Context.Context<never> | undefined
  declare pid: Actor | undefined
  /** The process that a pending restart will replace. */
  declare previous: Actor | undefined
  declare restarting: boolean
  declare restarts: number
  declare private backoff: { readonly step: BackoffStep; lastRestart: number } | undefined

  constructor(spec: ChildSpec<HasPid, unknown>, context?: Context.Context<never>) {
    this.spec = spec
    this.context = context
    this.pid = undefined
    this.previous = undefined
    this.restarting = false
    this.restarts = 0
    this.backoff = undefined
  }

  get id(): string {
    return this.spec.id
  }

  get type(): ChildSpec["type"] {
    return this.spec.type
  }

  get restart(): Restart {
    return this.spec.restart ?? "permanent"
  }

  get status(): ChildInfo["status"] {
    return this.restarting ? "restarting" : this.pid === undefined ? "stopped" : "running"
  }

  get info(): ChildInfo {
    const { id, type, restart, status, pid, restarts } = this
    return { id, type, restart, status, pid, restarts }
  }

  needsRestart(reason: Reason.Reason): boolean {
    return this.restart === "permanent" || (this.restart === "transient" && !Reason.isQuiet(reason))
  }

  /** Starts it, from the supervisor's own fiber. The result is a StartError if that fails. */
  start(supervisor: Actor): Effect.Effect<HasPid | StartError> {
    const start = supervisor.borrow(
      this.context ?? supervisor.context,
      this.spec.start as Effect.Effect<HasPid, unknown>
    )
    return Effect.map(Effect.exit(start), (exit) => this.started(exit))
  }

  /** `start`, in a supervisor's callback. Starting a server runs none of its code there, so that needs no fiber. */
  startAnd<Next>(supervisor: Actor, proceed: (started: HasPid | StartError) => Eventually<Next>): Eventually<Next> {
    const { start } = this.spec
    if (!(start instanceof Start)) return Effect.map(this.start(supervisor), proceed)
    return new Pause(
      (resume) => start.beginUnder(supervisor, this.context ?? supervisor.context, resume),
      (outcome) => proceed(this.started(outcome as Exit.Exit<HasPid, unknown>))
    )
  }

  /** Notes that its process has gone, and that another is to follow. */
  awaitRestart(): void {
    this.previous = this.pid ?? this.previous
    this.pid = undefined
    this.restarting = true
  }

  /** Notes that the process just started replaces an earlier one. */
  restarted(supervisor: Actor): void {
    const { previous, pid } = this
    this.previous = undefined
    if (pid === undefined) return
    const { runtime } = supervisor
    this.restarts++
    runtime.restarts++
    if (this.backoff !== undefined) this.backoff.lastRestart = runtime.deadlines.now()
    if (runtime.events.wants("Restarted")) {
      runtime.events.emit({ _tag: "Restarted", supervisor, child: this.id, previous, pid })
    }
  }

  /** How long its next restart must wait, or nothing if its schedule has ended. */
  nextDelay(supervisor: Actor, reason: Reason.Reason, windowMillis: number): Effect.Effect<number | undefined> {
    const schedule = this.spec.backoff
    if (schedule === undefined) return Effect.succeed(0)
    return Effect.gen({ self: this }, function* () {
      if (this.backoff === undefined || supervisor.runtime.deadlines.now() - this.backoff.lastRestart >= windowMillis) {
        this.backoff = { step: yield* Schedule.toStep(schedule), lastRestart: Infinity }
      }
      this.backoff.lastRestart = Infinity
      const now = yield* Effect.clockWith((clock) => clock.currentTimeMillis)
      const [, delay] = yield* this.backoff.step(now, reason)
      return toMillis(delay)
    }).pipe(Effect.orElseSucceed(() => undefined))
  }

  private started(exit: Exit.Exit<HasPid, unknown>): HasPid | StartError {
    if (exit._tag === "Failure") {
      const reason = reasonOf(exit.cause)
      const error = Reason.squash(reason)
      return error instanceof StartError ? error : new StartError({ process: this.id, reason })
    }
    this.pid = actorOf(exit.value)
    this.restarting = false
    // As in OTP, what would start it again is not kept for a child that never is.
    if (this.restart === "temporary") this.spec = childSpec(this.id, this.type, Effect.never, this.spec)
    return exit.value
  }
}

export const isIgnore = (error: StartError): boolean => error.reason === "ignore"

/**
 * Asks all of `children` to stop at once, and kills each at its own deadline. Until then it also waits for a child's
 * finalizers, so that whatever the child held is free afterwards.
 */
export const stopChildren = (supervisor: Actor, children: Iterable<Child>): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const { runtime } = supervisor
    let left = 1
    const countDown = (): void => {
      if (--left === 0) runtime.queue.push({ run: () => resume(Effect.void) })
    }
    for (const child of children) {
      const { pid, spec } = child
      child.pid = undefined
      if (pid === undefined) continue
      const shutdown = spec.shutdown ?? (spec.type === "worker" ? defaultTimeout : Infinity)
      if (!pid.trapsExits || shutdown === "brutalKill") supervisor.unlink(pid)
      pid.signal(supervisor, shutdown === "brutalKill" ? "kill" : "shutdown")
      if (shutdown === "brutalKill" || (!pid.alive && pid.fiber === undefined)) continue
      left++
      awaitGone(pid, toMillis(shutdown), countDown)
    }
    countDown()
  })

/** Calls `gone` once the process and its finalizers have ended, or kills it after `millis`. */
export const awaitGone = (actor: Actor, millis: number, gone: () => void): void => {
  let waiting = true
  const done = (): void => {
    if (!waiting) return
    waiting = false
    deadline.release()
    actor.exit("killed")
    gone()
  }
  const afterFinalizers = (): unknown => (actor.fiber === undefined ? done() : actor.fiber.addObserver(done))
  const deadline = after(actor.runtime, millis, done)
  if (actor.alive) void new Watch(actor.runtime, actor, Infinity, afterFinalizers)
  else afterFinalizers()
}
