import type { TimeoutKind } from "../StateMachine.ts"
import type { Alarm } from "../Transition.ts"
import { Letter } from "./mailbox.ts"
import type { Server } from "./server.ts"
import { type Tie, Watch } from "./tie.ts"
import { toMillis } from "./time.ts"
import type { AnyActions } from "./transition.ts"

/** A timeout's event. Its name is its kind. */
class Timeout extends Letter {
  timer: Tie | undefined = undefined
  cancelled = false
}

/** What a state machine has to do besides its mail: inserted and postponed events, and timeouts. */
export class Agenda {
  private readonly server: Server
  /** The next to be handled is last. */
  private readonly queued: Array<Letter> = []
  private readonly postponed: Array<Letter> = []
  /** Timeouts of 0, which come after the queued events and before the mailbox. */
  private readonly due: Array<Timeout> = []
  private readonly armed = new Map<string, Timeout>()

  constructor(server: Server) {
    this.server = server
  }

  /** Notes that an event is about to be handled. It answers false for a timeout that was cancelled on its way. */
  admit(event: Letter): boolean {
    if (event instanceof Timeout) {
      if (event.cancelled) return false
      if (this.armed.get(event.name) === event) this.armed.delete(event.name)
    }
    this.cancel("event")
    return true
  }

  /** Carries out a transition's actions. */
  plan(event: Letter, actions: AnyActions | undefined, changed: boolean): void {
    if (actions?.postpone) this.postponed.push(event)
    if (changed) {
      this.cancel("state")
      while (this.postponed.length > 0) this.queued.push(this.postponed.pop()!)
    }
    if (actions === undefined) return
    const { insert, eventTimeout, stateTimeout, timeouts } = actions
    for (const body of insert?.toReversed() ?? []) {
      this.queued.push(new Letter("continue", "internal", body, undefined, event.span))
    }
    if (eventTimeout !== undefined) this.set("event", eventTimeout)
    if (stateTimeout !== undefined) this.set("state", stateTimeout)
    for (const name in timeouts) this.set(`named:${name}`, timeouts[name]!)
  }

  /** The event that goes ahead of the mailbox, if there is one. */
  next(): Letter | undefined {
    const event = this.queued.pop() ?? this.due.shift()
    if (event?.call !== undefined) event.call.deferred = false
    return event
  }

  private set(kind: TimeoutKind, alarm: Alarm<unknown>): void {
    this.cancel(kind)
    if (alarm === "cancel") return
    const { server } = this
    const millis = toMillis(alarm.after)
    const timeout = new Timeout("timeout", kind, alarm.event)
    this.armed.set(kind, timeout)
    if (millis <= 0) this.due.push(timeout)
    else timeout.timer = new Watch(server.runtime, server, millis, () => server.deliver(timeout))
  }

  private cancel(kind: TimeoutKind): void {
    const timeout = this.armed.get(kind)
    if (timeout === undefined) return
    timeout.cancelled = true
    timeout.timer?.release()
    this.armed.delete(kind)
  }
}
