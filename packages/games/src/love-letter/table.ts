/** The course of a game: dealing, turns, the effects of cards, and scoring. */
import type { Game } from "@croupier/game-kit"
import { type Card, deck, info, without } from "./cards.ts"
import { type Eliminated, type Event, type Id, type Move, type Player, pointsToWin, seats, type Who } from "./model.ts"
import { advance, type Mutable } from "./moves.ts"

export interface Place extends Player {
  /** Kept when the player goes out, so that every card is always somewhere. */
  readonly hand: ReadonlyArray<Card>
  /** Given up to a PRINCE, unseen by the others. */
  readonly discarded: ReadonlyArray<Card>
}

export interface State {
  readonly round: number
  /** In the order of their ids. */
  readonly places: ReadonlyArray<Place>
  /** The top card is the first. */
  readonly deck: ReadonlyArray<Card>
  readonly aside: Card | null
  readonly turn: Id
  readonly points: ReadonlyArray<number>
  readonly removed: ReadonlyArray<Game.Seat>
  readonly winner: Game.Seat | null
}

/** A private copy of the state that one input works on. Its arrays are replaced, never changed. */
interface Draft extends Mutable<State> {
  places: ReadonlyArray<Mutable<Place>>
}

type Table = Game.Table<Event>

const allSeats: ReadonlyArray<Game.Seat> = [...Array(seats).keys()]

const draftOf = (state: State): Draft => ({ ...state, places: state.places.map((place) => ({ ...place })) })

const who = ({ id, seat }: Who): Who => ({ id, seat })

const inRound = (game: Draft): Draft["places"] => game.places.filter((place) => !place.out)

const inGame = (game: Draft): ReadonlyArray<Game.Seat> => allSeats.filter((seat) => !game.removed.includes(seat))

const strength = (place: Place): number => info[place.hand[0]!].value

const spent = (place: Place): number =>
  [...place.played, ...place.discarded].reduce((sum, card) => sum + info[card].value, 0)

const drawCard = (game: Draft): Card => {
  const card = game.deck[0] ?? game.aside!
  if (game.deck.length === 0) game.aside = null
  game.deck = game.deck.slice(1)
  return card
}

const eliminate = (game: Draft, place: Mutable<Place>, cause: Eliminated["cause"], { emit }: Table): void => {
  const present = inRound(game)
    .map(({ seat }) => seat)
    .filter((seat) => !game.removed.includes(seat))
  place.out = true
  place.protected = false
  place.skips = false
  emit({ type: "eliminated", ...who(place), cause, present })
}

const startTurn = (game: Draft, { emit }: Table): void => {
  const place = advance(game.places, game.turn, (skipped) => emit({ type: "skipped", ...who(skipped) }))
  const card = drawCard(game)
  game.turn = place.id
  place.protected = false
  place.hand = [...place.hand, card]
  emit({ type: "drew", id: place.id, card }, place.seat)
}

const startRound = (game: Draft, table: Table): void => {
  game.round++
  const random = table.randomFor(`round ${game.round}`)
  const order = random.shuffle(allSeats)
  const [aside, ...rest] = random.shuffle(deck)
  game.aside = aside!
  game.deck = rest.slice(seats)
  game.turn = 0
  game.places = order.map((seat, index) => ({
    id: index + 1,
    seat,
    hand: [rest[index]!],
    played: [],
    discarded: [],
    out: false,
    protected: false,
    skips: false
  }))
  table.emit({ type: "round", round: game.round })
  for (const { id, seat, hand } of game.places) {
    if (!game.removed.includes(seat)) table.emit({ type: "dealt", id, card: hand[0]! }, seat)
  }
  for (const place of game.places) if (game.removed.includes(place.seat)) eliminate(game, place, "absent", table)
  startTurn(game, table)
}

const endGame = (game: Draft, seat: Game.Seat, { emit }: Table): void => {
  game.winner = seat
  emit({ type: "gameWon", seat, points: game.points, present: inGame(game) })
}

