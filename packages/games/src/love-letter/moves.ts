/** How moves are spelt, which are legal, and who moves next: all that the server and its clients must agree on. */
import { type Card, guesses, info, isCard, mayPlay, without } from "./cards.ts"
import { type Id, type Move, type Player, seats } from "./model.ts"

export type Mutable<A> = { -readonly [Key in keyof A]: A[Key] }

export const usage = (card: Card): string =>
  card === "GUARD" ? "GUARD <id> <card>" : info[card].target === "none" ? card : `${card} <id>`

export const spell = ({ card, target, guess }: Move): string =>
  target === undefined ? card : guess === undefined ? `${card} ${target}` : `${card} ${target} ${guess}`

/** A move, or a sentence that says what is wrong with its words. Letter case does not matter. */
export const parse = (text: string): Move | string => {
  const [card, ...rest] = text.trim().toUpperCase().split(/\s+/)
  if (!isCard(card)) return "A move begins with the name of a card, as in GUARD 2 BARON"
  const [id, guess] = rest
  if (rest.length !== usage(card).split(" ").length - 1) return `Expected ${usage(card)}`
  if (id === undefined) return { card }
  if (!/^[1-5]$/.test(id)) return `An id is a number from 1 to ${seats}`
  if (guess === undefined) return { card, target: Number(id) }
  if (!isCard(guess) || guess === "GUARD") return `A GUARD names one of ${guesses.join(", ")}`
  return { card, target: Number(id), guess }
}

/** Why the player with this id and hand may not make a move. */
export const objection = (
  { card, target }: Move,
  id: Id,
  hand: ReadonlyArray<Card>,
  players: ReadonlyArray<Player>
): string | undefined => {
  if (!hand.includes(card)) return `You hold ${hand.join(" and ") || "no card"}, not ${card}`
  if (!mayPlay(card, without(hand, card)[0])) return `COUNTESS must be played when held with ${card}`
  if (target === id && info[card].target === "other") return `${card} cannot be played on yourself`
  if (target !== undefined && players[target - 1]!.out) return `Player ${target} is out of this round`
  return undefined
}

export const legal = (id: Id, hand: ReadonlyArray<Card>, players: ReadonlyArray<Player>): ReadonlyArray<Move> => {
  const moves: Array<Move> = []
  for (const card of new Set(hand)) {
    const targets = info[card].target === "none" ? [undefined] : players.map((player) => player.id)
    for (const target of targets) {
      const move = target === undefined ? { card } : { card, target }
      if (objection(move, id, hand, players) !== undefined) continue
      if (card === "GUARD") for (const guess of guesses) moves.push({ card, target: target!, guess })
      else moves.push(move)
    }
  }
  return moves
}

/** The next player in the round after the id `after`, using up the skips on the way. One must still be in. */
export const advance = <P extends Mutable<Player>>(
  players: ReadonlyArray<P>,
  after: Id,
  onSkip: (player: P) => void
): P => {
  for (let index = after % seats; ; index = (index + 1) % seats) {
    const player = players[index]!
    if (player.out) continue
    if (!player.skips) return player
    player.skips = false
    onSkip(player)
  }
}
