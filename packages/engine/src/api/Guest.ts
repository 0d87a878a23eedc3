/** The process behind a seat or a spectator of the in-process API. */
import type { Protocol } from "@croupier/client"
import { GenServer, type Pid, type Signal } from "@croupier/otp"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as SubscriptionRef from "effect/SubscriptionRef"
import { Engine } from "../Engine.ts"
import type { Command, Gone } from "../messages.ts"
import { Member, type MemberMessage, type Services } from "../player/Member.ts"
import type { Answered } from "../player/Membership.ts"
import type { Ending } from "../room/reduce.ts"
import { type Refusal, refusal } from "../room/Settings.ts"
import type { Prompt, Update } from "../room/Update.ts"
import { Rooms } from "../Rooms.ts"

/** A request changed nothing. `code` is the native protocol's. */
export class Refused extends Data.TaggedError("Refused")<Refusal> {
  override get message(): string {
    return this.reason
  }
}

/** A room as one seat, or a spectator, knows it. It is replaced at each change. */
export interface Snapshot<View = unknown, Event = unknown> {
  readonly room: Protocol.RoomInfo
  /** Until a match starts, the game's view of a waiting room. */
  readonly view: View
  /** What led from the last snapshot to this one. */
  readonly events: ReadonlyArray<Event>
  /** The seat that has just missed its clock. */
  readonly timedOut: number | undefined
  /** Set while it is this seat's move. */
  readonly prompt: Prompt | undefined
  /** Set from the end of a match until the next begins. */
  readonly ending: Ending | undefined
  /** Set once the seat is given up or the room is closed. */
  readonly gone: Gone | undefined
}

type Snapshots = SubscriptionRef.SubscriptionRef<Snapshot | undefined>
type Caller = GenServer.From<void, Refused>

export type Act = (visit: Visit, answered: Answered) => void

const following = (last: Snapshot | undefined, update: Update): Snapshot => ({
  room: update.room ?? last!.room,
  view: update.view === undefined ? last?.view : update.view,
  events: update.events,
  timedOut: update.timedOut,
  prompt: update.prompt === undefined ? last?.prompt : (update.prompt ?? undefined),
  ending: update.ending ?? (update.began === undefined ? last?.ending : undefined),
  gone: undefined
})

export class Visit extends Member {
  readonly #snapshots: Snapshots
  #latest: Snapshot | undefined = undefined
  /** Calls that wait for the one before them. */
  readonly #queue: Array<() => void> = []
  /** What the message in hand has brought. Snapshots go out before answers, so that a caller sees what its call did. */
  readonly #news: Array<Snapshot> = []
  readonly #answers: Array<() => void> = []

  constructor(self: Pid<MemberMessage>, services: Services, snapshots: Snapshots) {
    super(self, services, true, undefined)
    this.#snapshots = snapshots
  }

  updated(update: Update): void {
    this.#latest = following(this.#latest, update)
    // The one who fills a room has its first view with the match, which comes in the same delivery.
    if (this.#latest.view !== undefined) this.#news.push(this.#latest)
  }

  ended(gone: Gone): void {
    if (this.#latest) this.#news.push({ ...this.#latest, events: [], timedOut: undefined, prompt: undefined, gone })
  }

  command(command: Command, answered: Answered): void {
    if (this.stay) this.stay.ask(command, answered)
    else answered(refusal("not-seated", "The seat has been given up"))
  }

  enqueue(act: Act, caller: Caller): void {
    const answer = (refused: Refusal | undefined): void =>
      refused ? GenServer.failToUnsafe(caller, new Refused(refused)) : GenServer.replyToUnsafe(caller, undefined)
    this.#queue.push(() => act(this, (refused) => this.#answers.push(() => answer(refused))))
  }

  /** Starts the next call, and lets out what is new once the journal has it, as a socket's lines are. */
  pump(): void {
    while (!this.busy && this.#queue.length > 0) this.#queue.shift()!()
    if (!this.busy && this.membership?.overdue) this.membership.timeOut()
    if (this.#news.length + this.#answers.length === 0) return
    const [news, answers] = [this.#news.splice(0), this.#answers.splice(0)]
    this.engine.journal.afterFlush(() => {
      for (const snapshot of news) Effect.runFork(SubscriptionRef.set(this.#snapshots, snapshot))
      for (const answer of answers) answer()
    })
  }
}

const carryOn = (visit: Visit): GenServer.Step<Visit> => {
  visit.pump()
  return GenServer.next(visit)
}

export const Guest = GenServer.make("Guest", {
  *init(snapshots: Snapshots, self: Pid<MemberMessage>) {
    return new Visit(self, { engine: yield* Engine, rooms: yield* Rooms }, snapshots)
  },
  calls: {
    act: (visit, act: Act) =>
      GenServer.defer((caller: Caller) => {
        visit.enqueue(act, caller)
        return carryOn(visit)
      }),
    seating: (visit) => GenServer.reply({ seat: visit.membership!.seat, token: visit.token }, visit)
  },
  info: (visit, message: MemberMessage | Signal) => {
    const work = message._tag === "Exit" ? undefined : visit.receive(message)
    return work === undefined ? carryOn(visit) : Effect.map(work, () => carryOn(visit))
  },
  redact: ({ stay }) => ({ ...stay?.address, seat: stay?.seat })
})
