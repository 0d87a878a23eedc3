/** What passes between a room and its members. It is all plain JSON, so it may cross a network. */
import type { Protocol } from "@croupier/client"
import type { Refusal, Settings } from "./room/Settings.ts"
import type { Update } from "./room/Update.ts"

/** What a member comes for. `settings` are used only if the room does not exist yet. */
export type Intent =
  | {
      readonly _tag: "Join"
      /** Without one, the player is named after the seat. */
      readonly name: string | null
      /** The hash of the token that will resume the seat. */
      readonly token: string | null
      readonly settings: Settings
      /** By default the first that is free. */
      readonly seat?: number | undefined
    }
  | { readonly _tag: "Resume"; readonly token: string }
  /** To the seat that the member has already. */
  | { readonly _tag: "Return" }
  | { readonly _tag: "Watch" }
  /** Watches the room, and keeps it open until someone has played there. */
  | { readonly _tag: "Host"; readonly settings: Settings }
  | { readonly _tag: "Close"; readonly reason: string }

export type Command =
  /** With a `turn`, it is safe to send again from another connection. */
  | { readonly _tag: "Move"; readonly move: string; readonly turn: number | undefined }
  | { readonly _tag: "Again" }
  /** Gives the free seats to bots of this level. */
  | { readonly _tag: "Bots"; readonly level: string }
  | { readonly _tag: "Leave" }
  /** The connection is lost. A match in play holds the seat; a finished one does so only if asked to `linger`. */
  | { readonly _tag: "Drop"; readonly linger: boolean }

/** The first request on every link, and a member's command number 0. */
export interface Attach {
  readonly _tag: "Attach"
  readonly member: string
  readonly intent: Intent
  readonly views: boolean
  /** On a link that replaces a lost one: the last sequence number seen. `null` until the member has been admitted. */
  readonly after: number | null
  /** Set by a process that stands in for a member on another node. Unless it ends normally, the member may be back. */
  readonly relayed?: boolean | undefined
}

/** Any of these may be sent again after a lost link, and counts once. */
export type Request =
  | Attach
  | { readonly _tag: "Command"; readonly member: string; readonly id: number; readonly command: Command }
  | { readonly _tag: "Timeout"; readonly member: string; readonly turn: number }

export interface Answer {
  /** The command that is answered. For an `Attach`, the member's last that was committed. */
  readonly id: number
  readonly seat: number | null
  readonly refusal?: Refusal | undefined
}

/** The end of a membership. */
export interface Gone {
  readonly why: "left" | "replaced" | "closed"
  readonly reason: string
}

/** To be read in this order: the answer, the updates, the end. */
export interface Delivery {
  readonly _tag: "Delivery"
  readonly member: string
  readonly answer: Answer | undefined
  readonly updates: ReadonlyArray<Update>
  readonly gone: Gone | undefined
}

/** A link may have lost messages. A `Down` from the GameServer says the same. */
export interface Lost {
  readonly _tag: "Lost"
  readonly member: string
  /** When the command that the link never answered was sent. The wait since then is not the member's time. */
  readonly since?: number | undefined
}

/** What lobbies and `LIST` know of a room. */
export interface Summary extends Protocol.RoomSummary {
  /** The ids of those who are seated. */
  readonly members: ReadonlyArray<string>
  /** The lobby queue, while the room would welcome a player from it. */
  readonly vacancy: string | null
  readonly resumable: boolean
}

/** A request to the lobby for a room, which holds a place there until it is settled. */
export interface Application {
  readonly member: string
  readonly name: string | null
  readonly game: string
  readonly settings: Settings
  /** From one who waits alone in this room, and would move to another that has waited longer. */
  readonly from?: string | undefined
}

/** The room's name. One who would move `from` a room is refused if it had better stay. */
export type Assignment = string | Refusal
