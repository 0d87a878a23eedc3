import type * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { MailboxOptions } from "../Pid.ts"
import * as Reason from "../Reason.ts"
import { Actor } from "./actor.ts"
import { isGenerator, toEffect } from "./body.ts"
import { currentActor } from "./context.ts"
import { Driver, Receive } from "./drive.ts"
import type { Letter, Search } from "./mailbox.ts"
import { reportCrash } from "./reports.ts"
import type { Runtime } from "./runtime.ts"
import { after, type Tie } from "./tie.ts"
import { toMillis } from "./time.ts"

export type Match = (message: unknown) => boolean

/** A fiber that waits in `receive`. */
export interface Receiver {
  search: Search | undefined
  resume(outcome: Effect.Effect<unknown>): void
  /** Set for `receiveWithin`, whose result is an Option. */
  timer: Tie | undefined
  next: Receiver | undefined
}

const isMessage = (letter: Letter): boolean => letter.kind === "info" || letter.kind === "signal"

const searchFor = (match: Match | undefined): Search | undefined =>
  match && { matches: (letter) => isMessage(letter) && match(letter.body), lastSkipped: undefined }

const runBody = Effect.withFiber((fiber) => (currentActor(fiber) as PlainActor).takeBody())

/** A process that runs one Effect, and takes its own messages. */
export class PlainActor extends Actor {
  private body: unknown
  private receivers: Receiver | undefined = undefined
  /** Whether a letter has come that the receivers have not looked at. */
  private unseen = false
  private receiveAny: Receive | undefined = undefined

  constructor(
    runtime: Runtime,
    context: Context.Context<never>,
    body: unknown,
    label?: string,
    mailbox?: MailboxOptions
  ) {
    super(runtime, context, label, mailbox)
    this.body = body
  }

  get isReceiving(): boolean {
    return this.receivers !== undefined
  }

  protected get defaultLabel(): string {
    return "Process"
  }

  protected get hasWork(): boolean {
    return this.scope === undefined || (this.unseen && this.receivers !== undefined)
  }

  override deliver(letter: Letter): void {
    this.unseen = true
    super.deliver(letter)
  }

  receive(match?: Match): Effect.Effect<unknown> {
    return match === undefined ? (this.receiveAny ??= new Receive(this, undefined)) : new Receive(this, match)
  }

  receiveWithin(timeout: Duration.Input, match?: Match): Effect.Effect<unknown> {
    return this.wait(match, timeout)
  }

  takeBody(): Effect.Effect<unknown, unknown> {
    const { body } = this
    this.body = undefined
    return body === undefined ? Effect.interrupt : this.effectOf(body)
  }

  /** The Effect for a body, which is an Effect already or else a function of `self`. */
  effectOf(body: unknown): Effect.Effect<unknown, unknown> {
    const work = Effect.isEffect(body) ? body : (body as (self: PlainActor) => unknown)(this)
    return isGenerator(work) ? new Driver(this, work) : toEffect(work)
  }

  /** Receives on the current fiber. With a timeout, the result is an Option. */
  wait(match: Match | undefined, timeout: Duration.Input | undefined): Effect.Effect<unknown> {
    return Effect.callback((resume) => {
      if (!this.alive) return resume(Effect.interrupt)
      const search = searchFor(match)
      const millis = timeout === undefined ? undefined : toMillis(timeout)
      const letter = this.take(search)
      if (letter !== undefined)
        return resume(Effect.succeed(millis === undefined ? letter.body : Option.some(letter.body)))
      if (millis !== undefined && millis <= 0) return resume(Effect.succeedNone)
      const receiver: Receiver = { search, resume, timer: undefined, next: undefined }
      this.enlist(receiver)
      if (millis !== undefined) receiver.timer = after(this.runtime, millis, () => this.giveUp(receiver))
      return Effect.sync(() => this.dismiss(receiver))
    })
  }

  /** Hands the next message that matches to the receiver, from the run queue. */
  listen(receiver: Receiver, match: Match | undefined): void {
    receiver.search = searchFor(match)
    receiver.next = undefined
    this.enlist(receiver)
    if (!this.alive) this.forget()
    else if (this.mailbox.size > 0) {
      this.unseen = true
      this.wake()
    }
  }

  dismiss(receiver: Receiver): void {
    receiver.timer?.release()
    if (this.receivers === receiver) this.receivers = receiver.next
    for (let other = this.receivers; other !== undefined; other = other.next) {
      if (other.next === receiver) other.next = receiver.next
    }
  }

  protected takeTurn(): void {
    if (this.scope !== undefined) return this.serveReceivers()
    this.startFiber(runBody)
    this.runtime.queue.ran(this, "the body")
  }

  protected override finished(reason: Reason.Reason): void {
    if (Reason.isCrash(reason)) reportCrash(this, { reason, lastMessage: undefined, state: undefined })
    super.finished(reason)
  }

  protected forget(): void {
    this.body = undefined
    for (let receiver = this.receivers; receiver !== undefined; receiver = receiver.next) {
      const waiting = receiver
      waiting.timer?.release()
      // Even in an uninterruptible region, there is no use in waiting on a dead mailbox.
      this.runtime.queue.push({ run: () => waiting.resume(Effect.interrupt) })
    }
    this.receivers = undefined
  }

  private enlist(receiver: Receiver): void {
    let last = this.receivers
    while (last?.next !== undefined) last = last.next
    if (last === undefined) this.receivers = receiver
    else last.next = receiver
  }

  private take(search: Search | undefined): Letter | undefined {
    const letter = search === undefined ? this.mailbox.shift() : this.mailbox.take(search)
    if (letter === undefined) return undefined
    this.took(letter)
    // Only a server can answer a request; a plain process leaves it to its timeout.
    return isMessage(letter) ? letter : this.take(search)
  }

  // A letter leaves the mailbox only as its receiver resumes, so an interrupted receive consumes nothing.
  private serveReceivers(): void {
    const { queue } = this.runtime
    for (let left = queue.turnLength; left > 0 && this.unseen && queue.hasRoom; left--) {
      let receiver = this.receivers
      while (receiver !== undefined && !this.serve(receiver)) receiver = receiver.next
      this.unseen = receiver !== undefined && this.mailbox.size > 0
    }
  }

  private serve(receiver: Receiver): boolean {
    let outcome: Effect.Effect<unknown>
    try {
      const letter = this.take(receiver.search)
      if (letter === undefined) return false
      outcome = Effect.succeed(receiver.timer === undefined ? letter.body : Option.some(letter.body))
    } catch (defect) {
      outcome = Effect.die(defect)
    }
    this.resume(receiver, outcome)
    return true
  }

  private giveUp(receiver: Receiver): void {
    if (!this.serve(receiver)) this.resume(receiver, Effect.succeedNone)
  }

  private resume(receiver: Receiver, outcome: Effect.Effect<unknown>): void {
    this.dismiss(receiver)
    receiver.resume(outcome)
    this.runtime.queue.ran(this, "the code after a receive")
  }
}
