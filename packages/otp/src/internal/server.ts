import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import { BadReturnValue } from "../errors.ts"
import type { MailboxOptions, Signal } from "../Pid.ts"
import * as Reason from "../Reason.ts"
import { Actor, messageOf } from "./actor.ts"
import type { ViaName } from "./address.ts"
import { awaited, effectOf, toEffect } from "./body.ts"
import type { Outcome } from "./call.ts"
import type { ChildInfo } from "./child.ts"
import { exitWith, reasonOf } from "./exiting.ts"
import { Letter } from "./mailbox.ts"
import { reportCrash } from "./reports.ts"
import { type Done, RootLoop } from "./rootLoop.ts"
import type { Runtime } from "./runtime.ts"
import type { Starting } from "./start.ts"
import { Deferral, ignored, Pause, Step, unchanged } from "./step.ts"
import { Suspension } from "./suspension.ts"
import { type Tie, Watch } from "./tie.ts"
import { toMillis } from "./time.ts"

/** What tells one kind of server from another. Each callback may return a plain value, an Effect or a generator. */
export interface Behaviour {
  readonly name: string
  readonly type: "worker" | "supervisor"
  readonly trapExits: boolean
  readonly mailbox: MailboxOptions | undefined
  /** Gives a step; for `init`, a bare state will do. It gets every letter but Sys requests and the parent's exit. */
  handle(server: Server, letter: Letter): unknown
  terminate?: ((state: never, reason: Reason.Reason) => unknown) | undefined
  redact?: ((state: never) => unknown) | undefined
  sensitive?: boolean | undefined
  codeChange?: ((state: never, extra: unknown) => unknown) | undefined
  /** Stores a state that Sys is about to put in. */
  save?: ((server: Server, state: unknown) => Effect.Effect<unknown, unknown>) | undefined
  children?: ((state: never) => Iterable<ChildInfo>) | undefined
}

/** The body of a Sys request. It runs between callbacks, and ends by calling `answer` or `stop`. */
export type SystemRequest = (server: Server) => void

/**
 * The loop that every behaviour shares. A callback that returns a plain value runs straight from the run queue. One that
 * returns an Effect runs on the root fiber, which starts at the first such callback and lives as long as the process.
 */
export class Server extends Actor {
  declare readonly behaviour: Behaviour
  declare state: unknown
  declare via: ViaName | undefined
  /** The starter's wait, until `init` has returned. */
  declare starting: Starting | undefined
  declare suspension: Suspension | undefined
  /** The letter whose callback is running. */
  declare current: Letter | undefined
  /** `init`, a continue step or the idle timeout: a letter that goes ahead of the mailbox. */
  declare urgent: Letter | undefined
  declare stopping: Reason.Reason | undefined
  declare private idle: { readonly millis: number; readonly timer: Tie } | undefined
  declare private loop: RootLoop | undefined

  constructor(runtime: Runtime, context: Context.Context<never>, behaviour: Behaviour, label: string | undefined) {
    super(runtime, context, label, behaviour.mailbox)
    this.trapsExits = behaviour.trapExits
    this.behaviour = behaviour
    this.state = undefined
    this.via = undefined
    this.starting = undefined
    this.suspension = undefined
    this.current = undefined
    this.urgent = undefined
    this.stopping = undefined
    this.idle = undefined
    this.loop = undefined
  }

  override get refusal(): Reason.Reason | undefined {
    return this.stopping
  }

  /** The state as crash reports and tools may show it. */
  get shownState(): unknown {
    const { redact } = this.behaviour
    if (redact === undefined || this.state === undefined) return this.state
    try {
      return redact(this.state as never)
    } catch {
      return "(redact failed)"
    }
  }

  protected get defaultLabel(): string {
    return this.via?.label ?? this.behaviour.name
  }

  protected get hasWork(): boolean {
    if (this.current !== undefined) return false
    return this.urgent !== undefined || this.mailbox.size > (this.suspension?.skipped ?? 0)
  }

  /** Runs `terminate`, sends `reply` to the call in hand, and exits. */
  stop(reason: Reason.Reason, reply?: Outcome): void {
    if (!this.alive) return
    this.stopping = reason
    const { terminate } = this.behaviour
    const finish = (last: Reason.Reason): void => {
      if (reply !== undefined) this.reply(reply)
      this.finish(last)
    }
    if (terminate === undefined || this.starting !== undefined) return finish(reason)
    this.attempt(
      () => awaited(terminate(this.state as never, reason)),
      (exit) => finish(exit._tag === "Success" ? reason : reasonOf(exit.cause))
    )
  }

  /** Runs user code that may be effectful, holding back the mailbox until `done` has been called. */
  attempt(code: () => unknown, done: Done): void {
    this.perform(
      Effect.suspend(() => toEffect(code())),
      done
    )
  }

  suspend(): void {
    this.suspension ??= new Suspension((letter) => letter.kind === "system" || this.parentExit(letter) !== undefined)
  }

  /** Ends a Sys request, which leaves the idle timeout as it was. */
  answer(outcome: Outcome): void {
    this.current?.call?.settle(outcome)
    this.current = undefined
    if (this.idle !== undefined && this.suspension === undefined) this.armIdle(this.idle.millis)
  }

  protected takeTurn(): void {
    const { queue } = this.runtime
    for (let left = queue.turnLength; left > 0 && this.alive && this.current === undefined; left--) {
      const letter = this.nextLetter()
      if (letter === undefined) return
      this.handle(letter)
      if (!queue.ran(this, letter.name)) return
    }
  }

  protected override announcesExitTo(peer: Actor): boolean {
    // The starter learns of a failed start from its result.
    return this.starting === undefined || peer !== this.parent
  }

