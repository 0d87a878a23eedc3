/**
 * One stay in one room, from the member's side. It outlives the room's GameServers: after a lost link it attaches
 * again by sequence number, so that its owner sees each update once and each command counts once.
 */
import { type Down, type Pid, Process, Timer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { randomBytes } from "node:crypto"
import type { Engine } from "../Engine.ts"
import type { Answer, Command, Delivery, Gone, Intent, Lost } from "../messages.ts"
import { type Address, type Refusal, refusal } from "../room/Settings.ts"
import type { Prompt, Update } from "../room/Update.ts"
import type { Link, Rooms } from "../Rooms.ts"
import { type Interrupted, MoveClock } from "./MoveClock.ts"

export interface Dial {
  readonly _tag: "Dial"
  readonly member: string
}

/** What the owning process must pass on to `handle`. */
export type RoomMessage = Delivery | Lost | Dial | Interrupted

export interface Owner {
  readonly self: Pid<RoomMessage>
  readonly engine: Engine["Service"]
  readonly rooms: Rooms["Service"]
  /** `prompted` still names the turn before this update. */
  updated(update: Update): void
  /** Only for a member that was admitted. */
  ended(gone: Gone): void
}

export type Answered = (refused: Refusal | undefined) => void

export const newMemberId = (): string => randomBytes(9).toString("base64url")

/** A room that loses its GameServer this often without getting a command done is given up. */
const mostLosses = 20
const longestWaitMillis = 1000
const returning: Intent = { _tag: "Return" }

export class Membership {
  readonly id: string
  readonly address: Address
  seat: number | null = null
  /** The turn of the last prompt, and that same turn for as long as the seat may still move in it. */
  prompted: number | undefined = undefined
  due: number | undefined = undefined
  /** The seat's time is up, and the verdict waits for whatever it had sent by then. */
  overdue = false
  over = false
  readonly clock: MoveClock
  readonly #owner: Owner
  readonly #views: boolean
  #intent: Intent
  #link: Link | undefined = undefined
  #attached = false
  #after: number | null = null
  #commands = 0
  #command: Command | undefined = undefined
  #answered: Answered | undefined
  #missed: number | undefined = undefined
  #losses = 0

  constructor(owner: Owner, id: string, address: Address, intent: Intent, views: boolean, answered: Answered) {
    this.id = id
    this.address = address
    this.clock = new MoveClock(owner.engine, owner.self)
    this.#owner = owner
    this.#intent = intent
    this.#views = views
    this.#answered = answered
    Process.sendUnsafe(owner.self, { _tag: "Dial", member: id })
  }

  /** Whether a command waits for its answer. There is one at a time. */
  get busy(): boolean {
    return this.#answered !== undefined
  }

  ask(command: Command, answered: Answered): void {
    this.#commands++
    this.#command = command
    this.#answered = answered
    if (this.#attached) this.#sendCommand()
  }

  /** Reports the missed clock, once `overdue` is set and the seat has no more to say. */
  timeOut(): void {
    this.#missed = this.due
    this.overdue = false
    this.due = undefined
    if (this.#attached) this.#sendTimeout()
  }

  /** Gives an Effect when the owner has to wait for something. */
  handle(message: RoomMessage | Down): Effect.Effect<void> | void {
    if (this.over) return
    switch (message._tag) {
      case "Delivery":
        return message.member === this.id ? this.#receive(message) : undefined
      case "Interrupted":
        return void (this.overdue ||= this.clock.expired())
      case "Dial":
        if (message.member !== this.id) return
        return Effect.map(this.#owner.rooms.connect(this.address, this.#owner.self), (link) => {
          this.#link = link
          link.send({ _tag: "Attach", member: this.id, intent: this.#intent, views: this.#views, after: this.#after })
        })
      case "Lost":
        return message.member === this.id ? this.#lose(message.since) : undefined
      case "Down":
        return this.#lose(undefined)
    }
  }

  #lose(since: number | undefined): void {
    if (this.#link === undefined) return
    this.#link.close()
    this.#link = undefined
    this.#attached = false
    if (since !== undefined && this.due !== undefined && this.clock.rewind(since, this.overdue)) this.overdue = false
    this.clock.suspend()
    if (++this.#losses > mostLosses) return this.#end({ why: "closed", reason: "the room keeps failing" })
    const dial: Dial = { _tag: "Dial", member: this.id }
    if (this.#losses < 4) Process.sendUnsafe(this.#owner.self, dial)
    else Timer.sendAfterUnsafe(this.#owner.self, dial, Math.min(longestWaitMillis, 2 ** this.#losses))
  }

  #receive({ answer, updates, gone }: Delivery): void {
    const attaching = answer !== undefined && !this.#attached
    if (answer) this.#answer(answer)
    for (const update of updates) {
      this.#after = update.seq
      this.#owner.updated(update)
      if (update.prompt !== undefined) this.#prompt(update.prompt)
    }
    if (gone) return this.#end(gone)
    if (attaching) {
      this.#attached = true
      this.clock.resume()
      if (this.#command) this.#sendCommand()
      this.#sendTimeout()
    }
    if (!attaching || !this.busy) this.#losses = 0
  }

  #answer({ id, seat, refusal: refused }: Answer): void {
    const answered = this.#answered
    if (answered === undefined || id < this.#commands) return
    if (id === 0 && refused) this.#end(undefined)
    else this.#after ??= -1
    // A join's settings would be kept for as long as the seat is.
    if (seat !== null) this.#intent = returning
    this.seat = seat
    this.#command = this.#answered = undefined
    answered(refused)
  }

  #prompt(prompt: Prompt | null): void {
    this.overdue = false
    this.#missed = undefined
    this.due = prompt?.turn
    this.prompted = prompt?.turn ?? this.prompted
    if (prompt === null || prompt.paused) this.clock.stop()
    else this.clock.start(prompt.ms)
  }

  #sendCommand(): void {
    this.#link!.send({ _tag: "Command", member: this.id, id: this.#commands, command: this.#command! })
  }

  #sendTimeout(): void {
    if (this.#missed !== undefined) this.#link!.send({ _tag: "Timeout", member: this.id, turn: this.#missed })
  }

  #end(gone: Gone | undefined): void {
    if (this.over) return
    this.over = true
    this.overdue = false
    this.due = undefined
    this.clock.discard()
    this.#link?.close()
    if (gone === undefined) return
    const answered = this.#answered
    const leaving = this.#command?._tag === "Leave" || this.#command?._tag === "Drop"
    this.#command = this.#answered = undefined
    answered?.(
      leaving ? undefined : refusal(this.#after === null ? "unavailable" : "finished", `Too late: ${gone.reason}`)
    )
    if (this.#after !== null) this.#owner.ended(leaving ? { ...gone, why: "left" } : gone)
  }
}
