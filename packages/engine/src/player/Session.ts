/** One connection, whatever its protocol: reading at a fair pace, the journal, the limits, and hanging up. */
import type * as Journal from "@croupier/journal"
import { type Down, type Pid, Process, Timer } from "@croupier/otp"
import type { Connection } from "@croupier/tcp"
import type * as Effect from "effect/Effect"
import type { Gone } from "../messages.ts"
import { sayAll } from "../protocols/lines.ts"
import type { Update } from "../room/Update.ts"
import { Member, type MemberMessage, type Services } from "./Member.ts"
import type { Answered } from "./Membership.ts"
import type { Usher } from "./Usher.ts"
import type { Witness } from "./Witness.ts"

interface Notice {
  readonly _tag: "Readable" | "HungUp"
}

interface Deadline {
  readonly _tag: "Deadline"
  readonly reason: string
}

export type SessionMessage = MemberMessage | Notice | Deadline

export interface Setup extends Services {
  readonly self: Pid<SessionMessage>
  readonly connection: Connection.Connection
  readonly usher: Usher | undefined
  readonly witness: Witness | undefined
}

const mostBadLines = 100
const loginMillis = 30_000
const readable: Notice = { _tag: "Readable" }
const nothing = (): void => {}

/** Where the journal sends a connection's lines once they are on file. */
class Outlet implements Journal.Sink {
  readonly #connection: Connection.Connection
  readonly #player: Pid<Notice>

  constructor(connection: Connection.Connection, player: Pid<Notice>) {
    this.#connection = connection
    this.#player = player
  }

  write(text: string): void {
    this.#connection.write(text)
  }

  end(): void {
    this.#connection.end()
    Process.sendUnsafe(this.#player, { _tag: "HungUp" })
  }
}

export abstract class Session extends Member {
  declare readonly self: Pid<SessionMessage>
  name: string | undefined = undefined
  readonly protocol: string
  readonly connection: Connection.Connection
  protected readonly log: Journal.Connection
  readonly #witness: Witness | undefined
  /** The line in hand, unless it is a late move. */
  #heard: string | undefined = undefined
  #state: "open" | "closing" | "closed" = "open"
  #notified = false
  #inMatch = false
  #badLines = 0
  /** Whether another seat has gone since the prompt, and no line has been answered since. */
  #crossed = false
  #deadline: Timer.Timer | undefined = undefined
  /** The deadline that it has missed, until the next move shows by how much. */
  #missedAt: number | undefined = undefined

