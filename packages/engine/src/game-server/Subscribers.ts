/** Who is attached to a room, and what each is sent. */
import type { Game } from "@croupier/game-kit"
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
  relayed: relayed === true
})

export const parcel = (
  to: Subscriber,
  answer: Answer | undefined,
  updates: ReadonlyArray<Update.Update> = [],
  gone: Gone | undefined = undefined
): Parcel => ({ to, delivery: { _tag: "Delivery", member: to.member, answer, updates, gone } })

/** On the path of a move these lists have one item, and `push` would make room for seventeen. */
export const appended = <A>(list: Array<A>, item: A): Array<A> => (list.length === 0 ? [item] : (list.push(item), list))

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
  let updates: Array<Update.Update> = []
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
  readonly #all = new Map<string, { readonly subscriber: Subscriber; readonly monitor: Monitor }>()
  list: ReadonlyArray<Subscriber> = []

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
    return this.#all.get(member)?.subscriber
  }

  watchedBy(monitor: Monitor): Subscriber | undefined {
    return [...this.#all.values()].find((entry) => entry.monitor === monitor)?.subscriber
  }

  add(subscriber: Subscriber): void {
    this.remove(subscriber.member)
    this.#all.set(subscriber.member, { subscriber, monitor: Process.monitorUnsafe(this.#self, subscriber.pid) })
    this.list = this.list.concat(subscriber)
  }

  remove(member: string): void {
    const entry = this.#all.get(member)
    if (entry === undefined) return
    Process.demonitorUnsafe(entry.monitor)
    this.#all.delete(member)
    this.list = this.list.filter((subscriber) => subscriber !== entry.subscriber)
  }

  send({ to, delivery }: Parcel): void {
    if (delivery.gone) this.remove(to.member)
    Process.sendUnsafe(to.pid, delivery)
  }
}
