import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import type * as EffectExit from "effect/Exit"
import * as Hash from "effect/Hash"
import { NodeInspectSymbol } from "effect/Inspectable"
import * as Scope from "effect/Scope"
import type { Down, Exit, HasPid, MailboxOptions, Monitor, Pid } from "../Pid.ts"
import type { Reason } from "../Reason.ts"
import { Bound } from "./bound.ts"
import type { Call } from "./call.ts"
import { type AnyFiber, Current, currentActor } from "./context.ts"
import type { Message, TraceEvent } from "./events.ts"
import { reasonOf } from "./exiting.ts"
import * as Links from "./links.ts"
import { Letter, Mailbox } from "./mailbox.ts"
import type { Job } from "./runQueue.ts"
import type { Runtime } from "./runtime.ts"
import * as SmallSet from "./smallSet.ts"
import type { Row } from "./table.ts"
import type { Tie } from "./tie.ts"

export interface Watcher extends Monitor {
  readonly owner: Actor
  readonly pid: Actor
}

export type Tracer = (event: TraceEvent) => void

export interface Actor extends Pid<unknown, never> {}

// One function for all processes, since a closure for each would be held for as long as it lives.
const closeScope = (exit: EffectExit.Exit<unknown, unknown>): Effect.Effect<void> =>
  Effect.withFiber((fiber) => {
    const actor = currentActor(fiber)!
    return actor.fiber === fiber ? Scope.close(actor.scope!, exit) : Effect.void
  })

/** The process behind a pid: its mailbox, links and monitors, and how it ends. */
export abstract class Actor implements Job {
  declare readonly id: number
  declare readonly runtime: Runtime
  declare readonly mailbox: Mailbox
  declare readonly bound: Bound | undefined
  /** The services of whoever started it. */
  declare context: Context.Context<never>
  /** The process that started it with a link. */
  declare parent: Actor | undefined
  declare alive: boolean
  declare trapsExits: boolean
  declare name: string | undefined
  declare ownLabel: string | undefined
  declare rosterSlot: number
  declare firstLink: Links.Link | undefined
  declare linkCount: number
  declare monitoredBy: SmallSet.SmallSet<Watcher>
  declare monitoring: SmallSet.SmallSet<Watcher>
  declare ties: Tie | undefined
  /** Its entries in registries, which outlast it until each registry has handled its exit. */
  declare rows: SmallSet.SmallSet<Row>
  declare tracers: SmallSet.SmallSet<Tracer>
  /** The root fiber. A server has none until a callback first returns an Effect. */
  declare fiber: AnyFiber | undefined
  declare scope: Scope.Closeable | undefined
  /** The call on which the root fiber waits. */
  declare blockedOn: Call | undefined
  declare handled: number
  /** In the run queue, or taking its turn. */
  declare protected ready: boolean

  constructor(runtime: Runtime, context: Context.Context<never>, label?: string, mailbox?: MailboxOptions) {
    this.bound = mailbox && new Bound(this, mailbox)
    this.id = runtime.nextId++
    this.runtime = runtime
    this.mailbox = new Mailbox()
    this.context = context
    this.parent = undefined
    this.alive = true
    this.trapsExits = false
    this.name = undefined
    this.ownLabel = label
    this.firstLink = undefined
    this.linkCount = 0
    this.monitoredBy = undefined
    this.monitoring = undefined
    this.ties = undefined
    this.rows = undefined
    this.tracers = undefined
    this.fiber = undefined
    this.scope = undefined
    this.blockedOn = undefined
    this.handled = 0
    this.ready = false
    runtime.actors.add(this)
  }

  /** Handles what is in the mailbox, for one turn of the run queue. */
  protected abstract takeTurn(): void

  /** Whether a turn would find something to do. */
  protected abstract get hasWork(): boolean

  protected abstract get defaultLabel(): string

  /** Lets go of what a dead process no longer needs, since others may keep its pid. */
  protected abstract forget(): void

  get pid(): Pid<unknown, never> {
    return this
  }

  get label(): string {
    return this.ownLabel ?? this.name ?? this.defaultLabel
  }

  /** Why a call would get no answer, if that is already certain. */
  get refusal(): Reason | undefined {
    return undefined
  }

  deliver(letter: Letter): void {
    if (!this.alive) return
    this.mailbox.push(letter)
    this.wake()
  }

  wake(): void {
    if (this.ready || !this.hasWork) return
    this.ready = true
    this.runtime.queue.push(this)
  }

  run(): void {
    if (!this.alive) return this.fiber?.interruptUnsafe()
    this.takeTurn()
    this.ready = false
    if (this.alive) this.wake()
  }

  /** Runs `job` once the process has handled the mail that it has now, or has stopped getting on with it. */
  afterMail(job: Job): void {
    const all = this.handled + this.mailbox.size
    const look = (seen: number): void =>
      this.runtime.queue.pushLast({
        run: () => (this.ready && this.handled > seen && this.handled < all ? look(this.handled) : job.run())
      })
    look(this.handled)
  }

  /** Accounts for a letter that has left the mailbox. */
  took(letter: Letter): void {
    this.handled++
    this.runtime.handled++
    this.bound?.admit()
    if (this.tracers !== undefined) this.trace({ _tag: "Received", message: messageOf(letter) })
  }

  trace(event: TraceEvent): void {
    for (const tracer of SmallSet.items(this.tracers)) {
      try {
        tracer(event)
      } catch {
        // A faulty debugging aid must not harm what it watches.
        this.tracers = SmallSet.remove(this.tracers, tracer)
      }
    }
  }

  link(peer: Actor): void {
    Links.link(this, peer)
  }

  unlink(peer: Actor): void {
    Links.unlink(this, peer)
  }

