/** The inputs of a room, as the store keeps them. `at` is in milliseconds since 1970. */
import type { Room } from "./Room.ts"

/** Raised when a stored entry or snapshot would be read differently. */
export const format = 1

/** A log's first entry. */
export interface Open {
  readonly t: "open"
  readonly at: number
  readonly room: Room
}

/** In a room with bots, they take the other seats. */
export interface Join {
  readonly t: "join"
  readonly at: number
  readonly seat: number
  readonly member: string
  readonly name: string
  /** The hash of the token that resumes the seat. */
  readonly token: string | null
}

/** It carries the room as it stood, so a replay needs nothing that came before. */
export interface Start {
  readonly t: "start"
  readonly at: number
  readonly match: string
  readonly seed: string
  readonly room: Room
}

export interface Move {
  readonly t: "move"
  readonly at: number
  readonly seat: number
  /** The member's count of its commands, by which a retry is known. */
  readonly command: number
  readonly move: string
}

export interface Again {
  readonly t: "again"
  readonly at: number
  readonly seat: number
  readonly command: number
}

/** A player gives the free seats to bots. */
export interface Bots {
  readonly t: "bots"
  readonly at: number
  readonly seat: number
  readonly command: number
  readonly level: string
}

/** `timeout`: a missed clock. `drop`: the connection is lost and the seat is held. `leave`: the seat is free. */
export interface OfSeat {
  readonly t: "timeout" | "drop" | "leave"
  readonly at: number
  readonly seat: number
}

/** These seats lost their connections with a node. They are held, and every clock waits for them. */
export interface Strand {
  readonly t: "strand"
  readonly at: number
  readonly seats: ReadonlyArray<number>
}

export interface Resume {
  readonly t: "resume"
  readonly at: number
  readonly seat: number
  readonly member: string
}

/** A log's last entry. `status` is that of the match, if one is in play. */
export interface Close {
  readonly t: "close"
  readonly at: number
  readonly status: "abandoned" | "interrupted" | "failed"
  readonly reason: string
}

export type Entry = Open | Join | Start | Move | Again | Bots | OfSeat | Strand | Resume | Close
