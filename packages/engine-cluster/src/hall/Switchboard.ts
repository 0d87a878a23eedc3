/** A hall's sessions, and the links that they carry to its rooms. */
import { type Link, type Messages, type Rooms, Settings } from "@croupier/engine"
import { type Otp, type Pid, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { randomUUID } from "node:crypto"
import type { Incoming, Outgoing } from "./protocol.ts"
import { Relay, type RelayMessage } from "./Relay.ts"
import { Session } from "./Session.ts"

export interface Flush {
  readonly _tag: "Flush"
  readonly session: Session
}

interface Line {
  readonly session: Session
  readonly number: number
  readonly key: string
  readonly member: string
  readonly relay: Pid<RelayMessage>
  readonly link: Link
}

/** An `Attach` that waits to learn which of these sessions are alive. */
interface Held {
  /** The last poll of each that may have been on its way already, and so proves nothing. */
  readonly unheard: Map<Session, number>
  readonly send: () => void
}

export class Switchboard {
  readonly sessions: Map<string, Session> = new Map()
  readonly #self: Pid<Flush>
  readonly #rooms: Rooms["Service"]
  readonly #serves: (game: string) => boolean
  readonly #byMember = new Map<string, Line>()
  readonly #bySession = new Map<Session, Map<number, Line>>()
  readonly #held = new Set<Held>()

  constructor(self: Pid<Flush>, rooms: Rooms["Service"], serves: (game: string) => boolean) {
    this.#self = self
    this.#rooms = rooms
    this.#serves = serves
  }

  get links(): number {
    return this.#byMember.size
  }

  open(): string {
    const [id, session] = [randomUUID(), new Session()]
    this.sessions.set(id, session)
    this.#bySession.set(session, new Map())
    return id
  }

  close(id: string): void {
    const session = this.sessions.get(id)
    if (session === undefined) return
    for (const line of this.#bySession.get(session)!.values()) this.#end(line, "severed")
    this.sessions.delete(id)
    this.#bySession.delete(session)
    this.heardFrom(session, Infinity)
  }

  tick(): void {
    for (const [id, session] of this.sessions) {
      session.tick()
      if (session.expired) this.close(id)
    }
  }

  /** The session has made this poll, or with `Infinity` has ended. */
  heardFrom(session: Session, poll: number): void {
    for (const held of this.#held) {
      if (poll <= (held.unheard.get(session) ?? -1)) session.answer()
      else held.unheard.delete(session)
      if (held.unheard.size > 0) continue
      this.#held.delete(held)
      held.send()
    }
  }

  /** Gives an Effect when there is a room to find first. */
  take(session: Session, outgoing: Outgoing): Effect.Effect<void, never, Otp.Otp> | void {
    if (outgoing.request?._tag === "Attach" && "key" in outgoing) {
      return this.#attach(session, outgoing.link, outgoing.key, outgoing.request)
    }
    const line = this.#bySession.get(session)!.get(outgoing.link)
    if (line === undefined) return
    return outgoing.request === null ? this.#end(line, "departed") : line.link.send(outgoing.request)
  }

  #attach(
    session: Session,
    number: number,
    key: string,
    request: Messages.Attach
  ): Effect.Effect<void, never, Otp.Otp> {
    return Effect.gen({ self: this }, function* () {
      const { member } = request
      const address = Settings.addressOf(key)
      const reason = this.#objection(address)
      if (reason !== undefined) {
        const gone = { why: "closed", reason } as const
        return this.#tell(session, {
          link: number,
          delivery: { _tag: "Delivery", member, answer: undefined, updates: [], gone }
        })
      }
      // Only a member's latest link counts, so a command that was long on its way cannot follow its own repeat.
      const earlier = this.#byMember.get(member)
      if (earlier && earlier.number > number) return
      if (earlier) this.#end(earlier, "severed")

      const forward = (delivery: Messages.Delivery): void => this.#tell(session, { link: number, delivery })
      const { pid: relay } = yield* Effect.orDie(Relay.start(forward, { label: `relay:${key}` }))
      const link = yield* this.#rooms.connect(address, relay)
      const line = { session, number, key, member, relay, link }
      this.#byMember.set(member, line)
      this.#bySession.get(session)!.set(number, line)
      Process.onExitUnsafe(relay, () => {
        this.#forget(line)
        // The gateway passes over this if the link had ended anyway.
        this.#tell(session, { link: number, delivery: null })
      })
      const send = (): void => link.send({ ...request, relayed: true })
      if (request.intent._tag === "Resume" && request.after === null) this.#afterRollCall(line, send)
      else send()
    })
  }

  /** An Usher can name any room, and one that the database refused would hold up every room in its batch. */
  #objection({ game, room }: Settings.Address): string | undefined {
    if (!this.#serves(game)) return `the room's node was started without ${game}`
    return Result.isFailure(Settings.readRoom(room)) ? "no room can have that name" : undefined
  }

  /** A seat that lost its node gets its clock back, and one that did not must not. So the room has to know first. */
  #afterRollCall({ key, session }: Line, send: () => void): void {
    const others = [...this.#byMember.values()].filter((line) => line.key === key && line.session !== session)
    const unheard = new Map(others.map((line) => [line.session, line.session.polls]))
    if (unheard.size === 0) return send()
    for (const other of unheard.keys()) other.answer()
    this.#held.add({ unheard, send })
  }

  #tell(session: Session, news: Incoming): void {
    // Through the mailbox, so that all that one commit brings goes in one answer.
    if (session.add(news)) Process.sendUnsafe(this.#self, { _tag: "Flush", session })
  }

  /** A severed relay dies at once, so that the room hears of it ahead of whatever is sent next. */
  #end(line: Line, how: "departed" | "severed"): void {
    this.#forget(line)
    if (how === "severed") Process.exitUnsafe(line.relay, "shutdown")
    else Process.sendUnsafe(line.relay, { _tag: "Departed" })
  }

  #forget(line: Line): void {
    if (this.#byMember.get(line.member) === line) this.#byMember.delete(line.member)
    this.#bySession.get(line.session)?.delete(line.number)
  }
}
