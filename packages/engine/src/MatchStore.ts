/** Where rooms' entries are kept, outside the process tree. Nothing is told to a player before it is committed here. */
import { Journal, type LogContents, type Logs, type MatchEnd, type MatchStart } from "@croupier/journal"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Room } from "./room/Room.ts"

/** One entry, with what the store's index of matches needs to know of it. */
export interface StoreRecord {
  readonly seq: number
  /** JSON. */
  readonly entry: string
  readonly starts: MatchStart | undefined
  readonly ends: MatchEnd | undefined
  /** From now on `load` may leave out the entries before `from`, and give this JSON, if any, in their place. */
  readonly snapshot: { readonly from: number; readonly room: string | undefined } | undefined
}

export interface Claim extends LogContents {
  readonly epoch: number
  /** Whether every connection to the room is known to be gone, as after a restart of the only node. */
  readonly orphaned: boolean
  /** Whether it comes from another node, or from before an outage. */
  readonly inherited?: boolean | undefined
}

export interface Store {
  /** The keys of the rooms that are not released. */
  readonly live: Effect.Effect<ReadonlyArray<string>>
  /** Starts a room's log, and gives its epoch; nothing if it has one already. */
  create(key: string): Effect.Effect<number | undefined>
  /** Takes a log over, which fences off every earlier owner; nothing if there is none. */
  claim(key: string): Effect.Effect<Claim | undefined>
  load(key: string): Effect.Effect<LogContents | undefined>
  /** Commits all of the records or none. False means that the epoch is stale. A store that need not wait gives a plain value. */
  append(key: string, epoch: number, records: ReadonlyArray<StoreRecord>, after: Room): boolean | Effect.Effect<boolean>
  /** Ends a log and frees its key. `end` is recorded for a match that is still open. */
  release(key: string, epoch: number, end?: MatchEnd): Effect.Effect<void>
}

const ofJournal = (logs: Logs): Store => {
  const orphans = new Set(logs.live())
  return {
    live: Effect.sync(() => logs.live()),
    create: (key) => Effect.sync(() => (logs.has(key) ? undefined : logs.claim(key))),
    claim: (key) =>
      Effect.sync(() => {
        const log = logs.load(key)
        return log && { ...log, epoch: logs.claim(key), orphaned: orphans.has(key) }
      }),
    load: (key) => Effect.sync(() => logs.load(key)),
    // A record in the journal's batch counts as committed: no line can reach a socket before the batch is on file.
    append: (key, epoch, records) => {
      for (const { seq, entry, starts, ends, snapshot } of records) {
        if (!logs.append(key, epoch, seq, entry)) return false
        if (starts) logs.startMatch(key, epoch, starts)
        if (ends) logs.endMatch(key, epoch, ends)
        if (snapshot) logs.trim(key, epoch, snapshot.from, snapshot.room)
      }
      if (orphans.size > 0) orphans.delete(key)
      return true
    },
    release: (key, epoch, end) =>
      Effect.sync(() => {
        if (end) logs.endMatch(key, epoch, end)
        if (logs.close(key, epoch)) orphans.delete(key)
      })
  }
}

export class MatchStore extends Context.Service<MatchStore, Store>()("@croupier/engine/MatchStore") {
  static readonly layerJournal: Layer.Layer<MatchStore, never, Journal> = Layer.effect(
    MatchStore,
    Effect.map(Journal, ({ logs }) => ofJournal(logs))
  )
}
