/**
 * A game's own line protocol, for programs that do not speak the native one. A dialect is pure: the node does the
 * sockets, seats and clocks, and asks the dialect what a line means and what to say.
 */
import type { Sight } from "./Bot.ts"
import type * as Game from "./Game.ts"
import * as Match from "./Match.ts"

/** What a client's line asks for. */
export type Command =
  | { readonly _tag: "Login"; readonly name: string }
  | { readonly _tag: "Move"; readonly text: string }
  /** The reason is for the journal. */
  | { readonly _tag: "Bad"; readonly reason: string }

export type Lines = ReadonlyArray<string>

export interface Dialect<View = unknown, Event = unknown> {
  /** Names the protocol in the journal, and its port's flag: `--NAME-port`. */
  readonly name: string
  readonly game: Game.Game<unknown, unknown, View, Event>
  readonly port: number
  /** The game options of every room on this port. */
  readonly options: Readonly<Record<string, string>>

  /** Whether a client must log in, with a name unique at its table. If not, it is seated as it connects. */
  readonly login: boolean
  /** How many moves may wait for their prompts; one more closes the connection. With 0, an early move is refused. */
  readonly typeAhead: number
  /** This many missed clocks in a row close the connection, once the last one's lines are sent. */
  readonly missedClocks: number
  /**
   * - `rematch`: the room goes on. After a match the next starts at once. After a departure the next connection takes
   *   the free seat, and of two players alone in different rooms, the one left last moves to the other's.
   * - `close`: the connections are closed after the match's last lines.
   */
  readonly afterMatch: "rematch" | "close"

  /** Sent on connection. */
  readonly greeting: Lines
  /** The answer to an accepted command, ahead of anything that it causes. */
  readonly accepted: Lines
  /** The answer to a bad line or a refused command. */
  readonly refused: Lines

  /** Reads a line that is not blank. Bytes that are not UTF-8 may be passed as U+FFFD. */
  decode(line: string): Command
  /** To a player who takes a seat, ahead of the match's lines. `players` includes them; a free seat is `null`. */
  seated(seat: Game.Seat, players: ReadonlyArray<string | null>): Lines
  /** To the others in the room when a seat is taken, ahead of the match's lines. */
  joined(seat: Game.Seat): Lines
  /** To the others in the room when a seat is given up, after the lines of the `Leave` input if there is one. */
  left(seat: Game.Seat): Lines
  /** To a seat that the event reaches. */
  event(event: Event, seat: Game.Seat, players: ReadonlyArray<string>): Lines
  /** To a seat that is prompted, after its events. */
  readonly prompt: Lines

  readonly client: Client<View, Event>
}

/** All that a seat is sent for one step of a match, in order. The end of a match is told by its events. */
export const lines = (dialect: Dialect, step: Match.Step, seat: Game.Seat): Lines => {
  const all: Array<string> = []
  for (const addressed of step.events) {
    if (Match.reaches(addressed, seat)) all.push(...dialect.event(addressed.event, seat, step.match.players))
  }
  if (step.prompted.includes(seat)) all.push(...dialect.prompt)
  return all
}

/** The other end of the wire, for any server of the protocol. */
export interface Client<View = unknown, Event = unknown> {
  /** Whether a server's first line is of this protocol. */
  recognises(line: string): boolean
  /** The line that logs in, where the protocol has one. */
  login?(name: string): string
  /** The line that makes a move. */
  move(text: string): string
  /** Starts to follow one connection. */
  track(): Tracker<View, Event>
}

export interface Heard {
  /** `login` asks for a name, `prompt` for a move; `over` ends the match, though results may follow it. */
  readonly kind: "login" | "accepted" | "refused" | "prompt" | "news" | "over" | "unknown"
  /** The line in plain words, or empty if there is nothing to add. */
  readonly meaning: string
}

/** Rebuilds, from a server's lines, what the native protocol would have sent. With a `random`, it is a `Bot.Sight`. */
export interface Tracker<View = unknown, Event = unknown> {
  /** Takes each line from the server. */
  read(line: string): Heard
  /** Takes each line that the client sends. */
  wrote(line: string): void
  sight(): Omit<Sight<View, string, Event>, "random">
  /** Names by seat for `Match.render`, made up where the protocol gives none. */
  players(): ReadonlyArray<string>
  /** Why a move would be refused now, or `undefined` if it is legal. */
  objection(text: string): string | undefined
}
