/** A room's state: immutable JSON, and a pure function of its entries. */
import type { Protocol } from "@croupier/client"
import type { Game, Match } from "@croupier/game-kit"
import { format } from "./Entry.ts"
import type { Settings } from "./Settings.ts"

export interface Member {
  /** Names one connection's stay in the seat. A resumed seat gets a new one. */
  readonly id: string
  readonly name: string
  readonly bot: boolean
  readonly token: string | null
  /** Whether it wants the next match to start. */
  readonly ready: boolean
  /** Its last command that was committed. */
  readonly command: number
  /** The turn of its last accepted move. */
  readonly moved: number | null
  /** Set while it has no connection. While any hold `stopsClocks`, no seat can miss its clock. */
  readonly hold: { readonly until: number; readonly stopsClocks: boolean } | null
}

export interface Due {
  /** The sequence number of the entry that prompted the seat. */
  readonly turn: number
  readonly deadline: number
}

export interface Room {
  readonly format: number
  readonly game: string
  /** The version of the game's rules. */
  readonly version: number
  readonly name: string
  readonly settings: Settings
  readonly seats: ReadonlyArray<Member | null>
  /** How many matches have started here, and how many of them since the players last changed. */
  readonly played: number
  readonly rematch: number
  readonly matchId: string | null
  /** It stays after its end, until the players change or another starts. */
  readonly match: Match.Match | null
  /** By seat. */
  readonly due: ReadonlyArray<Due | null>
  readonly closed: boolean
}

export const make = (game: Game.Any, name: string, settings: Settings): Room => ({
  format,
  game: game.name,
  version: game.version,
  name,
  settings,
  seats: Array.from({ length: settings.seats }, () => null),
  played: 0,
  rematch: 0,
  matchId: null,
  match: null,
  due: Array.from({ length: settings.seats }, () => null),
  closed: false
})

/** Whether this node's rules and formats are those that the room was recorded under. */
export const isCurrent = (room: Room, game: Game.Any): boolean =>
  room.format === format && room.version === game.version

export const phase = ({ match }: Room): Protocol.Phase =>
  match === null ? "waiting" : match.ending === null ? "playing" : "over"

export const names = (room: Room): Array<string | null> => room.seats.map((member) => member?.name ?? null)

export const seatsWhere = (room: Room, test: (member: Member) => boolean): Array<number> =>
  room.seats.flatMap((member, seat) => (member !== null && test(member) ? [seat] : []))

export const seatOf = (room: Room, member: string): number | undefined => seatsWhere(room, ({ id }) => id === member)[0]

export const isReady = (room: Room): boolean =>
  phase(room) !== "playing" && !room.closed && room.seats.every((member) => member?.ready)

export const isDeserted = (room: Room): boolean => room.seats.every((member) => member === null || member.bot)

export const isPaused = (room: Room): boolean => room.seats.some((member) => member?.hold?.stopsClocks)

/** Whether every player could come back to it after the node has stopped. */
export const isResumable = (room: Room): boolean =>
  room.seats.every((member) => member === null || member.bot || member.token !== null)

export const info = (room: Room): Protocol.RoomInfo => ({
  game: room.game,
  room: room.name,
  phase: phase(room),
  players: names(room),
  bots: seatsWhere(room, ({ bot }) => bot),
  away: seatsWhere(room, ({ hold }) => hold !== null),
  again: phase(room) === "over" ? seatsWhere(room, ({ ready }) => ready) : [],
  clock: room.settings.clock
})
