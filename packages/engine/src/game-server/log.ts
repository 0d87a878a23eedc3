/** Between transitions and the store's records. */
import type { Game } from "@croupier/game-kit"
import type { LogContents } from "@croupier/journal"
import type { StoreRecord } from "../MatchStore.ts"
import type { Entry, Open } from "../room/Entry.ts"
import { reduce, type Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"

/** A snapshot is stored one stretch late, so that the log always reaches back this far for a member who lags. */
const stretch = 32

/** The room as it stood before entry `from`. */
export interface Mark {
  readonly from: number
  readonly room: Room.Room
}

export const markOf = ({ seq, room }: Transition): Mark | undefined =>
  (seq + 1) % stretch === 0 ? { from: seq + 1, room } : undefined

/** Nearly every entry is a move, and `JSON.stringify` takes several times as long over an object's keys. */
const encode = (entry: Entry): string => {
  if (entry.t !== "move") return JSON.stringify(entry)
  const { at, seat, command, move } = entry
  return `{"t":"move","at":${at},"seat":${seat},"command":${command},"move":${JSON.stringify(move)}}`
}

/** `mark` is the latest before this transition. */
export const recordOf = (transition: Transition, mark: Mark | undefined): StoreRecord => {
  const { seq, entry, room, step, ending } = transition
  return {
    seq,
    entry: encode(entry),
    starts:
      entry.t === "start"
        ? { id: entry.match, game: room.game, room: room.name, players: step!.match.players, seq }
        : undefined,
    ends: ending && { status: ending.status, winners: ending.winners, reason: ending.reason },
    snapshot: mark && markOf(transition) && { from: mark.from, room: JSON.stringify(mark.room) }
  }
}

/** Whether the log was written under this node's rules and formats. */
export const isCurrent = (game: Game.Any, { snapshot, entries }: LogContents): boolean =>
  Room.isCurrent(snapshot === undefined ? (JSON.parse(entries[0]!) as Open).room : JSON.parse(snapshot), game)

/** Runs a log through the rules again. It throws if they no longer accept it. */
export const transitionsOf = (game: Game.Any, { snapshot, from, entries }: LogContents): Array<Transition> => {
  let room = snapshot === undefined ? undefined : (JSON.parse(snapshot) as Room.Room)
  return entries.map((text, index) => {
    const transition = reduce(game, room, from + index, JSON.parse(text) as Entry)
    if (transition._tag === "Rejection") throw new Error(`entry ${from + index} is refused: ${transition.reason}`)
    room = transition.room
    return transition
  })
}
