/** What one seat, or a spectator, is told of an entry. It is plain JSON, built up from what that seat may know. */
import type { Protocol } from "@croupier/client"
import { type Game, Match } from "@croupier/game-kit"
import { none } from "@croupier/game-kit/lists"
import { changesHands, type Ending, type Transition } from "./reduce.ts"
import * as Room from "./Room.ts"

export interface Prompt {
  /** A prompt with the same number as the last only corrects its clock. */
  readonly turn: number
  /** The time left. */
  readonly ms: number
  /** The clock waits for players who lost their node. */
  readonly paused: boolean
  readonly legal?: ReadonlyArray<string> | undefined
}

export interface Update {
  readonly seq: number
  /** Set when the seats or the phase changed. */
  readonly room?: Protocol.RoomInfo | undefined
  /** The seat that was taken, was given up, or missed its clock. */
  readonly arrived?: number | undefined
  readonly departed?: number | undefined
  readonly timedOut?: number | undefined
  /** The id of the match that begins, or that the reader comes into. */
  readonly began?: string | undefined
  /** The match's names by seat; empty while the room waits. */
  readonly players: ReadonlyArray<string>
  readonly events: ReadonlyArray<unknown>
  readonly view?: unknown
  /** `null` takes back the last prompt; absent, it stands. */
  readonly prompt?: Prompt | null | undefined
  readonly ending?: Ending | undefined
}

/** Who is told. Views and legal moves are worked out only for those who want them. */
export interface Audience {
  readonly seat: number | null
  readonly views: boolean
}

const viewOf = (game: Game.Any, room: Room.Room, seat: number | null): unknown =>
  room.match === null ? Match.waitingView(game, Room.names(room), room.rematch) : Match.view(game, room.match, seat)

/** The seat's prompt as it stands at the time `now`, or `null` if it is not due. */
export const promptOf = (game: Game.Any, room: Room.Room, { seat, views }: Audience, now: number): Prompt | null => {
  const due = seat === null ? null : room.due[seat]
  if (seat === null || !due) return null
  const paused = Room.isPaused(room)
  const { clock } = room.settings
  return {
    turn: due.turn,
    ms: paused ? clock : Math.min(clock, Math.max(0, due.deadline - now)),
    paused,
    legal: views ? Match.legal(game, room.match!, seat) : undefined
  }
}

/** The whole picture, for one who resumes a seat or starts to watch. */
export const current = (game: Game.Any, room: Room.Room, seq: number, audience: Audience, now: number): Update => ({
  seq,
  room: Room.info(room),
  began: room.matchId ?? undefined,
  players: room.match?.players ?? none,
  events: none,
  view: audience.views ? viewOf(game, room, audience.seat) : undefined,
  prompt: promptOf(game, room, audience, now),
  ending: room.match?.ending ? { match: room.matchId!, ...room.match.ending } : undefined
})

/** `undefined` if the entry brings this audience no news. */
export const of = (game: Game.Any, transition: Transition, audience: Audience): Update | undefined => {
  const { seq, entry, before, room, step, ending } = transition
  const { seat, views } = audience
  if (changesHands(transition, seat)) return current(game, room, seq, audience, entry.at)

  const events = step === undefined ? none : Match.eventsFor(step, seat)
  const clockChanged = seat !== null && (room.due[seat] !== before.due[seat] || entry.t === "strand")
  if (entry.t === "move" && !views && !clockChanged && events.length === 0 && ending === undefined) return undefined

  const seatsChanged = entry.t !== "move" && entry.t !== "timeout"
  // A room that has just filled shows its match at once, so its last waiting view is left out.
  const viewChanged = step !== undefined || entry.t === "leave" || (entry.t === "join" && !Room.isReady(room))
  return {
    seq,
    room: seatsChanged || ending !== undefined ? Room.info(room) : undefined,
    arrived: entry.t === "join" ? entry.seat : undefined,
    departed: entry.t === "leave" ? entry.seat : undefined,
    timedOut: entry.t === "timeout" ? entry.seat : undefined,
    began: entry.t === "start" ? entry.match : undefined,
    players: (step?.match ?? room.match)?.players ?? none,
    events,
    view: views && viewChanged ? viewOf(game, room, seat) : undefined,
    prompt: clockChanged ? promptOf(game, room, audience, entry.at) : undefined,
    ending
  }
}
