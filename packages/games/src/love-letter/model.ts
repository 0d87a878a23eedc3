/**
 * What a seat is told. It is no more than the assignment's protocol tells, so that a bot on the native port has no
 * edge: a card is shown when it is played, and never when it is discarded or its holder goes out.
 */
import type { Game } from "@croupier/game-kit"
import type { Card } from "./cards.ts"

export const seats = 5

export const pointsToWin = 4

/** A player's number in one round, 1 to 5, which is also the order of play. Ids are drawn afresh each round. */
export type Id = number

export interface Move {
  readonly card: Card
  readonly target?: Id
  readonly guess?: Card
}

/** What everyone knows of a player. */
export interface Player {
  readonly id: Id
  readonly seat: Game.Seat
  /** The cards played in this round, oldest first. */
  readonly played: ReadonlyArray<Card>
  readonly out: boolean
  readonly protected: boolean
  /** Will skip the next turn. */
  readonly skips: boolean
}

export interface View {
  readonly round: number
  /** `null` for a spectator. */
  readonly id: Id | null
  /** Two cards in this seat's turn, otherwise one; none once it is out, or for a spectator. */
  readonly hand: ReadonlyArray<Card>
  /** How many cards are left to draw. */
  readonly deck: number
  /** `null` once the game is over. */
  readonly turn: Id | null
  /** In the order of their ids. */
  readonly players: ReadonlyArray<Player>
  /** By seat. */
  readonly points: ReadonlyArray<number>
  /** The seats that are out of the whole game. */
  readonly removed: ReadonlyArray<Game.Seat>
}

export interface Who {
  readonly id: Id
  readonly seat: Game.Seat
}

/** News for everyone. On the assignment's protocol only the seats that are `present` hear it. */
interface Public {
  readonly present: ReadonlyArray<Game.Seat>
}

export interface Played extends Who, Public {
  readonly type: "played"
  readonly card: Card
  readonly target?: Who
  readonly guess?: Card
  /** The target was protected, so nothing happened. */
  readonly blocked: boolean
}

export interface Eliminated extends Who, Public {
  readonly type: "eliminated"
  /** By the card just played, by a missed clock, by leaving, or by either of those in an earlier round. */
  readonly cause: "card" | "clock" | "left" | "absent"
}

export interface RoundWon extends Who, Public {
  readonly type: "roundWon"
  /** As the last one in, by the highest card, or on a tie by the cards played and discarded and then the lowest id. */
  readonly by: "survival" | "card" | "tiebreak"
  /** By seat. */
  readonly points: ReadonlyArray<number>
}

export interface GameWon extends Public {
  readonly type: "gameWon"
  readonly seat: Game.Seat
  /** By seat. */
  readonly points: ReadonlyArray<number>
}

/** A card that comes to one seat, which alone is told: at the deal, in its turn, by a PRINCE, or by a KING. */
export interface Received {
  readonly type: "dealt" | "drew" | "replaced" | "traded"
  readonly id: Id
  readonly card: Card
}

/** A `replaced` or `traded` comes ahead of the `played` that caused it. */
export type Event =
  | { readonly type: "round"; readonly round: number }
  | ({ readonly type: "skipped" } & Who)
  | Received
  | Played
  | Eliminated
  | RoundWon
  | GameWon
