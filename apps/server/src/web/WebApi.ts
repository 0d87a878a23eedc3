/** The JSON that the node's own pages read over HTTP. */
import type { Protocol } from "@croupier/client"
import type { MatchSummary } from "@croupier/journal"
import type { Report } from "@croupier/observer"
import type { ClusterNode } from "./Topology.ts"

export type { ClusterNode, MatchSummary, Report }

export interface LobbyGame extends Protocol.GameInfo {
  /** Whether bots can fill its seats. */
  readonly bots: boolean
}

/** `GET /croupier/lobby` */
export interface Lobby {
  readonly games: ReadonlyArray<LobbyGame>
  readonly rooms: ReadonlyArray<Protocol.RoomSummary>
  /** How many rooms there are, listed or not. */
  readonly total: number
}

/** `GET /observer/api/processes`: a window on the sorted table. */
export interface ProcessWindow {
  readonly count: number
  /** How far down the table a window may reach. */
  readonly reach: number
  readonly offset: number
  readonly rows: ReadonlyArray<Report.Process>
}

/** `GET /observer/api/process` */
export interface ProcessDetail extends Report.Info {
  /** `null` for a process that is no server. */
  readonly state: string | null
  readonly messages: ReadonlyArray<string>
}

export interface LiveRoom extends Protocol.RoomSummary {
  /** In a cluster, the node that runs it. */
  readonly node: string | undefined
}

/** `GET /observer/api/matches`: each list is cut short, and the past is newest first. */
export interface Matches {
  readonly live: Report.Some<LiveRoom>
  readonly past: ReadonlyArray<MatchSummary>
}

/** One input to a past match, and the table after it as one seat or a spectator saw it. */
export interface Step {
  readonly at: number
  /** The input in words. */
  readonly input: string
  readonly room: Protocol.RoomInfo
  readonly view: unknown
  readonly text: string
  readonly told: ReadonlyArray<{ readonly event: unknown; readonly text: string }>
}

/** `GET /observer/api/replay`: the steps from `offset`, out of `count`. */
export interface Replay {
  readonly match: MatchSummary
  readonly count: number
  readonly offset: number
  readonly steps: ReadonlyArray<Step>
  /** The first thing that the re-run of the rules found wrong. */
  readonly problem: string | undefined
}
