/** Two ways to play by the rules: under the judge, and blindly, once sabotage has left the state in doubt. */
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Rules from "./assignment.ts"
import { Breach, Divergence } from "./findings.ts"
import type { Judge } from "./Judge.ts"
import { type Peer, until } from "./Peer.ts"
import type { Seat } from "./Seat.ts"

const [, ...guesses] = Rules.cards

const anyGuess: Effect.Effect<Rules.Card> = Random.choice(guesses)

/** The mover's legal moves, in the order to try them. */
export const candidates = Effect.fnUntraced(function* (judge: Judge): Effect.fn.Return<ReadonlyArray<Rules.Move>> {
  const mover = judge.mover as Seat
  const inRound = judge.inRound.map((seat) => seat.id)
  const guess = yield* anyGuess
  const moves = yield* Random.shuffle(
    Rules.playable(mover.hand).flatMap((card) => Rules.ways(card, mover.id, inRound, guess))
  )
  // Random play seldom empties the deck, so in every third round the players spare each other.
  if (judge.rounds % 3 !== 0) return moves
  const harm = (move: Rules.Move): number => {
    const kept = { id: mover.id, shielded: false, card: Rules.without(mover.hand, move.card)[0] as Rules.Card }
    const target = (move.target ?? mover.id) === mover.id ? kept : judge.seat(move.target as number)
    return Rules.consequence(move, kept, target).out === undefined ? 0 : 1
  }
  return moves.toSorted((a, b) => harm(a) - harm(b))
})

export const playTurn = Effect.fnUntraced(function* (judge: Judge): Effect.fn.Return<void, Breach | Divergence> {
  for (const move of yield* candidates(judge)) {
    judge.mover?.peer.send(`CHOOSE ${Rules.words(move)}`)
    if (yield* judge.follow(move)) return
  }
  return yield* new Divergence({
    message: "Every move is refused when all opponents are protected; ours accepts them."
  })
})

export const playGame = Effect.fnUntraced(function* (judge: Judge): Effect.fn.Return<void, Breach | Divergence> {
  while (judge.mover !== undefined) yield* playTurn(judge)
})

export interface Survivor {
  readonly peer: Peer
  readonly id?: number
  /** Two cards if a prompt has been read and not yet answered. */
  readonly hand?: ReadonlyArray<Rules.Card>
}

/** Knows its own hand and nothing else, and tries one target after another until the server takes the move. */
class BlindPlayer {
  readonly peer: Peer
  done = false
  #id: number
  #hand: ReadonlyArray<Rules.Card>
  /** The move that awaits its reply. */
  #tried: Rules.Move | undefined
  #untried: Array<Rules.Move> = []

  constructor({ peer, id = 0, hand = [] }: Survivor) {
    this.peer = peer
    this.#id = id
    this.#hand = hand
  }

  takeTurn(): Effect.Effect<void, Breach> {
    return Effect.gen({ self: this }, function* () {
      if (this.#hand.length < 2) return
      const guess = yield* anyGuess
      const moves = Rules.playable(this.#hand).flatMap((card) => Rules.ways(card, this.#id, Rules.ids, guess))
      // Servers that refuse protected targets tend to want one of these when no other target is left.
      const lastResorts = this.#hand.flatMap((card) => Rules.ways(card, 0, [this.#id], guess).concat({ card }))
      this.#untried = [...(yield* Random.shuffle(moves)), ...lastResorts]
      yield* this.#try()
    })
  }

  hear(line: string): Effect.Effect<void, Breach> {
    const card = Rules.cardIn(line)
    if (line.startsWith("GAME WINNER")) this.done = true
    if (line.startsWith("START")) this.#id = Number(line.split(" ")[1])
    if (line.startsWith("ERROR") && this.#tried !== undefined) return this.#try()
    if (line === "OK") this.#keep()
    if (card !== undefined && /^(START|TRADE|NEW CARD)/.test(line)) this.#hand = [card]
    if (card === undefined || !line.startsWith("YOUR MOVE")) return Effect.void
    this.#hand = [...this.#hand.slice(0, 1), card]
    return this.takeTurn()
  }

  #keep(): void {
    if (this.#tried && this.#hand.length === 2) this.#hand = Rules.without(this.#hand, this.#tried.card)
    this.#tried = undefined
  }

  #try(): Effect.Effect<void, Breach> {
    this.#tried = this.#untried.shift()
    if (this.#tried === undefined) {
      return this.peer.breach(
        `"OK" to some move with ${this.#hand.join(" and ")}`,
        "ERROR",
        "A legal move is accepted."
      )
    }
    return Effect.sync(() => this.peer.send(`CHOOSE ${Rules.words(this.#tried as Rules.Move)}`))
  }
}

/** Plays until each of these players has heard GAME WINNER. It judges nothing but that the game goes on. */
export const playOut = Effect.fnUntraced(function* (
  survivors: ReadonlyArray<Survivor>
): Effect.fn.Return<void, Breach> {
  let players = survivors.map((survivor) => new BlindPlayer(survivor))
  for (const player of players) yield* player.takeTurn()
  const because = "Honest players must be able to finish their game."
  while (players[0] !== undefined) {
    const peers = players.map((player) => player.peer)
    const { clock, patience } = players[0].peer.target
    if (!(yield* until(peers, () => peers.some((peer) => peer.lines.length > 0 || peer.closed), clock + patience))) {
      const saw = `nothing for ${(clock + patience) / 1000} s`
      return yield* new Breach({ who: "the honest players", expected: "the game to go on", saw, because })
    }
    for (const player of players) {
      for (const line of player.peer.lines.splice(0)) yield* player.hear(line)
      const cutOff = !player.done && player.peer.closed && player.peer.lines.length === 0
      if (cutOff) return yield* player.peer.breach('"GAME WINNER <login>"', undefined, because)
    }
    players = players.filter((player) => !player.done)
  }
})

export const finish = (judge: Judge): Effect.Effect<void, Breach> =>
  judge.mover === undefined ? Effect.void : playOut(judge.seats)
