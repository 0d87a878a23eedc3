/** A room's state and its one way to change: work out everything that follows from an entry, commit it, then tell. */
import { type Game, Random } from "@croupier/game-kit"
import { appended, none } from "@croupier/game-kit/lists"
import * as Effect from "effect/Effect"
import type { Engine } from "../Engine.ts"
import type { Directory } from "../lobby/Directory.ts"
import type { Store, StoreRecord } from "../MatchStore.ts"
import type { Answer, Summary } from "../messages.ts"
import type { Entry } from "../room/Entry.ts"
import { reduce, type Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"
import { type Refusal, refusal } from "../room/Settings.ts"
import type { Bots } from "./Bots.ts"
import * as decide from "./decide.ts"
import { describeThrown } from "./describeThrown.ts"
import { type Mark, markAmong, markOf, mayCut, recordOf } from "./log.ts"
import { left, news, type Parcel, parcel, type Subscriber, type Subscribers } from "./Subscribers.ts"

/** What is left to do before the next message: nothing, as on the path of a move, or an Effect. */
export type Work = Effect.Effect<void> | undefined

export const run = (work: () => Work): Effect.Effect<void> => Effect.suspend(() => work() ?? Effect.void)

/** The member whose command an entry is, and who is owed an answer. */
export interface Asker {
  readonly subscriber: Subscriber
  readonly id: number
}

export interface Surroundings {
  readonly key: string
  readonly game: Game.Any
  readonly engine: Engine["Service"]
  readonly store: Store
  readonly directory: Directory["Service"]
  readonly subscribers: Subscribers
  readonly bots: Bots
}

interface Plan {
  readonly transitions: ReadonlyArray<Transition>
  readonly records: ReadonlyArray<StoreRecord>
  readonly parcels: ReadonlyArray<Parcel>
  readonly room: Room.Room
  readonly mark: Mark | undefined
}

const fault = refusal("internal", "The game's rules failed, and nothing has changed")

export class Ledger {
  room: Room.Room
  /** The number of the next entry. */
  seq = 0
  /** Set once the log is released or has a new owner. */
  finished = false
  /** Set while members may still be on their way back from an earlier GameServer. A room that closes waits for them. */
  mustering = false
  readonly #around: Surroundings
  readonly #epoch: number
  /** Where the log will next be cut. */
  #mark: Mark | undefined = undefined
  /** Set once the store has shown that it commits at once. With any other, as in a cluster, news may be lost on its way. */
  #direct = false
  #warned = false

  constructor(around: Surroundings, epoch: number, room: Room.Room) {
    this.#around = around
    this.#epoch = epoch
    this.room = room
  }

  /** Carries on from a log that an earlier GameServer wrote. */
  restore(transitions: ReadonlyArray<Transition>): void {
    this.#mark = markAmong(transitions)
    this.#absorb(transitions)
    this.announce()
  }

  announce(): void {
    const { key, directory, subscribers } = this.#around
    directory.announce(key, this.room.closed ? undefined : summaryOf(this.room, subscribers.spectators))
  }

  commit(entry: Entry, asker?: Asker): Work {
    const { key, store } = this.#around
    let plan: Plan | Refusal
    try {
      plan = this.#plan(entry, asker)
    } catch (defect) {
      return this.#failed(entry, asker, defect)
    }
    if ("code" in plan) return this.#refused(entry, asker, plan)
    const stored = store.append(key, this.#epoch, plan.records, plan.room)
    this.#direct = typeof stored === "boolean"
    return typeof stored === "boolean" ? this.#publish(plan, stored) : this.#publishLater(plan, stored)
  }

  /** Answers a command that changes nothing. A member whose first command is refused is no member. */
  answer({ subscriber, id }: Asker, refused?: Refusal): undefined {
    const gone = refused && id === 0 ? left : undefined
    this.#around.subscribers.send(parcel(subscriber, { id, seat: subscriber.seat, refusal: refused }, [], gone))
    return undefined
  }

  release(): Effect.Effect<void> {
    this.finished = true
    return this.#around.store.release(this.#around.key, this.#epoch)
  }

  /** All of the game's code runs here, before anything is committed, so that a throw leaves no trace. */
  #plan(first: Entry, asker: Asker | undefined): Plan | Refusal {
    const { game, subscribers } = this.#around
    let transitions: ReadonlyArray<Transition> = none
    let records: ReadonlyArray<StoreRecord> = none
    let mark = this.#mark
    let { room } = this
    // After a crash, a bot knows only the events that are still in the log.
    const mayLag = this.mustering || !this.#direct || room.settings.bots !== null
    const opens = this.seq === 0 && first.t !== "open"
    for (let entry: Entry | undefined = opens ? { t: "open", at: first.at, room } : first; entry !== undefined;) {
      const transition = reduce(game, room, this.seq + transitions.length, entry)
      if (transition._tag === "Rejection") return refusal(transition.code, transition.reason)
      transitions = appended(transitions, transition)
      const cuts: boolean = mark !== undefined && mayCut(mark, transition.seq, mayLag)
      records = appended(records, recordOf(transition, cuts ? mark : undefined))
      if (cuts || mark === undefined) mark = markOf(transition)
      room = transition.room
      entry = opens && entry.t === "open" ? first : this.#sequel(transition)
    }
    let parcels: ReadonlyArray<Parcel> = none
    for (const subscriber of subscribers.list) {
      const answer: Answer | undefined =
        subscriber === asker?.subscriber ? { id: asker.id, seat: subscriber.seat, refusal: undefined } : undefined
      const made = news(game, subscriber, transitions, answer)
      if (made) parcels = appended(parcels, made)
    }
    return { transitions, records, parcels, room, mark }
  }

  /** The entry that must follow at once, if there is one. */
  #sequel({ entry, room, ending }: Transition): Entry | undefined {
    if (room.closed || (entry.t === "move" && ending === undefined)) return undefined
    const { engine, subscribers, key } = this.#around
    const { at } = entry
    const { afterMatch, exclusive } = room.settings
    if (ending && (afterMatch === "close" || (entry.t === "start" && afterMatch === "rematch"))) {
      return decide.close(at, "abandoned", "the match is over")
    }
    if (entry.t === "leave" && Room.isDeserted(room) && !(exclusive && subscribers.hosted)) {
      return decide.close(at, "abandoned", "everyone left")
    }
    if (!Room.isReady(room)) return undefined
    const closed = engine.closedForPlay
    if (closed) return decide.close(at, "interrupted", closed.reason)
    const origin = room.settings.seed ?? (engine.seed === undefined ? null : Random.derive(engine.seed, key))
    const seed = origin === null ? Random.seed() : Random.derive(origin, room.played)
    return { t: "start", at, match: engine.journal.newMatchId(), seed, room: { ...room, matchId: null, match: null } }
  }

  #publish({ transitions, parcels, mark }: Plan, committed: boolean): Work {
    // A successor has the room. The members find it when this process ends.
    if (!committed) return void (this.finished = true)
    const { subscribers, bots } = this.#around
    this.#mark = mark
    this.#absorb(transitions)
    for (const made of parcels) subscribers.send(made)
    if (this.room.closed) return this.mustering ? undefined : this.release()
    return this.room.settings.bots === null ? undefined : bots.prompt(this.room)
  }

  #absorb(transitions: ReadonlyArray<Transition>): void {
    let changed = false
    for (const transition of transitions) {
      const { entry, room, ending, seq } = transition
      this.room = room
      this.seq = seq + 1
      changed ||= entry.t !== "move" || ending !== undefined
      if (room.settings.bots !== null) this.#around.bots.observe(transition)
    }
    if (changed) this.announce()
  }

  #publishLater(plan: Plan, stored: Effect.Effect<boolean>): Work {
    return Effect.flatMap(stored, (committed) => run(() => this.#publish(plan, committed)))
  }

  #refused(entry: Entry, asker: Asker | undefined, refused: Refusal): Work {
    if (asker) return this.answer(asker, refused)
    return entry.t === "move" ? this.commit({ t: "timeout", at: entry.at, seat: entry.seat }) : undefined
  }

  /** A move that throws is refused, and the match goes on. Without any other entry it cannot. */
  #failed(entry: Entry, asker: Asker | undefined, defect: unknown): Work {
    if (entry.t === "close") throw defect
    // Once for each room, so that a player who has found such a move cannot fill the log with it.
    const warn = this.#warned
      ? Effect.void
      : Effect.logError(`The rules threw in ${this.#around.key} (${entry.t}): ${describeThrown(defect)}`)
    this.#warned = true
    if (entry.t === "move")
      return Effect.andThen(
        warn,
        run(() => this.#refused(entry, asker, fault))
      )
    if (asker) this.answer(asker, fault)
    return Effect.andThen(
      warn,
      run(() => this.commit(decide.close(entry.at, "failed", "the game's rules failed")))
    )
  }
}

export const summaryOf = (room: Room.Room, spectators: number): Summary => {
  const phase = Room.phase(room)
  const members = room.seats.filter((member) => member !== null)
  const welcoming = phase !== "playing" && members.length < room.seats.length && members.every(({ ready }) => ready)
  return {
    game: room.game,
    room: room.name,
    phase,
    players: Room.names(room),
    spectators,
    members: members.map(({ id }) => id),
    vacancy: welcoming ? room.settings.queue : null,
    resumable: Room.isResumable(room)
  }
}