  monitor(target: Actor): Watcher {
    const watcher = Equal.byReferenceUnsafe({ owner: this as Actor, pid: target } as Watcher)
    if (!this.alive) return watcher
    if (target.alive) {
      this.monitoring = SmallSet.add(this.monitoring, watcher)
      target.monitoredBy = SmallSet.add(target.monitoredBy, watcher)
    } else {
      this.deliverSignal({ _tag: "Down", monitor: watcher, pid: target, reason: "noproc" })
    }
    return watcher
  }

  demonitor(watcher: Watcher): void {
    this.monitoring = SmallSet.remove(this.monitoring, watcher)
    watcher.pid.monitoredBy = SmallSet.remove(watcher.pid.monitoredBy, watcher)
  }

  deliverSignal(signal: Exit | Down): void {
    this.deliver(new Letter("signal", "info", signal))
  }

  /** An exit signal that was sent on purpose, rather than over a link. */
  signal(from: Actor | undefined, reason: Reason): void {
    if (reason === "kill") this.exit("killed")
    else if (this.trapsExits) this.deliverSignal({ _tag: "Exit", from, reason })
    else if (reason !== "normal" || from === this) this.exit(reason)
  }

  /** Ends the process at once, and with it every process that its links bring down. */
  exit(reason: Reason): void {
    if (!this.alive) return
    this.markDead()
    // A list rather than recursion: a chain of links may be longer than the stack.
    const dying: Array<Actor> = [this]
    for (const actor of dying) actor.notify(reason, dying)
  }

  /** Runs `effect` in this process, but with someone else's services. */
  borrow<A, E>(context: Context.Context<never>, effect: Effect.Effect<A, E>): Effect.Effect<A, E> {
    return Effect.updateContext(effect, (own: Context.Context<never>) =>
      this.within(context, Context.getUnsafe(own, Scope.Scope))
    )
  }

  /** Runs `body` as the root fiber, with a scope of its own. The process ends when that has closed, unless it has let go of the fiber. */
  protected startFiber(body: Effect.Effect<unknown, unknown>): void {
    Effect.runForkWith(this.within(this.context, (this.scope ??= Scope.makeUnsafe())))(
      Effect.withFiber((fiber) => {
        this.fiber = fiber
        this.runtime.fibers++
        return Effect.onExit(body, closeScope)
      })
    )
  }

  /** Makes the root fiber an ordinary one, whose end is not the process's. */
  protected letGoOfFiber(): void {
    const { fiber, runtime } = this
    this.fiber = undefined
    fiber?.addObserver(() => runtime.fiberEnded())
  }

  rootEnded(exit: EffectExit.Exit<unknown, unknown>): void {
    this.fiber = this.scope = undefined
    this.finished(exit._tag === "Success" ? "normal" : reasonOf(exit.cause))
    this.runtime.fiberEnded()
  }

  /** The process's own code has ended, finalizers included. */
  protected finished(reason: Reason): void {
    this.exit(reason)
  }

  /** Whether a linked process that traps exits is told of this one's end. */
  protected announcesExitTo(_peer: Actor): boolean {
    return true
  }

  private within(context: Context.Context<never>, scope: Scope.Scope): Context.Context<never> {
    return Context.add(Context.add(this.runtime.fiberWatch.install(context), Current, this), Scope.Scope, scope)
  }

  private markDead(): void {
    this.alive = false
    this.runtime.actors.remove(this)
    if (this.name !== undefined) this.runtime.names.delete(this.name)
    // A hibernating server needs a fiber again, to close its scope.
    if (this.fiber === undefined && this.scope !== undefined) this.startFiber(Effect.never)
    // From the run queue, its finalizers never run on the killer's stack, yet begin before a successor's `init`.
    if (this.fiber !== undefined) this.runtime.queue.pushSoon(this)
  }

  protected notify(reason: Reason, dying: Array<Actor>): void {
    const { monitoredBy, monitoring } = this
    this.monitoredBy = this.monitoring = undefined
    for (let peer = Links.unlinkFirst(this); peer !== undefined; peer = Links.unlinkFirst(this)) {
      if (!peer.alive) continue
      if (peer.trapsExits) {
        if (this.announcesExitTo(peer)) peer.deliverSignal({ _tag: "Exit", from: this, reason })
      } else if (reason !== "normal") {
        peer.markDead()
        dying.push(peer)
      }
    }
    this.blockedOn?.callerExited()
    if (monitoring !== undefined) for (const watcher of SmallSet.items(monitoring)) this.demonitor(watcher)
    if (monitoredBy !== undefined) {
      for (const watcher of SmallSet.items(monitoredBy)) {
        watcher.owner.demonitor(watcher)
        watcher.owner.deliverSignal({ _tag: "Down", monitor: watcher, pid: this, reason })
      }
    }
    for (let tie = this.ties; tie !== undefined; tie = this.ties) {
      tie.release()
      tie.targetExited(this, reason)
    }
    this.mailbox.clear()
    this.bound?.admit()
    if (this.runtime.events.wants("Exited")) this.runtime.events.emit({ _tag: "Exited", pid: this, reason })
    this.context = Context.empty()
    this.parent = this.tracers = undefined
    this.forget()
  }

  toString(): string {
    return `<${this.id}>`
  }

  toJSON(): string {
    return this.toString()
  }

  [NodeInspectSymbol](): string {
    return this.toString()
  }

  [Equal.symbol](that: unknown): boolean {
    return this === that
  }

  [Hash.symbol](): number {
    return Hash.number(this.id)
  }
}

export const actorOf = (holder: HasPid): Actor => holder.pid as Actor

export const messageOf = ({ kind, name, body }: Letter): Message => ({
  kind,
  name,
  body: kind === "system" ? undefined : body
})
