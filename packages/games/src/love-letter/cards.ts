/** From the lowest value to the highest. */
export const cards = ["GUARD", "PRIEST", "BARON", "HANDMAIDEN", "PRINCE", "KING", "COUNTESS", "PRINCESS"] as const

export type Card = (typeof cards)[number]

export interface CardInfo {
  readonly value: number
  /** How many the deck has. */
  readonly count: number
  /** Whom it is played on. */
  readonly target: "none" | "other" | "any"
  readonly effect: string
}

export const info: Readonly<Record<Card, CardInfo>> = {
  GUARD: { value: 1, count: 10, target: "other", effect: "Name a card other than GUARD; a target who holds it is out" },
  PRIEST: { value: 2, count: 3, target: "other", effect: "The target skips their next turn" },
  BARON: { value: 3, count: 5, target: "other", effect: "Your other card meets the target's; the lower is out" },
  HANDMAIDEN: { value: 4, count: 2, target: "none", effect: "No card affects you until your next turn" },
  PRINCE: { value: 5, count: 2, target: "any", effect: "The target, who may be you, discards and draws" },
  KING: { value: 6, count: 1, target: "other", effect: "You and the target trade hands" },
  COUNTESS: { value: 7, count: 1, target: "none", effect: "Must be played when held with KING or PRINCE" },
  PRINCESS: { value: 8, count: 1, target: "none", effect: "Whoever plays or discards it is out" }
}

export const deck: ReadonlyArray<Card> = cards.flatMap((card) => Array<Card>(info[card].count).fill(card))

/** The cards that a GUARD may name. */
export const guesses: ReadonlyArray<Card> = cards.slice(1)

export const isCard = (word: string | undefined): word is Card => word !== undefined && Object.hasOwn(info, word)

/** Whether a card may be played from a hand whose other card is `kept`. */
export const mayPlay = (card: Card, kept: Card | undefined): boolean =>
  kept !== "COUNTESS" || (card !== "KING" && card !== "PRINCE")

/** A hand without one copy of a card. */
export const without = (hand: ReadonlyArray<Card>, card: Card): ReadonlyArray<Card> =>
  hand.includes(card) ? hand.toSpliced(hand.indexOf(card), 1) : hand
