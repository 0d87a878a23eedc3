// Hidden dice, chance, an option, two to six players, and a bot of its own. docs/tutorial.md builds it step by step.
import { type Bot, Game } from "effect-croupier/game-kit"

interface Bid {
  readonly count: number
  readonly face: number
}

interface State {
  /** By seat. A player with no dice is out. */
  readonly cups: ReadonlyArray<ReadonlyArray<number>>
  readonly bid: (Bid & { readonly seat: Game.Seat }) | null
  readonly next: Game.Seat
}

type Move = Bid | "liar"

const move = Game.parsed<Move>({
  expected: `a count and a face, such as "3 5", or "liar"`,
  read: (text) => {
    if (text.toLowerCase() === "liar") return "liar"
    const [, count, face] = /^([1-9]\d?) ([1-6])$/.exec(text) ?? []
    return count === undefined ? undefined : { count: Number(count), face: Number(face) }
  },
  write: (move) => (move === "liar" ? move : `${move.count} ${move.face}`)
})

/** The first seat, from this one on, that still has dice. */
const firstIn = (cups: State["cups"], seat: Game.Seat): Game.Seat =>
  cups[seat % cups.length]!.length > 0 ? seat % cups.length : firstIn(cups, seat + 1)

const roll = (sizes: ReadonlyArray<number>, starter: Game.Seat, { randomFor, emit }: Game.Table): State => {
  const random = randomFor(`${sizes.reduce((sum, size) => sum + size)} dice`)
  const cups = sizes.map((size) => Array.from({ length: size }, () => random.int(1, 6)).sort())
  cups.forEach((cup, seat) => {
    if (cup.length > 0) emit(`You rolled ${cup.join(" ")}.`, seat)
  })
  return { cups, bid: null, next: firstIn(cups, starter) }
}

const raises = (bid: Bid, last: Bid | null): boolean =>
  last === null || bid.count > last.count || (bid.count === last.count && bid.face > last.face)

const legal = ({ cups, bid }: State): ReadonlyArray<Move> => {
  const bids = cups.flat().flatMap((_, index) => [1, 2, 3, 4, 5, 6].map((face) => ({ count: index + 1, face })))
  return bid === null ? bids : ["liar", ...bids.filter((next) => raises(next, bid))]
}

const challenge = ({ cups, bid }: State, turn: Game.Turn): State | Game.Illegal => {
  if (bid === null) return Game.illegal("There is no bid to doubt")
  const { seat, players, emit } = turn
  const found = cups.flat().filter((face) => face === bid.face).length
  const loser = found >= bid.count ? seat : bid.seat
  emit(`${players[seat]} calls liar. The table has ${found} × ${bid.face}, so ${players[loser]} loses a die.`)
  const sizes = cups.map((cup, owner) => (owner === loser ? cup.length - 1 : cup.length))
  return roll(sizes, loser, turn)
}

const play = (state: State, move: Move, turn: Game.Turn): State | Game.Illegal => {
  if (move === "liar") return challenge(state, turn)
  const { seat, players, emit } = turn
  const total = state.cups.flat().length
  if (move.count > total) return Game.illegal(`There are only ${total} dice`)
  if (!raises(move, state.bid)) return Game.illegal("Bid more dice, or as many of a higher face")
  emit(`${players[seat]} bids ${move.count} × ${move.face}.`)
  return { ...state, bid: { ...move, seat }, next: firstIn(state.cups, seat + 1) }
}

const outcome = ({ cups }: State): Game.Outcome | undefined => {
  const left = [...cups.keys()].filter((seat) => cups[seat]!.length > 0)
  return left.length === 1 ? Game.win(left, "the last player with dice") : undefined
}

const leave = (state: State, turn: Game.Turn): State => {
  if (state.cups[turn.seat]!.length === 0) return state
  turn.emit(`${turn.players[turn.seat]} is out, so the dice are rolled again.`)
  turn.promptAgain()
  const sizes = state.cups.map((cup, owner) => (owner === turn.seat ? 0 : cup.length))
  return roll(sizes, state.next, turn)
}

interface View {
  readonly dice: ReadonlyArray<number>
  /** How many dice each seat has. */
  readonly sizes: ReadonlyArray<number>
  readonly bid: State["bid"]
}

const view = ({ cups, bid }: State, seat: Game.Seat | null): View => ({
  dice: seat === null ? [] : cups[seat]!,
  sizes: cups.map((cup) => cup.length),
  bid
})

const render = ({ dice, sizes, bid }: View, seat: Game.Seat | null, players: ReadonlyArray<string>): string => {
  const cups = sizes.map((size, owner) => `${players[owner]}: ${owner === seat ? dice.join(" ") : "? ".repeat(size)}`)
  return [...cups, bid ? `${players[bid.seat]} bid ${bid.count} × ${bid.face}` : "No bid yet"].join("\n")
}

/** The chance that at least `wanted` of some unseen dice show a given face. */
const atLeast = (wanted: number, dice: number): number => {
  let chances = [1]
  for (let die = 0; die < dice; die++) {
    chances = [...chances, 0].map((chance, hits) => (5 * chance + (chances[hits - 1] ?? 0)) / 6)
  }
  return chances.slice(Math.max(0, wanted)).reduce((sum, chance) => sum + chance, 0)
}

/** Makes the claim that is likeliest to be true. */
const strong = ({ view, legal }: Bot.Sight<View, Move, string>): Move => {
  const unseen = view.sizes.reduce((sum, size) => sum + size) - view.dice.length
  const holds = (bid: Bid): number => atLeast(bid.count - view.dice.filter((face) => face === bid.face).length, unseen)
  const chances = legal.map((move) => (move === "liar" ? 1 - holds(view.bid!) : holds(move)))
  return legal[chances.indexOf(Math.max(...chances))]!
}

export default Game.make({
  name: "liars-dice",
  title: "Liar's Dice",
  help: `Bid on all the dice at the table: "3 5" claims at least three fives. Raise the last bid, or say "liar".
Whoever was wrong loses a die. The last player with dice wins.`,
  players: { min: 2, max: 6 },
  clock: "30 seconds",
  options: { dice: Game.option(Game.integer(1, 6), 5) },
  move,
  setup: (table) => roll(Array(table.players.length).fill(table.options.dice), table.rematch, table),
  turn: (state) => state.next,
  legal,
  play,
  outcome,
  leave,
  view,
  render,
  bots: { strong }
})
