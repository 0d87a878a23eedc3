/** What a Player and a seat of the in-process API have in common: finding a room, and being in one at a time. */
import type { Game } from "@croupier/game-kit"
import { Token } from "@croupier/journal"
import { type Down, type Pid, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Engine } from "../Engine.ts"
import type { Gone, Intent } from "../messages.ts"
import { type Address, readRoom, type Refusal, refusal } from "../room/Settings.ts"
import type { Update } from "../room/Update.ts"
import type { Rooms } from "../Rooms.ts"
import { type Answered, Membership, newMemberId, type Owner, type RoomMessage } from "./Membership.ts"
import { addressIn, tokenFor } from "./token.ts"
import { type Applicant, byLobby, type Placement, type Usher } from "./Usher.ts"

/** Something to wait for, in the member's own process and ahead of its later mail. */
export interface Errand {
  readonly _tag: "Errand"
  readonly run: Effect.Effect<void>
}

export type MemberMessage = RoomMessage | Errand

export interface Services {
  readonly engine: Engine["Service"]
  readonly rooms: Rooms["Service"]
}

export type Wish = Omit<Applicant, "member">

/** The lobby's choice can be overtaken, by a player who came by the room's name for one. */
const mostAttempts = 20

export abstract class Member implements Owner {
  readonly self: Pid<MemberMessage>
  readonly engine: Engine["Service"]
  readonly rooms: Rooms["Service"]
  /** The latest, which may be over. */
  membership: Membership | undefined = undefined
  game: Game.Any | undefined = undefined
  token: string | undefined = undefined
  /** Whether updates carry views and legal moves. Such a member is also given tokens. */
  readonly #views: boolean
  readonly #usher: Usher | undefined
  #errands = 0

  constructor(self: Pid<MemberMessage>, { engine, rooms }: Services, views: boolean, usher: Usher | undefined) {
    this.self = self
    this.engine = engine
    this.rooms = rooms
    this.#views = views
    this.#usher = usher
  }

  abstract updated(update: Update): void
  abstract ended(gone: Gone): void

  /** Whether it is seated by an `Usher` of its own, and not by the lobby. */
  protected get ushered(): boolean {
    return this.#usher !== undefined
  }

  /** The room that it is in. */
  get stay(): Membership | undefined {
    return this.membership?.over ? undefined : this.membership
  }

  /** Whether it waits for an answer, and must ask nothing else meanwhile. */
  get busy(): boolean {
    return this.#errands > 0 || this.membership?.busy === true
  }

  /** Passes on a message about its room. It gives an Effect when the process has to wait for something. */
  receive(message: MemberMessage | Down): Effect.Effect<void> | void {
    return message._tag === "Errand" ? message.run : this.membership?.handle(message)
  }

  errand<A, E>(effect: Effect.Effect<A, E>, done: (result: Result.Result<A, E>) => void): void {
    this.#errands++
    const run = Effect.map(Effect.result(effect), (result) => {
      this.#errands--
      done(result)
    })
    Process.sendUnsafe(this.self, { _tag: "Errand", run })
  }

  join(wish: Wish, answered: Answered, attempt = 1): void {
    const member = newMemberId()
    const usher = this.#usher ?? byLobby(this.rooms)
    this.errand(usher({ ...wish, member }), (placed) =>
      Result.isFailure(placed) ? answered(placed.failure) : this.#sit(member, wish, placed.success, answered, attempt)
    )
  }

  /** From a lobby's room in which it waits alone, moves to one that has waited longer, if there is one. */
  regroup(wish: Wish, settings: Placement["settings"], answered: Answered): void {
    if (this.#usher !== undefined) return
    const member = newMemberId()
    const application = { member, name: wish.name, game: wish.game.name, settings, from: this.stay!.address.room }
    this.errand(this.rooms.apply(application), (assigned) => {
      const room = Result.getOrThrow(assigned)
      if (typeof room !== "string") return
      const move = (): void => this.#sit(member, wish, { room, settings }, answered, 1)
      if (this.stay) this.stay.ask({ _tag: "Leave" }, () => this.errand(Effect.void, move))
    })
  }

  resume(token: string, answered: Answered): void {
    const address = addressIn(token)
    const game = this.engine.games.get(address.game)
    if (game === undefined || Result.isFailure(readRoom(address.room))) {
      return answered(refusal("bad-token", "No seat is held for that token"))
    }
    this.token = token
    this.enter(game, address.room, { _tag: "Resume", token: Token.hash(token) }, answered)
  }

  enter(game: Game.Any, room: string, intent: Intent, answered: Answered, member: string = newMemberId()): void {
    const address: Address = { game: game.name, room }
    this.game = game
    this.membership = new Membership(this, member, address, intent, this.#views, answered)
  }

  #sit(member: string, wish: Wish, placement: Placement, answered: Answered, attempt: number): void {
    const { game } = wish
    const { room, settings, seat, name = wish.name, resumable = true } = placement
    const fromLobby = this.#usher === undefined && wish.room === undefined
    this.token = this.#views ? tokenFor({ game: game.name, room }) : undefined
    const token = this.token === undefined || !resumable ? null : Token.hash(this.token)
    const seated = (refused: Refusal | undefined): void => {
      if (fromLobby) this.errand(this.rooms.settle(member), () => {})
      const overtaken = refused?.code === "full" || (refused?.code === "name-taken" && !settings.exclusive)
      if (fromLobby && overtaken && attempt < mostAttempts) this.join(wish, answered, attempt + 1)
      else answered(refused)
    }
    this.enter(game, room, { _tag: "Join", name, token, settings, seat }, seated, member)
  }
}
