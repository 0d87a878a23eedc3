/** Who is attached to a room, and what each is sent. */
import type { Game } from "@croupier/game-kit"
import { appended, none } from "@croupier/game-kit/lists"
import { type Monitor, type Pid, Process } from "@croupier/otp"
import type { Answer, Attach, Delivery, Gone } from "../messages.ts"
import type { Transition } from "../room/reduce.ts"
import * as Update from "../room/Update.ts"

/** An `Attach`, with the local process that takes its deliveries. */
export interface Attaching extends Attach {
  readonly from: Pid<Delivery>
}

export interface Subscriber extends Update.Audience {
  readonly member: string
  readonly pid: Pid<Delivery>
  readonly hosts: boolean
  readonly relayed: boolean
  /** Set once it is added. */
  monitor: Monitor | undefined
}

export interface Parcel {
  readonly to: Subscriber
  readonly delivery: Delivery
}

export const subscriber = ({ member, from, views, intent, relayed }: Attaching, seat: number | null): Subscriber => ({
  member,
  pid: from,
  seat,
  views,
  hosts: intent._tag === "Host",
  relayed: relayed === true,
  monitor: undefined
})

export const parcel = (
  to: Subscriber,
  answer: Answer | undefined,
  updates: ReadonlyArray<Update.Update> = none,
  gone: Gone | undefined = undefined
): Parcel => ({ to, delivery: { _tag: "Delivery", member: to.member, answer, updates, gone } })

export const left: Gone = { why: "left", reason: "left the room" }
const replaced: Gone = { why: "replaced", reason: "the seat was resumed on another connection" }

/** A view that throws for spectators costs them that view. Who is watching must make no difference to the players. */
const spectated: typeof Update.of = (game, transition, audience) => {
  try {
    return Update.of(game, transition, audience)
  } catch {
    return Update.of(game, transition, { seat: null, views: false })
  }
}

/** All that a subscriber is to hear of some transitions, or nothing if that is nothing. The game's views may throw. */
export const news = (
  game: Game.Any,
  to: Subscriber,
  transitions: ReadonlyArray<Transition>,
  answer: Answer | undefined
): Parcel | undefined => {
  let updates: ReadonlyArray<Update.Update> = none
  let gone: Gone | undefined
  for (const transition of transitions) {
    const { entry, room, before } = transition
    const sitting = to.seat === null ? undefined : room.seats[to.seat]
    if (to.seat !== null && sitting?.id !== to.member) {
      if (before.seats[to.seat]?.id === to.member) gone = entry.t === "resume" ? replaced : left
      continue
    }
    if (entry.t === "drop" && entry.seat === to.seat) gone = left
    const update = gone ? undefined : (to.seat === null ? spectated : Update.of)(game, transition, to)
    if (update) updates = appended(updates, update)
    if (entry.t === "close") gone ??= { why: "closed", reason: entry.reason }
  }
  return answer || gone || updates.length > 0 ? parcel(to, answer, updates, gone) : undefined
}

export class Subscribers {
  readonly #self: Pid
  /** Seats come first, so finding a mover takes no longer among many spectators. */
  list: ReadonlyArray<Subscriber> = none

  constructor(self: Pid) {
    this.#self = self
  }

  get spectators(): number {
    return this.list.filter(({ seat, hosts }) => seat === null && !hosts).length
  }

  get hosted(): boolean {
    return this.list.some(({ hosts }) => hosts)
  }

  get(member: string): Subscriber | undefined {
    for (const subscriber of this.list) if (subscriber.member === member) return subscriber
    return undefined
  }

  /** A relay may have died before it was added, and then its `Down` comes behind later requests. */
  reaches(member: string): boolean {
    const subscriber = this.get(member)
    return subscriber !== undefined && (!subscriber.relayed || Process.isAliveUnsafe(subscriber.pid))
  }

  watchedBy(monitor: Monitor): Subscriber | undefined {
    return this.list.find((subscriber) => subscriber.monitor === monitor)
  }

  add(subscriber: Subscriber): void {
    this.remove(subscriber.member)
    subscriber.monitor = Process.monitorUnsafe(this.#self, subscriber.pid)
    const spectator = subscriber.seat === null ? -1 : this.list.findIndex(({ seat }) => seat === null)
    this.list = this.list.toSpliced(spectator < 0 ? this.list.length : spectator, 0, subscriber)
  }

  remove(member: string): void {
    const leaving = this.get(member)
    if (leaving === undefined) return
    Process.demonitorUnsafe(leaving.monitor!)
    this.list = this.list.filter((subscriber) => subscriber !== leaving)
  }

  send({ to, delivery }: Parcel): void {
    if (delivery.gone) this.remove(to.member)
    Process.sendUnsafe(to.pid, delivery)
  }
}