const endRound = (game: Draft, turn: Game.Turn<Event>): void => {
  const [first, second] = inRound(game).toSorted(
    (a, b) => strength(b) - strength(a) || spent(b) - spent(a) || a.id - b.id
  )
  const winner = first!
  const by = second === undefined ? "survival" : strength(winner) > strength(second) ? "card" : "tiebreak"
  game.points = game.points.with(winner.seat, game.points[winner.seat]! + 1)
  turn.emit({ type: "roundWon", ...who(winner), by, points: game.points, present: inGame(game) })
  if (game.points[winner.seat] === pointsToWin) return endGame(game, winner.seat, turn)
  turn.promptAgain()
  startRound(game, turn)
}

const endTurn = (game: Draft, turn: Game.Turn<Event>): void =>
  inRound(game).length === 1 || game.deck.length === 0 ? endRound(game, turn) : startTurn(game, turn)

/** Carries out a card that has left the mover's hand, and gives whoever it puts out. */
const resolve = (
  game: Draft,
  { card, guess }: Move,
  mover: Mutable<Place>,
  target: Mutable<Place>,
  { emit }: Table
): Mutable<Place> | undefined => {
  switch (card) {
    case "GUARD":
      return target.hand[0] === guess ? target : undefined
    case "PRIEST":
      target.skips = true
      return undefined
    case "BARON":
      return strength(mover) > strength(target) ? target : strength(mover) < strength(target) ? mover : undefined
    case "HANDMAIDEN":
      mover.protected = true
      return undefined
    case "PRINCE": {
      const lost = target.hand[0]!
      target.discarded = [...target.discarded, lost]
      target.hand = lost === "PRINCESS" ? [] : [drawCard(game)]
      if (lost === "PRINCESS") return target
      emit({ type: "replaced", id: target.id, card: target.hand[0]! }, target.seat)
      return undefined
    }
    case "KING":
      ;[mover.hand, target.hand] = [target.hand, mover.hand]
      for (const { id, seat, hand } of [mover, target]) emit({ type: "traded", id, card: hand[0]! }, seat)
      return undefined
    case "COUNTESS":
      return undefined
    case "PRINCESS":
      return mover
  }
}

export const deal = (table: Table): State => {
  const points = allSeats.map(() => 0)
  const game: Draft = { round: 0, places: [], deck: [], aside: null, turn: 0, points, removed: [], winner: null }
  startRound(game, table)
  return game
}

/** Plays a legal move for the player whose turn it is. */
export const playCard = (state: State, move: Move, turn: Game.Turn<Event>): State => {
  const game = draftOf(state)
  const mover = game.places[game.turn - 1]!
  const target = game.places[(move.target ?? game.turn) - 1]!
  const blocked = target.protected
  mover.hand = without(mover.hand, move.card)
  mover.played = [...mover.played, move.card]
  const loser = blocked ? undefined : resolve(game, move, mover, target, turn)
  turn.emit({
    type: "played",
    ...who(mover),
    card: move.card,
    ...(move.target !== undefined && { target: who(target) }),
    ...(move.guess !== undefined && { guess: move.guess }),
    blocked,
    present: inRound(game).map(({ seat }) => seat)
  })
  if (loser) eliminate(game, loser, "card", turn)
  endTurn(game, turn)
  return game
}

/** Takes a seat out of the whole game, in or out of its turn. */
export const remove = (state: State, turn: Game.Turn<Event>): State => {
  const game = draftOf(state)
  const place = game.places.find(({ seat }) => seat === turn.seat)!
  game.removed = [...game.removed, turn.seat]
  if (!place.out) eliminate(game, place, turn.timedOut ? "clock" : "left", turn)
  const staying = inGame(game)
  if (staying.length === 1) endGame(game, staying[0]!, turn)
  else if (place.id === game.turn || inRound(game).length === 1) endTurn(game, turn)
  return game
}
