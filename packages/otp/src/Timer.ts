import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import { type Actor, actorOf } from "./internal/actor.ts"
import { resolveOn } from "./internal/address.ts"
import { type AnyFiber, currentActor, type Otp, runtimeOf } from "./internal/context.ts"
import { Operation } from "./internal/operation.ts"
import { Letter } from "./internal/mailbox.ts"
import type { Runtime } from "./internal/runtime.ts"
import { Tie } from "./internal/tie.ts"
import { toMillis } from "./internal/time.ts"
import type { Address, HasPid, Name } from "./Pid.ts"

declare const TimerBrand: unique symbol

/** A timer never fires early, and even one of 0 ms fires later, from the run queue. */
export interface Timer {
  readonly [TimerBrand]: true
}

declare const InterrupterBrand: unique symbol

/** A timer that interrupts a fiber. */
export interface Interrupter extends Timer {
  readonly [InterrupterBrand]: true
}

interface Alarm extends Timer {}
interface InterruptAlarm extends Interrupter {}

abstract class Alarm extends Tie {
  /** Ties the timer to `owner`, whose end cancels it. */
  start(owner: Actor | undefined, millis: number): this {
    if (owner?.alive !== false) this.hold(owner, millis)
    return this
  }

  get left(): number | false {
    return this.phase !== "idle" && this.runtime.deadlines.remaining(this)
  }

  targetExited(): void {}
}

class MessageAlarm extends Alarm {
  declare private readonly to: Address
  declare private readonly message: unknown
  declare private readonly every: number | undefined

  constructor(runtime: Runtime, to: Address, message: unknown, every: number | undefined) {
    super(runtime)
    this.to = to
    this.message = message
    this.every = every
  }

  fire(): void {
    const { deadlines } = this.runtime
    if (this.every === undefined) this.release()
    // Counted from when it was due, so that it does not drift; ticks that were missed altogether are skipped.
    else deadlines.arm(this, this.every - ((deadlines.now() - this.at) % this.every))
    resolveOn(this.runtime, this.to)?.deliver(new Letter("info", "info", this.message))
  }
}

class InterruptAlarm extends Alarm {
  declare private readonly fiber: AnyFiber
  /**
   * When it is due: `-Infinity` unless it has been put off, and `Infinity` while it is held. It stays where it is in the
   * deadline list until that earlier time comes.
   */
  declare private putOffTo: number

  constructor(runtime: Runtime, fiber: AnyFiber, millis: number) {
    super(runtime)
    this.fiber = fiber
    this.putOffTo = millis === Infinity ? millis : -Infinity
  }

  override get left(): number | false {
    if (this.target === undefined || this.putOffTo === -Infinity) return super.left
    return Math.max(0, Math.ceil(this.putOffTo - this.runtime.deadlines.now()))
  }

  restart(millis: number): void {
    if (this.target === undefined) return
    const { deadlines } = this.runtime
    this.putOffTo = millis === Infinity ? millis : deadlines.now() + millis
    if (millis === Infinity || (this.phase === "stamped" && this.putOffTo >= this.at)) return
    deadlines.disarm(this)
    this.arm(millis)
  }

  // It keeps its place on the owner until the interrupt has run, so that cancelling or restarting still stops it.
  fire(): void {
    if (this.putOffTo <= this.at) this.target!.afterMail(this)
    else if (this.putOffTo !== Infinity) this.arm(Math.max(0, this.putOffTo - this.runtime.deadlines.now()))
  }

  run(): void {
    if (this.target === undefined || this.phase !== "idle" || this.putOffTo === Infinity) return
    this.release()
    this.fiber.interruptUnsafe()
  }

  private arm(millis: number): void {
    this.putOffTo = -Infinity
    this.runtime.deadlines.arm(this, millis)
  }
}

const isName = (to: Address): to is Name => typeof to === "string" || !("pid" in to)

