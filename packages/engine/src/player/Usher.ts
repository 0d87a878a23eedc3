/** Decides where a player who asks to play is seated. */
import type { Game } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import { queued, type Refusal, type Settings } from "../room/Settings.ts"
import type { Rooms } from "../Rooms.ts"

export interface Applicant {
  readonly member: string
  /** `null` on a protocol with no login. */
  readonly name: string | null
  readonly game: Game.Any
  /** The room that it named, if it did. */
  readonly room: string | undefined
  /** What it asked for, or what its port gives. */
  readonly settings: Settings
  /** `native`, or a dialect's name. */
  readonly protocol: string
}

export interface Placement {
  readonly room: string
  /** Used if the room does not exist yet. */
  readonly settings: Settings
  /** By default the first that is free. */
  readonly seat?: number | undefined
  /** By default the player's own. */
  readonly name?: string | undefined
  /** With `false`, a lost connection gives the seat up at once, and its token resumes nothing. */
  readonly resumable?: boolean | undefined
}

/** It may take as long as it likes: the player's answer waits. */
export type Usher = (applicant: Applicant) => Effect.Effect<Placement, Refusal>

/** The room that the player named, or else the one that the lobby of its protocol picks. */
export const byLobby =
  (rooms: Rooms["Service"]): Usher =>
  ({ member, name, game, room, settings: asked, protocol }) => {
    if (room !== undefined) return Effect.succeed({ room, settings: asked })
    const settings = queued(protocol, game, asked)
    return Effect.flatMap(rooms.apply({ member, name, game: game.name, settings }), (assignment) =>
      typeof assignment === "string" ? Effect.succeed({ room: assignment, settings }) : Effect.fail(assignment)
    )
  }
