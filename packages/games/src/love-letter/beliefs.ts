/** What one seat can work out about the others' cards from a round's events. */
import { type Card, cards, info, mayPlay } from "./cards.ts"
import { type Event, type Id, type Played, seats } from "./model.ts"

/** A number for each card, in the order of `cards`. */
export type Odds = ReadonlyArray<number>

export interface Beliefs {
  /** The chance that a player holds each card. */
  holds(id: Id): Odds
  /** The chance that the next card drawn is each card. */
  readonly next: Odds
  /** A card in this seat's hand that another player knows of, having given it up to a KING. */
  readonly exposed: Card | undefined
}

export const rank = (card: Card): number => info[card].value - 1

export const expect = (odds: Odds, value: (rank: number) => number): number => {
  let sum = 0
  for (let index = 0; index < odds.length; index++) sum += odds[index]! * value(index)
  return sum
}

const anything: Odds = cards.map(() => 1)

const only = (card: Card): Odds => cards.map((other) => (other === card ? 1 : 0))

const scaled = (odds: Odds): Odds => {
  const total = expect(odds, () => 1)
  // Evidence can contradict itself after lost events, or on a server with other rules.
  return total > 0 ? odds.map((weight) => weight / total) : scaled(anything)
}

const waysToPlay = (card: Card, opponents: number): number =>
  card === "GUARD" ? 7 * opponents : { none: 1, other: opponents, any: opponents + 1 }[info[card].target]

/** How likely a player is to play one card and keep another: a blend of a careless player and a careful one. */
const inclination = (played: Card, kept: Card, opponents: number): number => {
  if (!mayPlay(played, kept)) return 0
  if (played === kept || !mayPlay(kept, played)) return 1
  const ways = waysToPlay(played, opponents)
  const careless = ways / (ways + waysToPlay(kept, opponents))
  const careful = rank(played) < rank(kept) ? 0.9 : 0.1
  return 0.85 * careless + 0.15 * careful
}

/** Goes through the events of the round in play. `hand` is this seat's, with the card that it has just drawn. */
export const infer = (events: ReadonlyArray<Event>, me: Id, hand: ReadonlyArray<Card>): Beliefs => {
  /** The cards not known to be spent or in this seat's hand. */
  const unseen = cards.map((card) => info[card].count)
  /** By id: how well holding each card would explain what that player has done. */
  const fits: Array<Odds> = Array(seats + 1).fill(anything)
  let own: Array<Card> = []
  let given: Card | undefined
  let exposed: Card | undefined
  let opponents = seats - 1

  const see = (card: Card, copies = 1): void => {
    unseen[rank(card)] = Math.max(0, unseen[rank(card)]! - copies)
  }
  const holds = (id: Id): Odds =>
    id === me && own[0] ? only(own[0]) : scaled(fits[id]!.map((fit, index) => fit * unseen[index]!))
  const weigh = (id: Id, evidence: (rank: number) => number): void => {
    fits[id] = fits[id]!.map((fit, index) => fit * evidence(index))
  }
  /** A card that left the round face down is counted out by its odds. */
  const bury = (id: Id): void => {
    if (id !== me) holds(id).forEach((chance, index) => see(cards[index]!, chance))
  }

  const leaveHand = ({ id, card }: Played): void => {
    if (id === me) return
    const before = fits[id]!
    see(card)
    // Either the card was just drawn and the old one is kept, or it was the old one and a fresh card is kept.
    fits[id] = cards.map((kept, index) => {
      const orders = kept === card ? before[index]! : before[index]! + before[rank(card)]!
      return orders * inclination(card, kept, opponents)
    })
  }

  const duel = (id: Id, other: Id, loser: Id | undefined): void => {
    const [mine, theirs] = [holds(id), holds(other)]
    const outcome = loser === undefined ? 0 : loser === id ? -1 : 1
    weigh(id, (held) => expect(theirs, (met) => Number(Math.sign(held - met) === outcome)))
    weigh(other, (held) => expect(mine, (met) => Number(Math.sign(met - held) === outcome)))
  }

  const takeEffect = ({ id, card, target, guess, blocked }: Played, loser: Id | undefined): void => {
    if (target === undefined || blocked) return
    if (card === "GUARD") weigh(target.id, (held) => Number((cards[held] === guess) === (loser === target.id)))
    if (card === "BARON") duel(id, target.id, loser)
    if (card === "PRINCE") {
      weigh(target.id, (held) => Number((cards[held] === "PRINCESS") === (loser === target.id)))
      if (loser === target.id) return
      bury(target.id)
      fits[target.id] = anything
    }
    if (card === "KING" && id !== me && target.id !== me) [fits[id], fits[target.id]] = [fits[target.id]!, fits[id]!]
    else if (card === "KING" && given) fits[id === me ? target.id : id] = only(given)
  }

  const round = events.slice(
    Math.max(
      0,
      events.findLastIndex((event) => event.type === "round")
    )
  )
  round.forEach((event, index) => {
    const next = round[index + 1]
    switch (event.type) {
      case "dealt":
      case "drew":
        own.push(event.card)
        return see(event.card)
      case "replaced":
      case "traded": {
        // It comes ahead of its PRINCE or KING, which may be in this hand still.
        const cause = event.type === "traded" ? "KING" : "PRINCE"
        const lost = own.length === 2 ? own[1 - own.indexOf(cause)] : own[0]
        given = event.type === "traded" ? lost : undefined
        exposed = event.type === "traded" ? event.card : undefined
        if (given) see(given, -1)
        own = own.length === 2 ? [cause, event.card] : [event.card]
        return see(event.card)
      }
      case "played":
        if (event.id === me && own.includes(event.card)) own.splice(own.indexOf(event.card), 1)
        if (event.id === me && exposed !== own[0]) exposed = undefined
        leaveHand(event)
        return takeEffect(event, next?.type === "eliminated" && next.cause === "card" ? next.id : undefined)
      case "eliminated":
        opponents = Math.max(1, opponents - 1)
        return bury(event.id)
    }
  })
  for (const card of hand) if (!own.includes(card)) see(card)
  return { holds, next: scaled(unseen), exposed }
}
