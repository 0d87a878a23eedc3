/** Which entry a request, or the passing of time, calls for. Pure. */
import type { Command, Intent } from "../messages.ts"
import type { Close, Entry, Join } from "../room/Entry.ts"
import * as Room from "../room/Room.ts"
import { type Refusal, refusal } from "../room/Settings.ts"

export const close = (at: number, status: Close["status"], reason: string): Close => ({
  t: "close",
  at,
  status,
  reason
})

export const join = (
  room: Room.Room,
  member: string,
  intent: Extract<Intent, { _tag: "Join" }>,
  at: number
): Join | Refusal => {
  const { queue, exclusive } = room.settings
  if ((exclusive || intent.settings.queue !== null) && intent.settings.queue !== queue) {
    return refusal("full", "The room's seats are kept for others")
  }
  const seat = intent.seat ?? room.seats.indexOf(null)
  if (room.seats[seat] !== null || Room.phase(room) === "playing") return refusal("full", "The room is full")
  const name = intent.name ?? `player ${seat + 1}`
  if (Room.names(room).includes(name)) return refusal("name-taken", `${name} is in the room already`)
  return { t: "join", at, seat, member, name, token: intent.token }
}

/** A seat has lost its connection. */
export const drop = (room: Room.Room, seat: number, linger: boolean, at: number): Entry => {
  const phase = Room.phase(room)
  const held = room.seats[seat]!.token !== null && (phase === "playing" || (phase === "over" && linger))
  return { t: held ? "drop" : "leave", at, seat }
}

/** `undefined` means that the command is accepted, and changes nothing. */
export const command = (
  room: Room.Room,
  seat: number,
  id: number,
  asked: Command,
  at: number
): Entry | Refusal | undefined => {
  const member = room.seats[seat]!
  switch (asked._tag) {
    case "Move": {
      const { move, turn } = asked
      if (turn !== undefined && turn === member.moved) return undefined
      const passed = turn !== undefined && turn !== room.due[seat]?.turn
      return passed ? refusal("not-your-turn", "That turn has passed") : { t: "move", at, seat, command: id, move }
    }
    case "Again":
      if (room.played === 0 || Room.phase(room) === "playing") return refusal("not-finished", "No match has ended yet")
      return member.ready ? undefined : { t: "again", at, seat, command: id }
    case "Bots":
      if (room.settings.queue !== null) return refusal("full", "The room's seats are kept for others")
      if (Room.phase(room) === "playing" || !room.seats.includes(null)) return refusal("full", "The room is full")
      return { t: "bots", at, seat, command: id, level: asked.level }
    case "Leave":
      return { t: "leave", at, seat }
    case "Drop":
      return drop(room, seat, asked.linger, at)
  }
}

/** The next thing that time does to a seat with no connection: its clock runs out, or its hold does. */
export const nextLapse = (
  room: Room.Room
): { readonly at: number; t: "timeout" | "leave"; seat: number } | undefined => {
  let next: ReturnType<typeof nextLapse>
  for (let seat = 0; seat < room.seats.length; seat++) {
    const hold = room.seats[seat]?.hold
    if (!hold) continue
    const deadline = Room.isPaused(room) ? Infinity : (room.due[seat]?.deadline ?? Infinity)
    const at = Math.min(deadline, hold.until)
    if (next === undefined || at < next.at) next = { t: deadline < hold.until ? "timeout" : "leave", at, seat }
  }
  return next
}

/** What becomes of `missing`, the seats whose connections went with an earlier GameServer. */
export const muster = (room: Room.Room, missing: ReadonlyArray<number>, at: number): Entry => {
  const lost = missing.find((seat) => drop(room, seat, true, at).t === "leave")
  return lost === undefined ? { t: "strand", at, seats: missing } : { t: "leave", at, seat: lost }
}

/** What becomes of a room that the node's last run left. */
export const afterRestart = (room: Room.Room, at: number): Entry =>
  Room.isResumable(room) && Room.phase(room) !== "waiting"
    ? { t: "strand", at, seats: Room.seatsWhere(room, ({ bot }) => !bot) }
    : close(at, "interrupted", "the node was restarted")
