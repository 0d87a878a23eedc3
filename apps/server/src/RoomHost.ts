import { LocalRooms } from "@croupier/engine"
import type { Observer } from "@croupier/observer"
import * as Context from "effect/Context"

export interface RoomHost {
  /** What other nodes dial, if there are any. */
  readonly address: string | undefined
  readonly children: typeof LocalRooms.children
  /** For the REPL. */
  readonly words: Readonly<Record<string, Observer.Word>>
}

/** Where a node's rooms run: by default, on the node alone. */
export const RoomHost: Context.Reference<RoomHost> = Context.Reference<RoomHost>("@croupier/server/RoomHost", {
  defaultValue: () => ({ address: undefined, children: LocalRooms.children, words: {} })
})