  protected override finished(reason: Reason.Reason): void {
    if (this.alive ? !Reason.isQuiet(reason) : Reason.isCrash(reason)) {
      const crash = { reason, lastMessage: this.current && messageOf(this.current), state: this.shownState }
      reportCrash(this, crash, this.behaviour.sensitive)
    }
    super.finished(reason)
  }

  protected forget(): void {
    this.state = this.urgent = this.current = this.idle = this.loop = this.starting = undefined
  }

  private nextLetter(): Letter | undefined {
    const { urgent } = this
    if (urgent !== undefined) {
      this.urgent = undefined
      if (this.tracers !== undefined) this.trace({ _tag: "Received", message: messageOf(urgent) })
      return urgent
    }
    const letter = this.suspension === undefined ? this.mailbox.shift() : this.suspension.take(this.mailbox)
    if (letter !== undefined) this.took(letter)
    return letter
  }

  private parentExit(letter: Letter): Reason.Reason | undefined {
    if (letter.kind !== "signal" || this.parent === undefined) return undefined
    const signal = letter.body as Signal
    return signal._tag === "Exit" && signal.from === this.parent ? signal.reason : undefined
  }

  private handle(letter: Letter): void {
    this.current = letter
    this.idle?.timer.release()
    if (letter.kind === "system") return (letter.body as SystemRequest)(this)
    this.idle = undefined
    const parentReason = this.parentExit(letter)
    if (parentReason !== undefined) return this.stop(parentReason)
    try {
      this.interpret(this.behaviour.handle(this, letter))
    } catch (defect) {
      this.crash(letter, defect)
    }
  }

  private crash(letter: Letter, defect: unknown): void {
    // A step that cannot be carried out has already let go of its letter, and no other may be taken now.
    this.current = letter
    this.stop(Reason.crash(Cause.die(defect)))
  }

  private pause(letter: Letter, { begin, proceed }: Pause): void {
    begin((outcome) => {
      if (!this.alive) return
      try {
        this.interpret(proceed(outcome))
      } catch (defect) {
        this.crash(letter, defect)
      }
      this.wake()
    })
  }

  private interpret(result: unknown): void {
    const letter = this.current
    if (letter === undefined) return
    if (result instanceof Step) return this.apply(letter, result)
    if (result instanceof Pause) return this.pause(letter, result)
    const { call, span } = letter
    if (result instanceof Deferral && call !== undefined) {
      call.deferred = true
      try {
        result = result.handle(call)
      } catch (defect) {
        return this.crash(letter, defect)
      }
      return this.interpret(result)
    }
    const effect = effectOf(result)
    if (effect !== undefined) return this.perform(span ? Effect.withParentSpan(effect, span) : effect, undefined)
    if (letter.kind === "init") return this.apply(letter, new Step(result, undefined, undefined, undefined))
    this.stop(Reason.crash(Cause.die(new BadReturnValue({ handler: `${letter.name} of ${this.behaviour.name}` }))))
  }

  private apply(letter: Letter, step: Step): void {
    if (step.state !== unchanged) this.state = step.state
    if (step === ignored && this.starting !== undefined) this.starting.ignored = true
    if (step.stop !== undefined) return this.stop(step.stop, step.reply)
    if (step.reply !== undefined) this.reply(step.reply)
    else if (letter.call !== undefined) letter.call.deferred = true
    if (this.starting !== undefined) this.starting = this.starting.succeed()
    this.current = undefined
    if (this.tracers !== undefined) this.trace({ _tag: "Handled", state: this.shownState })
    const { after } = step
    if (after === undefined) return
    if (after.hibernate) this.hibernate()
    if ("continue" in after) this.urgent = new Letter("continue", "continue", after.continue, undefined, letter.span)
    else if (after.timeout !== undefined) this.armIdle(toMillis(after.timeout))
  }

  /** Answers the call in hand, if there is one. */
  reply(outcome: Outcome): void {
    const call = this.current?.call
    if (call === undefined) return
    if (this.tracers !== undefined) this.trace({ _tag: "Replied", to: call.caller, value: shownReply(outcome) })
    call.settle(outcome)
  }

  private hibernate(): void {
    const { loop } = this
    this.loop = undefined
    this.letGoOfFiber()
    loop?.end(Effect.void)
  }

  private armIdle(millis: number): void {
    const timer = new Watch(this.runtime, this, millis, (exited) => {
      if (exited !== undefined || this.mailbox.size > 0) return
      this.urgent = new Letter("timeout", "timeout", undefined)
      this.wake()
    })
    this.idle = { millis, timer }
  }

  private finish(reason: Reason.Reason): void {
    if (this.scope === undefined) return this.finished(reason)
    const ending = reason === "normal" ? Effect.void : exitWith(reason)
    if (this.loop !== undefined) this.loop.end(ending)
    else if (this.alive) this.startFiber(ending)
  }

  private perform(work: Outcome, done: Done | undefined): void {
    if (!this.alive) return
    if (this.loop !== undefined) return this.loop.submit(work, done)
    const loop = (this.loop = new RootLoop((exit, custom) => {
      if (!this.alive) return
      if (custom !== undefined) custom(exit)
      else if (exit._tag === "Success") this.interpret(exit.value)
      else this.stop(reasonOf(exit.cause))
      this.wake()
    }))
    loop.submit(work, done)
    this.startFiber(loop.effect)
  }
}

const shownReply = (outcome: Outcome): unknown => {
  const exit = outcome as Exit.Exit<unknown, unknown>
  return exit._tag === "Success" ? exit.value : Cause.squash(exit.cause)
}
