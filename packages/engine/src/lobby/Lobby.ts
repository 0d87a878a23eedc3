/** Seats together the players who name no room. It only points the way: the room itself has the last word. */
import { GenServer, type Pid, Process, type Signal, Timer } from "@croupier/otp"
import { take } from "effect/Iterable"
import type { Application, Assignment } from "../messages.ts"
import { keyOf, refusal } from "../room/Settings.ts"
import { Directory } from "./Directory.ts"

export interface Lapsed {
  readonly _tag: "Lapsed"
  readonly member: string
}

/** A place that is held for an applicant on the way to a room. */
interface Promised {
  readonly application: Application
  readonly room: string
  readonly timer: Timer.Timer
}

/** Only an applicant that was killed on its way takes this long. */
const promiseMillis = 5000

/** In a rush, tables are opened side by side, and this many latecomers are left to fill any gaps in them. */
const mostWaiting = 20

/** In a rush, thousands of tables are fully promised. A gap among them is found once those ahead of it have started. */
const mostSearched = 16

const stay = refusal("full", "No room has waited longer")

/** What the lobby must know of the rooms. */
export type Vacancies = Pick<Directory["Service"], "get" | "vacancies" | "newName">

export class Places {
  readonly #self: Pid<Lapsed>
  readonly #directory: Vacancies
  readonly #byMember = new Map<string, Promised>()
  /** By queue, then by room. */
  readonly #coming = new Map<string, Map<string, Set<Application>>>()
  /** By queue, the room that was promised last. */
  readonly #filling = new Map<string, string>()
  /** The keys of the rooms whose only player is moving out. */
  readonly #emptying = new Set<string>()

