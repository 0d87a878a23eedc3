/** The in-process API: what a client does over the native protocol, as Effects. A seat lasts as long as its Scope. */
import type { Protocol } from "@croupier/client"
import type { Game } from "@croupier/game-kit"
import { type Otp, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as SubscriptionRef from "effect/SubscriptionRef"
import { type Act, Guest, Refused, type Snapshot as AnySnapshot } from "./api/Guest.ts"
import { Engine } from "./Engine.ts"
import { listing } from "./listing.ts"
import type { Command, Intent } from "./messages.ts"
import { newMemberId } from "./player/Membership.ts"
import type { Placement } from "./player/Usher.ts"
import type { Ending } from "./room/reduce.ts"
import * as Settings from "./room/Settings.ts"
import { Rooms } from "./Rooms.ts"

export { Refused }

export type Snapshot<G extends Game.Any> = AnySnapshot<Game.ViewOf<G>, Game.EventOf<G>>

type Visiting<A> = Effect.Effect<A, Refused, Engine | Rooms | Otp.Otp | Scope.Scope>

export interface Watcher<G extends Game.Any> {
  readonly room: string
  readonly current: Effect.Effect<Snapshot<G>>
  /** The current snapshot, and each one after it. The last has `gone`. */
  readonly changes: Stream.Stream<Snapshot<G>>
  /** Waits for the first snapshot that passes the test, or else for the last. */
  until(test: (snapshot: Snapshot<G>) => boolean): Effect.Effect<Snapshot<G>>
  /** Waits for a match to end. It fails if the room is closed or left first. */
  readonly ending: Effect.Effect<Ending, Refused>
  readonly leave: Effect.Effect<void, Refused>
}

export interface Seat<G extends Game.Any> extends Watcher<G> {
  readonly seat: number
  /** For `resume`, here or over the network. */
  readonly token: string
  /** Makes a move, spelt as on the wire. It returns once the move is in the journal. */
  move(move: string | number): Effect.Effect<Snapshot<G>, Refused>
  /** Asks for a new round, which begins when every seat has. */
  readonly again: Effect.Effect<Snapshot<G>, Refused>
}

export interface Host<G extends Game.Any> extends Watcher<G> {
  /** What an `Usher` gives in order to put a player in this seat. */
  placement(seat: number): Placement
}

export interface RoomOptions {
  /** As in `JOIN`: `clock`, `seats`, `bots`, `level` and the game's own. They count only if the room is new. */
  readonly options?: Readonly<Record<string, string>> | undefined
  /** The room's chance follows from this text. */
  readonly seed?: string | undefined
}

export interface JoinOptions extends RoomOptions {
  readonly name: string
  /** Without one, the lobby picks a room. */
  readonly room?: string | undefined
}

export interface OpenOptions extends RoomOptions {
  /** Keeps every seat for those whom an `Usher` sends with a `placement`, and closes the room after one match. */
  readonly reserved?: boolean | undefined
}

const checked = <A>(result: Result.Result<A, Settings.Refusal>): Effect.Effect<A, Refused> =>
  Effect.mapError(Effect.fromResult(result), (refusal) => new Refused(refusal))

const served = Effect.fnUntraced(function* (game: Game.Any) {
  const found = (yield* Engine).games.get(game.name)
  return found ?? (yield* new Refused({ code: "unknown-game", reason: `The node was not started with ${game.name}` }))
})

const settingsFor = Effect.fnUntraced(function* (game: Game.Any, { options = {}, seed }: RoomOptions) {
  const settings = yield* checked(Settings.read(yield* served(game), options, (yield* Engine).clock))
  return { ...settings, seed: seed ?? null }
})

/** Closing the scope ends the Guest, which its room takes as a dropped connection. */
const guestAfter = Effect.fnUntraced(function* (enter: Act) {
  const snapshots = yield* SubscriptionRef.make<AnySnapshot | undefined>(undefined)
  const started = yield* Effect.acquireRelease(Effect.orDie(Guest.start(snapshots)), (guest) =>
    Process.exit(guest, "shutdown")
  )
  const guest = Guest.at(started, { timeout: Infinity })
  const unavailable = (error: Error): Effect.Effect<never, Refused> =>
    Effect.fail(new Refused({ code: "unavailable", reason: error.message }))
  const act = (action: Act): Effect.Effect<void, Refused> =>
    Effect.catchTag(guest.act(action), "CallError", unavailable)
  yield* act(enter)
  return { snapshots, act, ...(yield* Effect.catchTag(guest.seating(), "CallError", unavailable)) }
})

const visit = Effect.fnUntraced(function* <G extends Game.Any>(enter: Act) {
  const { snapshots, act, seat, token } = yield* guestAfter(enter)
  // A member's first answer comes with its first snapshot.
  const current = SubscriptionRef.get(snapshots) as Effect.Effect<Snapshot<G>>
  const changes = Stream.takeUntil(
    SubscriptionRef.changes(snapshots) as Stream.Stream<Snapshot<G>>,
    ({ gone }) => !!gone
  )
  const until: Watcher<G>["until"] = (test) =>
    changes.pipe(Stream.takeUntil(test), Stream.runLast, Effect.map(Option.getOrThrow))
  const ask = (command: Command): Effect.Effect<Snapshot<G>, Refused> =>
    Effect.andThen(
      act((member, answered) => member.command(command, answered)),
      current
    )
  const watcher: Watcher<G> = {
    room: (yield* current).room.room,
    current,
    changes,
    until,
    ending: Effect.flatMap(
      until(({ ending }) => !!ending),
      ({ ending, gone }) =>
        ending ? Effect.succeed(ending) : Effect.fail(new Refused({ code: "finished", reason: gone!.reason }))
    ),
    leave: Effect.asVoid(ask({ _tag: "Leave" }))
  }
  return { watcher, ask, seat, token }
})

const sit = <G extends Game.Any>(enter: Act): Visiting<Seat<G>> =>
  Effect.map(visit<G>(enter), ({ watcher, ask, seat, token }) => ({
    ...watcher,
    seat: seat!,
    token: token!,
    move: (move) => ask({ _tag: "Move", move: String(move), turn: undefined }),
    again: ask({ _tag: "Again" })
  }))

/** Takes a seat, and creates the room if need be. */
export const join = <G extends Game.Any>(game: G, options: JoinOptions): Visiting<Seat<G>> =>
  Effect.gen(function* () {
    const wish = {
      game: yield* served(game),
      name: yield* checked(Settings.readName(options.name)),
      room: options.room === undefined ? undefined : yield* checked(Settings.readRoom(options.room)),
      settings: yield* settingsFor(game, options),
      protocol: "native"
    }
    return yield* sit<G>((member, answered) => member.join(wish, answered))
  })

/** Takes a seat back. The game only gives the seat its types. */
export const resume = <G extends Game.Any>(game: G, token: string): Visiting<Seat<G>> =>
  Effect.andThen(
    served(game),
    sit<G>((member, answered) => member.resume(token, answered))
  )

const look = <G extends Game.Any>(game: G, room: string, intent: Intent): Visiting<Watcher<G>> =>
  Effect.gen(function* () {
    const [known, name] = [yield* served(game), yield* checked(Settings.readRoom(room))]
    return (yield* visit<G>((member, answered) => member.enter(known, name, intent, answered))).watcher
  })

export const watch = <G extends Game.Any>(game: G, room: string): Visiting<Watcher<G>> =>
  look(game, room, { _tag: "Watch" })

/** Finds or creates a room, and watches it. A room that nobody has joined stays open until the scope closes. */
export const open = <G extends Game.Any>(game: G, room: string, options: OpenOptions = {}): Visiting<Host<G>> =>
  Effect.gen(function* () {
    const asked = yield* settingsFor(game, options)
    const settings: Settings.Settings = options.reserved
      ? { ...asked, afterMatch: "close", exclusive: true, queue: newMemberId() }
      : asked
    const watcher = yield* look(game, room, { _tag: "Host", settings })
    return { ...watcher, placement: (seat) => ({ room: watcher.room, settings, seat }) }
  })

/** Ends a room, if there is one. A match in play is recorded as interrupted, and its players are told the reason. */
export const close = (
  game: Game.Any,
  room: string,
  reason: string
): Effect.Effect<void, never, Engine | Rooms | Otp.Otp> =>
  served(game).pipe(
    Effect.flatMap((known) =>
      guestAfter((member, answered) => member.enter(known, room, { _tag: "Close", reason }, answered))
    ),
    Effect.scoped,
    Effect.ignore
  )

/** The games and the rooms, as `LIST` gives them. */
export const list: Effect.Effect<Protocol.Listing, never, Engine | Rooms> = Effect.gen(function* () {
  return listing((yield* Engine).games.values(), yield* (yield* Rooms).list)
})
