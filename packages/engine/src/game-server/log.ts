/** Between transitions and the store's records. */
import type { Game } from "@croupier/game-kit"
import type { LogContents } from "@croupier/journal"
import type { StoreRecord } from "../MatchStore.ts"
import type { Entry, Open, Start } from "../room/Entry.ts"
import { reduce, type Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"

/** Marks are at most this many entries apart. It is also how far back the log reaches while a member may lag. */
const stretch = 32

/** A place where the log may begin. */
export interface Mark {
  readonly from: number
  /** The room as it stood before entry `from`. A `start` needs none, since it holds its own. */
  readonly room: Room.Room | undefined
}

export const markOf = ({ seq, entry, before }: Transition): Mark | undefined => {
  if (entry.t === "start") return { from: seq, room: undefined }
  return seq > 0 && seq % stretch === 0 ? { from: seq, room: before } : undefined
}

/** Whether the log may be cut at `mark` once it has entry `seq`. Unless `mayLag`, nobody needs what came before. */
export const mayCut = (mark: Mark, seq: number, mayLag: boolean): boolean => seq - mark.from >= (mayLag ? stretch : 1)

/** The next cut of a log that an earlier GameServer wrote. */
export const markAmong = (transitions: ReadonlyArray<Transition>): Mark | undefined => {
  const marks = transitions.slice(1).flatMap((transition) => markOf(transition) ?? [])
  return marks.findLast((mark) => mayCut(mark, transitions.at(-1)!.seq, true)) ?? marks[0]
}

/** Nearly every entry is a move, and `JSON.stringify` takes several times as long over an object's keys. */
const encode = (entry: Entry): string => {
  if (entry.t !== "move") return JSON.stringify(entry)
  const { at, seat, command, move } = entry
  return `{"t":"move","at":${at},"seat":${seat},"command":${command},"move":${JSON.stringify(move)}}`
}

/** With `cut`, the record also lets the store forget the entries before that mark. */
export const recordOf = (transition: Transition, cut: Mark | undefined): StoreRecord => {
  const { seq, entry, room, step, ending } = transition
  return {
    seq,
    entry: encode(entry),
    starts:
      entry.t === "start"
        ? { id: entry.match, game: room.game, room: room.name, players: step!.match.players, seq }
        : undefined,
    ends: ending && { status: ending.status, winners: ending.winners, reason: ending.reason },
    snapshot: cut && { from: cut.from, room: cut.room && JSON.stringify(cut.room) }
  }
}

/** Whether the log was written under this node's rules and formats. */
export const isCurrent = (game: Game.Any, { snapshot, entries }: LogContents): boolean =>
  Room.isCurrent(snapshot === undefined ? (JSON.parse(entries[0]!) as Open | Start).room : JSON.parse(snapshot), game)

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
