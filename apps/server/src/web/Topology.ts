import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

export interface ClusterNode {
  /** The address that its peers dial. */
  readonly address: string
  /** Whether it is the node that is answering. */
  readonly self: boolean
  readonly healthy: boolean
  readonly rooms: number
}

export interface Topology {
  readonly nodes: Effect.Effect<ReadonlyArray<ClusterNode>>
  /** The address of the node that runs a room. */
  locate(room: { readonly game: string; readonly room: string }): Effect.Effect<string | undefined>
}

/** What the dashboard shows of a cluster. A node on its own has no others to list. */
export const Topology: Context.Reference<Topology> = Context.Reference<Topology>("@croupier/server/Topology", {
  defaultValue: () => ({ nodes: Effect.succeed([]), locate: () => Effect.undefined })
})
