import type { ClientError } from "./ClientError.ts"
import type { Outcome, Prompt, RoomInfo, Seating } from "./Protocol.ts"

export interface Turn extends Prompt {
  /** When the clock runs out, on this machine's `Date.now()`. */
  readonly deadline: number
}

/** All that a front end needs to draw itself. It is replaced on each change, never mutated. */
export interface Snapshot<View = unknown> {
  readonly status: "connected" | "reconnecting" | "closed"
  /** Why the client closed, unless `close` did it. */
  readonly error?: ClientError | undefined
  readonly name?: string | undefined
  /** Our seat and its token. A spectator has none. */
  readonly seating?: Seating | undefined
  readonly room?: RoomInfo | undefined
  readonly view?: View | undefined
  /** The view as the game draws it in plain text. */
  readonly text?: string | undefined
  /** Set while it is our move. */
  readonly prompt?: Turn | undefined
  /** Set from the end of a match until we ask for another. */
  readonly outcome?: Outcome | undefined
}

/** The part of a snapshot that belongs to a room, cleared. */
export const outside = {
  seating: undefined,
  room: undefined,
  view: undefined,
  text: undefined,
  prompt: undefined,
  outcome: undefined
} as const satisfies Partial<Snapshot>