  constructor(setup: Setup, protocol: string, views: boolean) {
    const { self, connection, engine } = setup
    super(self, setup, views, setup.usher)
    this.#witness = setup.witness
    this.protocol = protocol
    this.connection = connection
    this.log = engine.journal.connect(
      { port: connection.port, peer: connection.peer, protocol },
      new Outlet(connection, self)
    )
    connection.onReadable(this.#notify)
  }

  abstract greet(): void
  /** Takes a line that is not blank. It must end in `accept` or `refuse`, now or when the room answers. */
  protected abstract line(text: string, wellFormed: boolean): void
  protected abstract tell(update: Update): void
  /** Whether a seat is held for `RESUME` even once its match is over. */
  protected abstract get lingers(): boolean
  /** Called when there is no answer to wait for, ahead of the next line. */
  protected proceed(): void {}

  /** Whether the socket is closed and the room knows. */
  get done(): boolean {
    return this.#state === "closed" && !this.busy && this.stay === undefined
  }

  handle(message: SessionMessage | Down): Effect.Effect<void> | void {
    switch (message._tag) {
      case "Readable":
        return void (this.#notified = false)
      case "Deadline":
        return this.#deadline && !Timer.readUnsafe(this.#deadline) ? this.hangUp(message.reason) : undefined
      case "HungUp":
        return void (this.#state = "closed")
      case "Interrupted":
        this.connection.unthrottle()
        return this.receive(message)
      default:
        return this.receive(message)
    }
  }

  /** Does all that can be done without waiting. Call it after each message. */
  pump(): void {
    while (!this.busy) {
      if (this.#state !== "open") return this.stay?.ask({ _tag: "Drop", linger: this.lingers }, nothing)
      if (this.engine.journal.holding) return this.#sitOutOutage()
      this.proceed()
      if (this.busy || this.#state !== "open") continue
      const input = this.connection.read()
      if (input === undefined) return this.#judge()
      if (typeof input === "string") this.#take(input, true)
      else if (input._tag === "Malformed") this.#take(input.text, false)
      else if (input._tag === "Blank") this.log.blank(input.count)
      else this.hangUp(input.reason)
    }
  }

  updated(update: Update): void {
    const { seat } = this.membership!
    if (seat !== null && update.began !== undefined) {
      this.#inMatch = true
      this.log.seat(update.began, seat)
    }
    if (seat !== null && update.timedOut === seat) this.log.removed("missed the clock")
    if (update.departed !== undefined && this.membership!.due !== undefined) this.#crossed = true
    this.tell(update)
    if (update.ending) this.leaveMatch()
  }

  /** Tells the journal that the lines from here on are no part of a match. */
  protected leaveMatch(): void {
    if (this.#inMatch) this.log.unseat()
    this.#inMatch = false
  }

  abstract override ended(gone: Gone): void

  protected say(lines: ReadonlyArray<string>): void {
    sayAll(this.log, lines)
  }

  protected accept(lines: ReadonlyArray<string>): void {
    this.#badLines = 0
    this.#crossed = false
    this.say(lines)
  }

  protected refuse(lines: ReadonlyArray<string>, reason: string): void {
    this.log.refused(reason)
    if (this.#inMatch && this.#heard !== undefined) this.#witness?.refused(this.#heard, reason, this.#crossed)
    this.#crossed = false
    this.say(lines)
    if (++this.#badLines <= mostBadLines) return
    const why = `sent ${this.#badLines} bad lines in a row`
    if (this.stay) this.log.removed(why)
    this.hangUp(why)
  }

  /** Call it for each move. It tells whether this is the first since a missed clock, and records how late it is. */
  protected noteIfLate(): boolean {
    if (this.#missedAt === undefined) return false
    const millis = this.engine.now() - this.#missedAt
    this.log.late(millis)
    this.#witness?.late(millis)
    this.#missedAt = this.#heard = undefined
    return true
  }

  /** Wraps what takes the room's answer to a move, so that the witness hears of it. */
  protected witnessed(move: string, answered: Answered): Answered {
    const witness = this.#witness
    if (witness === undefined || this.stay === undefined) return answered
    const { elapsed } = this.stay.clock
    return (refused) => {
      if (refused === undefined) witness.moved(move, elapsed)
      answered(refused)
    }
  }

  protected forgetMissedClock(): void {
    this.#missedAt = undefined
  }

  protected awaitLogin(): void {
    this.hangUpAfter(loginMillis, `did not log in within ${loginMillis / 1000} s`)
  }

  protected hangUpAfter(millis: number, reason: string): void {
    this.cancelHangUp()
    this.#deadline = Timer.sendAfterUnsafe(this.self, { _tag: "Deadline", reason }, millis)
  }

  protected cancelHangUp(): void {
    if (this.#deadline) Timer.cancelUnsafe(this.#deadline)
    this.#deadline = undefined
  }

  /** The socket closes once the lines sent so far are on file and written. */
  protected hangUp(reason: string): void {
    if (this.#state === "open") this.#state = "closing"
    this.log.close(reason)
  }

  #take(text: string, wellFormed: boolean): void {
    this.log.received(text)
    this.#heard = text
    this.line(text, wellFormed)
  }

  /** The seat has nothing more to say, so if its time is up, it has missed its clock. */
  #judge(): void {
    const { membership } = this
    if (!membership?.overdue) return
    this.#missedAt = membership.clock.deadline
    membership.timeOut()
  }

  #sitOutOutage(): void {
    if (this.#notified) return
    this.#notified = true
    this.engine.afterOutage(() => Process.sendUnsafe(this.self, readable))
  }

  readonly #notify = (): void => {
    // The listener hangs up when a Player is killed or shut down, and this is where the journal hears of it.
    if (!Process.isAliveUnsafe(this.self)) {
      return this.log.close(this.engine.mode === "running" ? "its process was killed" : "the node stopped")
    }
    if (this.#notified) return
    this.#notified = true
    Process.sendUnsafe(this.self, readable)
  }
}