class SendLater extends Operation<Timer> {
  declare private readonly to: Address
  declare private readonly message: unknown
  declare private readonly millis: number
  declare private readonly repeats: boolean

  constructor(to: Address, message: unknown, millis: number, repeats: boolean) {
    super()
    this.to = to
    this.message = message
    this.millis = millis
    this.repeats = repeats
  }

  perform(fiber: AnyFiber): Effect.Effect<Timer> {
    const { to, millis, repeats } = this
    if (repeats && !(millis > 0)) throw new RangeError("an interval must be longer than 0")
    const sender = currentActor(fiber)
    const target = isName(to) ? undefined : actorOf(to)
    const alarm = new MessageAlarm(target?.runtime ?? runtimeOf(fiber), to, this.message, repeats ? millis : undefined)
    if (sender?.alive !== false) alarm.start(target ?? (repeats ? sender : undefined), millis)
    return alarm.runtime.queue.paced(fiber, Effect.succeed(alarm))
  }
}

interface SendTimer {
  (to: Name, message: unknown, delay: Duration.Input): Effect.Effect<Timer, never, Otp>
  <Message>(to: HasPid<Message>, message: NoInfer<Message>, delay: Duration.Input): Effect.Effect<Timer>
}

/** Sends a message later. A timer aimed at a pid ends with that process; a name is looked up when the timer fires. */
export const sendAfter: SendTimer = (to: Address, message: unknown, delay: Duration.Input) =>
  new SendLater(to, message, toMillis(delay), false)

/** Sends a message again and again. Aimed at a name, it ends with the process that set it. */
export const sendInterval: SendTimer = (to: Address, message: unknown, every: Duration.Input) =>
  new SendLater(to, message, toMillis(every), true)

/** `sendAfter` for plain handlers and callbacks. */
export const sendAfterUnsafe = <Message>(
  to: HasPid<Message>,
  message: NoInfer<Message>,
  delay: Duration.Input
): Timer => {
  const target = actorOf(to)
  return new MessageAlarm(target.runtime, target, message, undefined).start(target, toMillis(delay))
}

/**
 * Interrupts a fiber later, unless the timer is cancelled or `owner` ends first. The interrupt waits while the
 * owner works through the mail that it already has, so a cancel in answer to a message that came in time still wins.
 */
export const interruptAfterUnsafe = (
  owner: HasPid,
  fiber: Fiber.Fiber<unknown, unknown>,
  delay: Duration.Input
): Interrupter => {
  const actor = actorOf(owner)
  const millis = toMillis(delay)
  return new InterruptAlarm(actor.runtime, fiber, millis).start(actor, millis)
}

/**
 * Gives an interrupt a new delay, counted from now. `Infinity` holds it until the next restart. It costs less than
 * cancelling and setting another, and does nothing once the interrupt has happened or been cancelled.
 */
export const restartUnsafe = (timer: Interrupter, delay: Duration.Input): void =>
  (timer as InterruptAlarm).restart(toMillis(delay))

/** The milliseconds left, or false if the timer has fired or been cancelled. */
export const readUnsafe = (timer: Timer): number | false => (timer as Alarm).left

export const read = (timer: Timer): Effect.Effect<number | false> => Effect.sync(() => readUnsafe(timer))

/** Cancels a timer, and answers as `read` would have. A message that it has already sent stays in the mailbox. */
export const cancelUnsafe = (timer: Timer): number | false => {
  const left = readUnsafe(timer)
  ;(timer as Alarm).release()
  return left
}

class Cancel extends Operation<number | false> {
  declare private readonly alarm: Alarm

  constructor(alarm: Alarm) {
    super()
    this.alarm = alarm
  }

  perform(fiber: AnyFiber): Effect.Effect<number | false> {
    return this.alarm.runtime.queue.paced(fiber, Effect.succeed(cancelUnsafe(this.alarm)))
  }
}

export const cancel = (timer: Timer): Effect.Effect<number | false> => new Cancel(timer as Alarm)
