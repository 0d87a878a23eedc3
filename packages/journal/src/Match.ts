/** What History tells of a match. Times are milliseconds since 1970. */
import type { MatchEnd, Tapped } from "./Writer.ts"

export interface MatchSummary {
  readonly id: string
  readonly game: string
  readonly room: string
  /** Names, by seat. */
  readonly players: ReadonlyArray<string>
  readonly startedAt: number
  /** Absent while the match is in play, or frozen until the node's next start. */
  readonly end?: MatchEnd & { readonly at: number }
}

export interface MatchQuery {
  readonly game?: string | undefined
  readonly player?: string | undefined
  /** Started at or after this time. */
  readonly since?: number | undefined
  /** Started before this time. */
  readonly until?: number | undefined
  /** Only the latest so many of those that fit. */
  readonly last?: number | undefined
}

/** An input to the room, as the engine encoded it. */
export interface EntryEvent {
  readonly kind: "entry"
  readonly at: number
  readonly seq: number
  readonly entry: unknown
}

/** A record of a connection that held a seat. Those before its `seat` record are how it came to the match. */
export interface ConnectionEvent extends Tapped {
  readonly seat: number
  readonly protocol: string
  /** Set if another node's clock placed it among the entries, which is too rough to check it against them. */
  readonly unordered?: boolean
}

/** `restart`: the node started again, so every connection before it is gone. `damaged`: a record cannot be read. */
export interface NodeEvent {
  readonly kind: "restart" | "damaged"
  readonly at: number
}

export type MatchEvent = EntryEvent | ConnectionEvent | NodeEvent

/** The next of a match's events. */
export interface MatchPart {
  readonly match: MatchSummary
  readonly events: ReadonlyArray<MatchEvent>
  /** Whether the match has no more. */
  readonly last: boolean
}

/** Names are the same whatever their letter case, however their accents were typed, and with `_` for a space. */
export const sameName = (a: string, b: string): boolean => fold(a) === fold(b)

export const fold = (name: string): string => name.trim().normalize("NFC").toLowerCase().replaceAll(" ", "_")
