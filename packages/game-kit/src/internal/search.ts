import type { Sight, Thought } from "../Bot.ts"
import * as Game from "../Game.ts"
import * as Random from "../Random.ts"

/** Work is counted in moves played, so that a seed gives the same choice on any machine that is not told to hurry. */
const budget = 30_000
/** Listing this many moves costs about as much as playing one. */
const listingRatio = 16
const longestPlayout = 300

interface Node {
  readonly move: unknown
  /** Who made `move`. */
  readonly seat: Game.Seat
  readonly children: Map<string, Node>
  visits: number
  /** The sum of the results for `seat`. */
  score: number
  /** How the match ends from here with best play, once that is certain. */
  proven: Game.Outcome | undefined
}

const worth = (outcome: Game.Outcome | undefined, seat: Game.Seat): number =>
  !outcome || outcome.winners.length === 0 ? 0.5 : outcome.winners.includes(seat) ? 1 : 0

const best = <A>(items: Iterable<A>, rate: (item: A) => number): A => {
  let top: A | undefined
  let topRating = -Infinity
  for (const item of items) {
    const rating = rate(item)
    if (top === undefined || rating > topRating) [top, topRating] = [item, rating]
  }
  return top!
}

const nothing = (): void => {}

/**
 * Monte Carlo tree search. The tree holds moves and not states, so chance is drawn, and what is hidden is imagined,
 * afresh on each descent. Until either first happens, wins and losses are also proved and passed up the tree.
 */
export function* search(game: Game.Any, sight: Sight<unknown, unknown>): Thought<unknown> {
  if (sight.legal.length === 1) return sight.legal[0]
  const { rules } = game
  const random = Random.quick(sight.random)
  const where = rules.imagine ? ", in a game that began from imagine" : ""
  let certain = true
  let work = 0

  const counted = (moves: ReadonlyArray<unknown>): ReadonlyArray<unknown> => {
    work += 1 + moves.length / listingRatio
    return moves
  }
  const legal = (state: unknown, seat: Game.Seat): ReadonlyArray<unknown> => counted(rules.legal!(state, seat))
  const play = (state: unknown, move: unknown, seat: Game.Seat): unknown => {
    const next = rules.play(state, move, Object.assign(table, { seat }))
    if (Game.isIllegal(next)) throw new Error(`play refused "${game.moves.write(move)}", which legal lists${where}`)
    return next
  }
  const table = {
    players: sight.players,
    timedOut: false,
    get random() {
      certain = false
      return random
    },
    randomFor: () => {
      certain = false
      return random
    },
    emit: nothing,
    promptAgain: nothing
  }
  const imagining = {
    ...sight,
    get random() {
      return table.random
    }
  }
  const mover = (state: unknown): Game.Seat => {
    const turn = rules.turn(state)
    return typeof turn === "number" ? turn : turn[0]!
  }
  const node = (move: unknown, seat: Game.Seat): Node => ({
    move,
    seat,
    children: new Map(),
    visits: 0,
    score: 0,
    proven: undefined
  })

  const descend = (parent: Node, seat: Game.Seat, moves: ReadonlyArray<unknown>): Node => {
    const children = moves.map((move) => {
      const key = `${seat} ${game.moves.write(move)}`
      if (!parent.children.has(key)) parent.children.set(key, node(move, seat))
      return parent.children.get(key)!
    })
    const untried = children.filter((child) => child.visits === 0)
    if (untried.length > 0) return random.pick(untried)
    return best(children, (child) =>
      certain && child.proven && worth(child.proven, seat) === 0
        ? -1
        : child.score / child.visits + Math.sqrt(Math.log(parent.visits) / child.visits)
    )
  }

  const prove = (parent: Node): void => {
    const children = [...parent.children.values()]
    const top = best(children, (child) => (child.proven ? worth(child.proven, child.seat) : -1))
    if (top.proven && (worth(top.proven, top.seat) === 1 || children.every((child) => child.proven))) {
      parent.proven = top.proven
    }
  }

  const root = node(undefined, sight.seat)
  let hurried = false
  while (work < budget && !hurried && !(certain && root.proven)) {
    const path = [root]
    let state = rules.imagine ? rules.imagine(imagining) : sight.view
    let outcome: Game.Outcome | undefined
    let leaf = root
    do {
      const seat = leaf === root ? sight.seat : mover(state)
      leaf = descend(leaf, seat, leaf === root ? counted(sight.legal) : legal(state, seat))
      path.push(leaf)
      state = play(state, leaf.move, seat)
      outcome = rules.outcome(state) ?? (certain ? leaf.proven : undefined)
      if (yield) hurried = true
    } while (!outcome && leaf.visits > 0)
    leaf.proven = outcome

    for (let depth = 0; !outcome && !hurried && depth < longestPlayout; depth++) {
      const seat = mover(state)
      state = play(state, random.pick(legal(state, seat)), seat)
      outcome = rules.outcome(state)
      if (yield) hurried = true
    }
    for (const visited of path.toReversed()) {
      visited.visits++
      visited.score += worth(outcome, visited.seat)
      if (certain && leaf.proven && visited !== leaf) prove(visited)
    }
  }
  // A proved win or loss outranks any estimate; otherwise the move that the search kept coming back to is the safest.
  return best(root.children.values(), (child) => {
    const proved = certain && child.proven ? worth(child.proven, sight.seat) : 0.5
    return proved * 4 * budget + child.visits
  }).move
}
