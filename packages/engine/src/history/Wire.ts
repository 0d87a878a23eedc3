/** What a replay must know of a protocol. */
import type { Dialect, Game } from "@croupier/game-kit"
import { Token } from "@croupier/journal"
import * as Result from "effect/Result"
import { parseCommand } from "../protocols/commands.ts"
import { type Reader, sayInDialect, sayNative, transcript } from "../protocols/lines.ts"
import type { Update } from "../room/Update.ts"

/** A line that is owed to a seat, in each form that it may take. */
export interface Owed {
  readonly forms: ReadonlyArray<string>
  readonly optional: boolean
}

export interface AskedMove {
  readonly move: string
  /** Set if it is meant for one turn only. */
  readonly turn?: number | undefined
}

export interface Wire {
  readonly views: boolean
  /** Whether a move may wait for a later prompt, even one in a later match. */
  readonly typesAhead: boolean
  /** The move that a client's line asks for, if it is a move. */
  moveIn(line: string): AskedMove | undefined
  /** Whether a server's line answers a command, rather than tells of the match. */
  isAnswer(line: string): boolean
  /** Whether it says that the room has closed with no result. */
  isFarewell(line: string): boolean
  owed(update: Update, reader: Reader): Array<Owed>
}

const isDetail = (line: string): boolean => line.startsWith("ROOM ") || line.startsWith("TEXT ")

/** A client may have asked for the details before this match, or during it, so both wordings pass. */
export const native = (game: Game.Any): Wire => ({
  views: true,
  typesAhead: false,
  moveIn: (line) => {
    const command = Result.getOrUndefined(parseCommand(line))
    return command?.verb === "MOVE" ? command : undefined
  },
  isFarewell: (line) => line.startsWith('OVER {"match":"","winners":[],'),
  isAnswer: (line) => /^(?:OK|ERROR)\b/.test(line),
  owed: (update, reader) => {
    const basic = transcript((to) => sayNative(to, game, update, reader, false))
    return transcript((to) => sayNative(to, game, update, reader, true)).map((line) => ({
      forms: (isDetail(line) ? [line] : [basic.shift()!, line]).map(Token.conceal),
      optional: isDetail(line)
    }))
  }
})

export const ofDialect = (dialect: Dialect.Dialect): Wire => ({
  views: false,
  typesAhead: dialect.typeAhead > 0,
  moveIn: (line) => {
    const command = dialect.decode(line)
    return command._tag === "Move" ? { move: command.text } : undefined
  },
  isAnswer: (line) => dialect.accepted.includes(line) || dialect.refused.includes(line),
  isFarewell: () => false,
  owed: (update, reader) =>
    transcript((to) => sayInDialect(to, dialect, update, reader)).map((line) => ({
      forms: [Token.conceal(line)],
      optional: false
    }))
})
