import { LoveLetter } from "@croupier/games"
import type { VNode } from "preact"
import { capitalised, classes } from "../../common/text.ts"

type Card = LoveLetter.Card

export const cardName = (card: Card): string => capitalised(card.toLowerCase())

/** Each emblem in four inks, on a 64 by 64 grid: the card's own colour, gold, ivory, and plain lines. */
const emblems: Readonly<Record<Card, { own: string; gold: string; ivory?: string; lines?: string }>> = {
  // A shield with a chevron.
  GUARD: {
    own: "M32 6q10 6 21 6v17q0 20-21 30Q11 49 11 29V12q11 0 21-6z",
    gold: "M12 37l20-15 20 15q-1 5-4 9L32 34 16 46q-3-4-4-9z",
    ivory: "M32 41l4 5-4 5-4-5z"
  },
  // A candle.
  PRIEST: {
    ivory: "M25 26h14v24H25z",
    own: "M12 48h40q-2 10-14 10H26q-12 0-14-10z",
    gold: "M32 4q8 9 6 14a6.2 6.2 0 0 1-12 0q-2-5 6-14z",
    lines: "M32 20v6M30 26v8M15 16h4M45 16h4M18 7l3 3M46 7l-3 3"
  },
  // Crossed swords.
  BARON: {
    ivory: "M7 7l10 2 29 31-6 6L9 17zM57 7 47 9 18 40l6 6 31-29z",
    own: "M44 48l4-4 9 9a2.8 2.8 0 0 1-4 4zM20 48l-4-4-9 9a2.8 2.8 0 0 0 4 4z",
    gold: "M34 49l15-15 4 4-15 15zM30 49 15 34l-4 4 15 15z"
  },
  // A fan.
  HANDMAIDEN: {
    ivory: "M32 51 18 39a19 19 0 0 1 28 0z",
    own: "M4 27q2-9 11-9 4-8 11-6 6-5 12 0 7-2 11 6 9 0 11 9L46 39a19 19 0 0 0-28 0z",
    gold: "M32 47a4 4 0 1 0 .1 0zM32 55l3 6h-6z",
    lines: "M15 18l15 29M26 12l5 35M38 12l-5 35M49 18 34 47"
  },
  // A lily.
  PRINCE: {
    own: "M32 4q14 15 3 35h-6Q18 19 32 4zM27 39Q23 23 12 24c-9 2-8 15 1 15 0-7 7-6 9 0zM37 39q4-16 15-15c9 2 8 15-1 15 0-7-7-6-9 0zM29 45h6q4 8-3 15-7-7-3-15zM24 45h4q-1 9-10 8 5-2 6-8zM40 45h-4q1 9 10 8-5-2-6-8z",
    gold: "M20 39h24v6H20z"
  },
  // A crown.
  KING: {
    own: "M14 44q-2-22 18-22t18 22z",
    gold: "M11 46 6 21l15 14 11-21 11 21 15-14-5 25zM32 6a4 4 0 1 0 .1 0z",
    ivory: "M10 46h44v9H10zM32 31l4 5-4 5-4-5z",
    lines: "M18 50v1M27 50v1M37 50v1M46 50v1"
  },
  // A mask.
  COUNTESS: {
    own: "M4 22q16-2 28 5 12-7 28-5 0 23-17 23-6 0-11-6-5 6-11 6Q4 45 4 22z",
    ivory: "M13 31q8-3 13 4-8 4-13-4zM51 31q-8-3-13 4 8 4 13-4z",
    gold: "M32 26q-8-11 0-21 8 10 0 21zM30 26q-11-2-13-13 10 2 13 13zM34 26q11-2 13-13-10 2-13 13z",
    lines: "M53 41l3 18"
  },
  // A rose.
  PRINCESS: {
    own: "M32 40Q16 38 17 14q5 0 8 2 1-8 7-11 6 3 7 11 3-2 8-2 1 24-15 26z",
    gold: "M32 53q-13 1-17-10 13-2 17 10zM32 56q13 1 17-10-13-2-17 10z",
    lines: "M32 40v21M25 16q12 7 12 23M39 16q-5 2-7 6"
  }
}

export const Emblem = ({ card }: { card: Card }): VNode => {
  const { own, gold, ivory, lines } = emblems[card]
  // A blade or a candle stands behind the rest; elsewhere ivory is a highlight on top.
  const behind = card === "BARON" || card === "PRIEST" || card === "HANDMAIDEN"
  return (
    <svg class={`emblem ${card.toLowerCase()}`} viewBox="0 0 64 64" aria-hidden="true">
      {behind && <path class="ivory" d={ivory} />}
      <path class="own" d={own} />
      <path class="gold" d={gold} />
      {!behind && ivory && <path class="ivory" d={ivory} />}
      {lines && <path d={lines} />}
    </svg>
  )
}

export const effectOf = (card: Card): string =>
  `${LoveLetter.info[card].effect.replace(/[A-Z]{4,}/g, (word) => cardName(word as Card))}.`

/** A `brief` card leaves out its effect. */
export const CardFace = ({ card, brief }: { card: Card; brief?: boolean }): VNode => (
  <span class={classes("card", card.toLowerCase(), brief && "brief")}>
    <span class="card-value">{LoveLetter.info[card].value}</span>
    <Emblem card={card} />
    <span class="card-name">{cardName(card)}</span>
    {!brief && <span class="card-effect">{effectOf(card)}</span>}
  </span>
)

export const MiniCard = ({ card }: { card: Card }): VNode => (
  <span class={`mini-card ${card.toLowerCase()}`} title={cardName(card)}>
    {LoveLetter.info[card].value}
    <Emblem card={card} />
  </span>
)

/** A sealed letter. */
export const CardBack = (): VNode => (
  <span class="card brief back">
    <svg viewBox="0 0 64 64" aria-hidden="true">
      <path d="M8 16h48v32H8zM8 16l24 19 24-19" />
      <circle cx="32" cy="35" r="6" />
    </svg>
  </span>
)
