/**
 * The JSON that the native protocol carries, shared by the node and every front end.
 *
 * These additions are opt-in, so that a client which does not ask sees the basic lines alone:
 *
 * - `DETAILS` (answered `OK`, allowed at any time) turns on `ROOM <RoomInfo>` whenever the room changes,
 *   `TEXT <JSON string>` just before the `STATE` or `EVENT` that it describes, and `turn` in `YOUR MOVE`.
 * - `PLAY <turn> <move>` is a `MOVE` that is safe to send twice. It gets `OK` and changes nothing if the seat has
 *   already moved in that turn, and `not-your-turn` if the turn has passed without its move.
 * - `level=<name>` in `JOIN` chooses the bots that `bots=yes` seats.
 * - `BOTS [<level>]`, from a seat in a named room, gives the free seats to bots.
 */

export const greeting = "HELLO croupier 1"

export const defaultPort = 6503

/** The longest line that a node accepts, in bytes. */
export const maxLineBytes = 1024

export type ErrorCode =
  | "unknown-command"
  /** Missing or surplus words, or a line that is not UTF-8. */
  | "bad-command"
  | "bad-name"
  | "not-logged-in"
  | "already-logged-in"
  | "unknown-game"
  | "unknown-room"
  | "bad-room"
  | "bad-option"
  | "name-taken"
  | "full"
  | "already-seated"
  | "not-seated"
  | "not-your-turn"
  | "illegal"
  | "finished"
  /** `AGAIN` before `OVER`. */
  | "not-finished"
  | "bad-token"
  /** The seat was resumed on another connection. Sent unasked, after `DETAILS` only, just before the node hangs up. */
  | "replaced"
  /** A cap was reached or the node cannot serve just now; the same command may work later. */
  | "unavailable"
  /** The game's rules threw. Nothing changed. */
  | "internal"

export type Phase = "waiting" | "playing" | "over"

export interface GameInfo {
  readonly name: string
  readonly title: string
  /** The rules, and how a move is spelt, as plain text. */
  readonly help: string
  readonly seats: { readonly min: number; readonly max: number }
}

export interface RoomSummary {
  readonly game: string
  readonly room: string
  readonly phase: Phase
  /** A name for each seat, or `null` where it is free. */
  readonly players: ReadonlyArray<string | null>
  readonly spectators: number
}

/** The reply to `LIST`. */
export interface Listing {
  readonly games: ReadonlyArray<GameInfo>
  readonly rooms: ReadonlyArray<RoomSummary>
}

/** The reply to `JOIN` and `RESUME`. */
export interface Seating {
  readonly room: string
  readonly seat: number
  readonly token: string
}

/** `ROOM`: sent after the `OK` of `JOIN`, `WATCH` and `RESUME`, and after each change, ahead of `STATE`. */
export interface RoomInfo {
  readonly game: string
  readonly room: string
  readonly phase: Phase
  /** A name for each seat, or `null` where it is free. */
  readonly players: ReadonlyArray<string | null>
  /** The seats that bots hold. */
  readonly bots: ReadonlyArray<number>
  /** The seats that are held for `RESUME`. */
  readonly away: ReadonlyArray<number>
  /** The seats that have sent `AGAIN`. */
  readonly again: ReadonlyArray<number>
  /** The move clock, in milliseconds. */
  readonly clock: number
}

/** `YOUR MOVE`. */
export interface Prompt<Move extends string = string> {
  /** Absent when the game has too many moves to list. */
  readonly legal?: ReadonlyArray<Move>
  /** The time left. */
  readonly ms: number
  /** After `DETAILS`: one word that names this prompt. It survives `RESUME`, and never recurs for the seat. */
  readonly turn?: string
}

/** `OVER`. `RESUME` repeats it when the match ended in the seat's absence. */
export interface Outcome {
  /** Empty when the node closed the room with no result; the seat is then gone. */
  readonly match: string
  /** Names. A draw has none. */
  readonly winners: ReadonlyArray<string>
  readonly reason: string
}
