/** How a member comes into a room, or back to it after a lost link. */
import * as Effect from "effect/Effect"
import type { Gone } from "../messages.ts"
import * as Room from "../room/Room.ts"
import { type Refusal, refusal } from "../room/Settings.ts"
import * as Update from "../room/Update.ts"
import * as decide from "./decide.ts"
import { type Ledger, run, type Surroundings, type Work } from "./Ledger.ts"
import { transitionsOf } from "./log.ts"
import { type Attaching, left, news, parcel, subscriber } from "./Subscribers.ts"

const lost: Gone = { why: "closed", reason: "the room is closed" }
const badToken = refusal("bad-token", "No seat is held for that token")

export const turnAway = ({ subscribers }: Surroundings, request: Attaching, refused: Refusal): undefined =>
  void subscribers.send(parcel(subscriber(request, null), { id: 0, seat: null, refusal: refused }, [], left))

/** The answer of a room that does not exist, or that no longer knows the member. */
export const deny = (around: Surroundings, request: Attaching): undefined => {
  if (request.after !== null)
    return void around.subscribers.send(parcel(subscriber(request, null), undefined, [], lost))
  const unknown = refusal("unknown-room", "There is no such room")
  return turnAway(around, request, request.intent._tag === "Resume" ? badToken : unknown)
}

/** Sends a member what it has missed, by running the log through the rules again. */
const catchUp = Effect.fnUntraced(function* (
  around: Surroundings,
  ledger: Ledger,
  request: Attaching,
  seat: number | null
) {
  const { game, key, store, subscribers, engine } = around
  const { room, seq } = ledger
  const after = request.after ?? -1
  const log = after + 1 < seq ? yield* store.load(key) : undefined
  const missed = log === undefined ? [] : transitionsOf(game, log).filter((transition) => transition.seq > after)
  const to = subscriber(request, seat)
  const member = seat === null ? undefined : room.seats[seat]!
  const { answer, updates, gone } = news(game, to, missed, { id: member?.command ?? 0, seat })!.delivery
  // Whatever else has been trimmed from the log, the member must know whether it is due.
  const unsure = log !== undefined && log.from > after + 1 && updates.every(({ prompt }) => prompt === undefined)
  const prompt = { seq: seq - 1, players: [], events: [], prompt: Update.promptOf(game, room, to, engine.now()) }
  subscribers.add(to)
  subscribers.send(parcel(to, answer, unsure ? [...updates, prompt] : updates, gone))
  if (seat === null) ledger.announce()
  else if (member!.hold && !gone)
    yield* run(() => ledger.commit({ t: "resume", at: engine.now(), seat, member: to.member }))
})

const watch = (around: Surroundings, ledger: Ledger, request: Attaching): Work => {
  const { game, engine, subscribers } = around
  const to = subscriber(request, null)
  if (!to.hosts && subscribers.spectators >= engine.maxSpectators) {
    return turnAway(
      around,
      request,
      refusal("unavailable", `The room is at its limit of ${engine.maxSpectators} spectators`)
    )
  }
  let update: Update.Update
  try {
    update = Update.current(game, ledger.room, ledger.seq - 1, to, engine.now())
  } catch {
    return turnAway(around, request, refusal("internal", "The game's rules failed to give a spectator's view"))
  }
  subscribers.add(to)
  ledger.announce()
  return void subscribers.send(parcel(to, { id: 0, seat: null }, [update]))
}

export const admit = (around: Surroundings, ledger: Ledger, request: Attaching): Work => {
  const { engine, subscribers } = around
  const { room } = ledger
  const { member, intent, after } = request
  const at = engine.now()
  const seated = Room.seatOf(room, member)
  if (seated !== undefined) return catchUp(around, ledger, request, seated)
  if (after !== null) {
    const watches = intent._tag === "Watch" || intent._tag === "Host"
    return watches && after < ledger.seq ? catchUp(around, ledger, request, null) : deny(around, request)
  }
  // Nobody is left who needs the closed room's last updates more than this newcomer needs its name.
  if (room.closed) return ledger.release()

  const enter = (seat: number | null): { subscriber: ReturnType<typeof subscriber>; id: 0 } => {
    const entering = subscriber(request, seat)
    subscribers.add(entering)
    return { subscriber: entering, id: 0 }
  }
  switch (intent._tag) {
    case "Join": {
      const entry = engine.closedForPlay ?? decide.join(room, member, intent, at)
      if ("t" in entry) return ledger.commit(entry, enter(entry.seat))
      turnAway(around, request, entry)
      return ledger.seq === 0 ? ledger.release() : undefined
    }
    case "Resume": {
      if (engine.mode !== "running") return turnAway(around, request, engine.closedForPlay!)
      const [seat] = Room.seatsWhere(room, ({ token }) => token === intent.token)
      if (seat === undefined) return deny(around, request)
      const resume = (): Work => ledger.commit({ t: "resume", at: engine.now(), seat, member }, enter(seat))
      const { id, hold } = room.seats[seat]!
      if (hold || subscribers.reaches(id) || Room.phase(room) !== "playing") return resume()
      // It is back before the muster has found that it went with its node, and is owed a whole clock all the same.
      return Effect.andThen(
        run(() => ledger.commit({ t: "strand", at, seats: [seat] })),
        run(() => (ledger.finished ? undefined : resume()))
      )
    }
    // Not reached, since a member that returns gives `after`.
    case "Return":
      return deny(around, request)
    case "Watch":
      return watch(around, ledger, request)
    case "Host":
      if (ledger.seq > 0) return watch(around, ledger, request)
      return Effect.andThen(
        run(() => ledger.commit({ t: "open", at, room })),
        run(() => (ledger.finished ? undefined : watch(around, ledger, request)))
      )
    case "Close":
      return ledger.commit(decide.close(at, "interrupted", intent.reason), enter(null))
  }
}
