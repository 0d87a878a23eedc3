/**
 * Love Letter as the assignment states it. This shares nothing with the node's own rules on purpose: a judge built on
 * them would agree with their mistakes.
 */

export const cards = ["GUARD", "PRIEST", "BARON", "HANDMAIDEN", "PRINCE", "KING", "COUNTESS", "PRINCESS"] as const

export type Card = (typeof cards)[number]

export const copies: Readonly<Record<Card, number>> = {
  GUARD: 10,
  PRIEST: 3,
  BARON: 5,
  HANDMAIDEN: 2,
  PRINCE: 2,
  KING: 1,
  COUNTESS: 1,
  PRINCESS: 1
}

export const deckSize = 25
export const ids = [1, 2, 3, 4, 5] as const
export const pointsToWin = 4
export const badLinesAllowed = 100

/** Matches any card's name, as part of a regular expression. */
export const anyCard: string = `(?:${cards.join("|")})`

export const cardIn = (line: string): Card | undefined => cards.find((card) => line.split(" ").includes(card))

export const strength = (card: Card): number => cards.indexOf(card) + 1

export const targeted: ReadonlyArray<Card> = ["GUARD", "PRIEST", "BARON", "PRINCE", "KING"]

export interface Move {
  readonly card: Card
  readonly target?: number
  readonly guess?: Card
}

export const words = ({ card, target, guess }: Move): string =>
  [card, target, guess].filter((word) => word !== undefined).join(" ")

export const playable = (hand: ReadonlyArray<Card>): ReadonlyArray<Card> =>
  hand.includes("COUNTESS") && (hand.includes("KING") || hand.includes("PRINCE")) ? ["COUNTESS"] : hand

/** The ways for player `id` to play `card`, leaving a GUARD's guess at `guess`. */
export const ways = (card: Card, id: number, inRound: ReadonlyArray<number>, guess: Card): ReadonlyArray<Move> =>
  targeted.includes(card)
    ? inRound
        .filter((target) => target !== id || card === "PRINCE")
        .map((target) => (card === "GUARD" ? { card, target, guess } : { card, target }))
    : [{ card }]

export const without = (hand: ReadonlyArray<Card>, card: Card): ReadonlyArray<Card> =>
  hand.includes(card) ? hand.toSpliced(hand.indexOf(card), 1) : hand

/** What one move does. */
export interface Consequence {
  readonly because: string
  readonly out?: number
  readonly effect?: "skip" | "protect" | "redraw" | "trade"
}

export interface Hand {
  readonly id: number
  /** For the mover, the card that was kept. */
  readonly card: Card
  readonly shielded: boolean
}

export const consequence = ({ card, guess }: Move, mover: Hand, target: Hand): Consequence => {
  if (target.id !== mover.id && target.shielded) {
    return { because: `Player ${target.id} is protected by HANDMAIDEN, so ${card} does nothing.` }
  }
  switch (card) {
    case "GUARD":
      return target.card === guess
        ? { out: target.id, because: `Player ${target.id} holds the ${guess} that GUARD named, and is out.` }
        : { because: `Player ${target.id} holds ${target.card}, not the ${guess} that GUARD named, and stays in.` }
    case "PRIEST":
      return { effect: "skip", because: `PRIEST makes player ${target.id} skip a turn.` }
    case "BARON": {
      const duel = `BARON sets player ${mover.id}'s ${mover.card} against player ${target.id}'s ${target.card}`
      if (mover.card === target.card) return { because: `${duel}, a tie.` }
      const { id } = strength(mover.card) < strength(target.card) ? mover : target
      return { out: id, because: `${duel}, so player ${id} is out.` }
    }
    case "HANDMAIDEN":
      return { effect: "protect", because: `HANDMAIDEN protects player ${mover.id}.` }
    case "PRINCE":
      return target.card === "PRINCESS"
        ? { out: target.id, because: `PRINCE makes player ${target.id} discard the PRINCESS, so they are out.` }
        : { effect: "redraw", because: `PRINCE makes player ${target.id} discard ${target.card} and draw.` }
    case "KING":
      return {
        effect: "trade",
        because: `KING trades player ${mover.id}'s ${mover.card} for player ${target.id}'s ${target.card}.`
      }
    case "COUNTESS":
      return { because: "COUNTESS does nothing." }
    case "PRINCESS":
      return { out: mover.id, because: `Player ${mover.id} played the PRINCESS, and is out.` }
  }
}
