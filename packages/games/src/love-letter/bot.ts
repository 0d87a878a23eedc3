import type { Bot } from "@croupier/game-kit"
import { expect, infer, rank } from "./beliefs.ts"
import { cards, without } from "./cards.ts"
import type { Event, Move, View } from "./model.ts"
import { legal, spell } from "./moves.ts"

/** What it is worth to hold each card while the deck lasts, next to a worth of 1 for being in the round at all. */
const holding = [0, -0.05, 0, 0.05, 0.05, 0.05, 0.08, 0.08]

/** What other things are worth on that scale. These are rough judgements. */
const worth = { victory: 2.2, knockout: 0.8, protection: 0.1, skip: 0.05, exposure: -0.15, showdown: 0.5 }

/** With this many cards left to draw, the showdown starts to matter. */
const endgame = 8

/** Counts cards, infers hands from the others' moves, and rates each move by a rough chance of winning the round. */
export const strong = ({ view, events, legal: allowed, random }: Bot.Sight<View, string, Event>): string => {
  const me = view.id!
  const beliefs = infer(events, me, view.hand)
  const opponents = view.players.filter(({ id, out }) => id !== me && !out)
  const odds = view.players.map(({ id }) => beliefs.holds(id))
  const lateness = Math.max(0, 1 - view.deck / endgame)
  const knockout = 1 + worth.knockout / opponents.length

  /** The worth of ending the turn with a card, near 1. As the deck runs out, what counts is winning the showdown. */
  const keeping = cards.map((card, held) => {
    const showdown = opponents.reduce(
      (chance, { id }) => chance * expect(odds[id - 1]!, (met) => (held > met ? 1 : held === met ? 0.5 : 0)),
      1
    )
    const early = 1 + holding[held]! + (card === beliefs.exposed ? worth.exposure : 0)
    return view.deck === 0 ? showdown * 2 : early + lateness * worth.showdown * (showdown * 2 - 1)
  })

  const rate = ({ card, target, guess }: Move): number => {
    const kept = rank(without(view.hand, card)[0] ?? card)
    const quiet = keeping[kept]!
    const won = opponents.length === 1 ? worth.victory : quiet * knockout
    if (card === "PRINCESS") return -1
    if (card === "HANDMAIDEN") return quiet * (1 + worth.protection)
    if (target === undefined || view.players[target - 1]!.protected) return quiet
    const theirs = odds[target - 1]!
    switch (card) {
      case "GUARD":
        return quiet + theirs[rank(guess!)]! * (won - quiet)
      case "PRIEST":
        return quiet * (view.players[target - 1]!.skips ? 1 : 1 + worth.skip)
      case "BARON":
        return expect(theirs, (met) => (kept > met ? won : kept === met ? quiet : 0))
      case "PRINCE":
        if (target !== me) return quiet + theirs[rank("PRINCESS")]! * (won - quiet)
        return cards[kept] === "PRINCESS" ? -1 : expect(beliefs.next, (drawn) => keeping[drawn]!)
      default:
        return expect(theirs, (received) => keeping[received]!)
    }
  }

  const rated = legal(me, view.hand, view.players)
    .map((move) => ({ text: spell(move), rating: rate(move) }))
    .filter(({ text }) => allowed.includes(text))
  const top = Math.max(...rated.map(({ rating }) => rating))
  return random.pick(rated.filter(({ rating }) => rating === top)).text
}