  /** It goes on holding the places of its `predecessor`, whose applicants are still on their way. */
  constructor(self: Pid<Lapsed>, directory: Vacancies, predecessor?: Places) {
    this.#self = self
    this.#directory = directory
    if (predecessor)
      for (const { application, room } of predecessor.#byMember.values()) this.#promise(application, room)
  }

  get held(): number {
    return this.#byMember.size
  }

  /** The keys of the rooms that someone is on the way to. */
  get expecting(): Array<string> {
    return Array.from(this.#byMember.values(), ({ application: { game }, room }) => keyOf({ game, room }))
  }

  /** Whether a table's last seats are promised, so that it is not known yet whether it will start or have room again. */
  isUndecided({ game, settings }: Application): boolean {
    if (settings.bots !== null) return false
    for (const [room, coming] of this.#coming.get(settings.queue!) ?? []) {
      const seated = this.#directory.get(keyOf({ game, room }))?.members ?? []
      const expected = [...coming].filter(({ member }) => !seated.includes(member)).length
      if (expected > 0 && seated.length + expected >= settings.seats) return true
    }
    return false
  }

  assign(application: Application): Assignment {
    const { member, game, name, settings, from } = application
    this.release(member)
    const coming = this.#coming.get(settings.queue!)
    if (from !== undefined && (coming?.has(from) || !this.#directory.get(keyOf({ game, room: from }))?.vacancy)) {
      return stay
    }
    for (const room of this.#candidates(application)) {
      const key = keyOf({ game, room })
      const seated = this.#directory.get(key)
      const expected = [...(coming?.get(room) ?? [])].filter((other) => !seated?.members.includes(other.member))
      if (this.#emptying.has(key) || (seated?.members.length ?? 0) + expected.length >= settings.seats) continue
      const taken = name !== null && (seated?.players.includes(name) || expected.some((other) => other.name === name))
      if (!taken) return this.#promise(application, room)
      // A port of its own has one table filling at a time, and its protocol says that a login is unique there.
      if (settings.exclusive) return refusal("name-taken", `${name} is at the table already`)
    }
    return from === undefined ? this.#promise(application, this.#directory.newName(game)) : stay
  }

  /** Gives the queue in which the member held a place, if it did. */
  release(member: string): string | undefined {
    const promised = this.#byMember.get(member)
    if (promised === undefined) return undefined
    const { application, room, timer } = promised
    const { game, settings, from } = application
    Timer.cancelUnsafe(timer)
    this.#byMember.delete(member)
    if (from !== undefined) this.#emptying.delete(keyOf({ game, room: from }))
    const rooms = this.#coming.get(settings.queue!)!
    rooms.get(room)!.delete(application)
    if (rooms.get(room)!.size === 0) rooms.delete(room)
    if (rooms.size === 0) {
      this.#coming.delete(settings.queue!)
      this.#filling.delete(settings.queue!)
    }
    return settings.queue!
  }

  /** The rooms that wait, oldest first, then those whose first player is still on the way, then the one being filled. */
  *#candidates({ game, settings, from }: Application): Generator<string> {
    if (settings.bots !== null) return
    const coming = this.#coming.get(settings.queue!)
    let searched = 0
    for (const { room } of this.#directory.vacancies(settings.queue!)) {
      if (room === from || searched++ === mostSearched) break
      yield room
    }
    const unopened = (room: string): boolean => !this.#directory.get(keyOf({ game, room }))?.members.length
    for (const room of take(coming?.keys() ?? [], mostSearched)) if (unopened(room)) yield room
    const filling = this.#filling.get(settings.queue!)
    if (filling === undefined || !coming?.has(filling)) return
    if (unopened(filling) || (from === undefined && this.#directory.get(keyOf({ game, room: filling }))?.vacancy))
      yield filling
  }

  #promise(application: Application, room: string): Assignment {
    const { member, game, settings, from } = application
    const rooms = this.#coming.get(settings.queue!) ?? new Map<string, Set<Application>>()
    this.#coming.set(settings.queue!, rooms.set(room, (rooms.get(room) ?? new Set<Application>()).add(application)))
    this.#filling.set(settings.queue!, room)
    if (from !== undefined) this.#emptying.add(keyOf({ game, room: from }))
    const timer = Timer.sendAfterUnsafe(this.#self, { _tag: "Lapsed", member }, promiseMillis)
    this.#byMember.set(member, { application, room, timer })
    return room
  }
}

/**
 * Applicants wait here while a table is undecided. If the next table were opened at once, and a player left the first
 * before it started, both would be left part-filled.
 */
class Queues {
  readonly places: Places
  /** By queue, then by member, in the order of their coming. */
  readonly #waiting = new Map<string, Map<string, readonly [Application, GenServer.From<Assignment>]>>()

  constructor(places: Places) {
    this.places = places
  }

  add(application: Application, from: GenServer.From<Assignment>): void {
    const { member, settings } = application
    this.places.release(member)
    this.#waiting.set(
      settings.queue!,
      (this.#waiting.get(settings.queue!) ?? new Map()).set(member, [application, from])
    )
    this.#advance(settings.queue!)
  }

  release(member: string): void {
    const queue = this.places.release(member)
    if (queue !== undefined) this.#advance(queue)
  }

  #advance(queue: string): void {
    const waiting = this.#waiting.get(queue)
    for (const [member, [application, from]] of waiting ?? []) {
      if (waiting!.size <= mostWaiting && this.places.isUndecided(application)) return
      waiting!.delete(member)
      if (from.caller && !Process.isAliveUnsafe(from.caller)) continue
      GenServer.replyToUnsafe(from, this.places.assign(application))
    }
    this.#waiting.delete(queue)
  }
}

export const Lobby = GenServer.make("Lobby", {
  *init(_: void, self: Pid<Lapsed>) {
    const directory = yield* Directory
    directory.places = new Places(self, directory, directory.places)
    return new Queues(directory.places)
  },
  calls: {
    assign: (queues, application: Application) =>
      GenServer.defer((from: GenServer.From<Assignment>) => {
        queues.add(application, from)
        return GenServer.next(queues)
      }),
    settle: (queues, member: string) => GenServer.reply(queues.release(member), queues)
  },
  info: (queues, message: Lapsed | Signal) => {
    if (message._tag === "Lapsed") queues.release(message.member)
    return GenServer.next(queues)
  },
  redact: ({ places }) => ({ placesHeld: places.held })
})
