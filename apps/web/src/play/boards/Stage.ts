import type { Protocol, Turn } from "@croupier/client"
import type { ComponentChildren } from "preact"
import type { Pace } from "../Pacer.ts"
import type { Line } from "../useRoom.ts"

export interface BoardProps<View, Event = unknown> {
  readonly view: View
  /** The view as the game draws it in plain text. */
  readonly text: string | undefined
  readonly room: Protocol.RoomInfo
  /** A spectator has none. */
  readonly seat: number | undefined
  /** Set while the player may move. */
  readonly prompt: Turn | undefined
  readonly history: ReadonlyArray<Line<Event>>
  readonly move: (move: string) => void
}

/** How one game looks. */
export interface Stage<View = unknown, Event = unknown> extends Pace<Event> {
  /** For the lobby; by default, the first sentence of the game's help. */
  readonly blurb?: string
  readonly Poster: (props: { readonly title: string }) => ComponentChildren
  Board(props: BoardProps<View, Event>): ComponentChildren
  /** By default, the game's help. */
  Rules?(): ComponentChildren
  /** The seat that is to move, where there is just one. */
  mover?(view: View): number | undefined
  /** A line of the history; by default, its text. */
  line?(line: Line<Event>): ComponentChildren
}
