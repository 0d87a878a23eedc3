import * as Effect from "effect/Effect"
import * as Rules from "./assignment.ts"
import { type Breach, Divergence } from "./findings.ts"
import { fits, type Pattern, type Player, until } from "./Peer.ts"
import { Seat } from "./Seat.ts"

const pattern = (shape: string, source: string): Pattern => ({ shape, regex: new RegExp(`^${source}$`) })

const start = pattern("START <id> <card>", `START [1-5] ${Rules.anyCard}`)
const yourMove = pattern("YOUR MOVE <card>", `YOUR MOVE ${Rules.anyCard}`)
const winnerLine = pattern("ROUND WINNER <id>", String.raw`(ROUND|GAME) WINNER \S+`)
const reply = pattern("OK", "(OK|ERROR)")

/** The cards that can be drawn when, as in the published game, one is set aside. */
const drawable = Rules.deckSize - 1

/** Enough rounds that equal deals in all of them cannot be chance. */
const roundsToSuspect = 5

type Verdict<A = void> = Effect.Effect<A, Breach | Divergence>

/**
 * Follows one game from all five seats and checks each line. The order of lines across seats cannot be observed, so
 * each seat is checked against what it alone is owed.
 */
export class Judge {
  readonly seats: ReadonlyArray<Seat>
  /** This round's deal and moves, for a report. */
  story: Array<string> = []
  rounds = 0
  moves = 0
  /** Whose move it is. Nobody's before the deal and after the game. */
  mover: Seat | undefined
  readonly #warn: (message: string) => void
  readonly #seatings = new Set<string>()
  readonly #deals = new Set<string>()
  #seen: Array<Rules.Card> = []
  /** Draws that no seat would see, if the server makes them: for a skipped turn, or for a discarded PRINCESS. */
  #possibleHiddenDraws = 0
  /** Set while play is on ground where the assignment is silent, so that a surprise is no breach. */
  #unsure: string | undefined
  #stackedSkips = false

  constructor(players: ReadonlyArray<Player>, warn: (message: string) => void) {
    this.seats = players.map((player) => new Seat(player))
    this.#warn = warn
  }

  get inRound(): ReadonlyArray<Seat> {
    return this.seats.filter((seat) => !seat.out).toSorted((a, b) => a.id - b.id)
  }

  seat(id: number): Seat {
    return this.seats.find((seat) => seat.id === id) as Seat
  }

  /** Reads a round's START lines and its first prompt. */
  deal(): Verdict {
    return Effect.gen({ self: this }, function* () {
      this.rounds += 1
      this.story = []
      this.#seen = []
      this.#possibleHiddenDraws = 0
      this.#stackedSkips = false
      this.#unsure = undefined
      const taken = new Set<number>()
      for (const seat of this.seats) {
        const line = yield* seat.expect(start, "Each round begins with START to all five players.")
        const id = Number(line.split(" ")[1])
        if (taken.has(id)) return yield* seat.peer.breach("an id of its own", line, "Each player has a different id.")
        taken.add(id)
        seat.begin(id, yield* this.#count(seat, line))
      }
      const deal = this.inRound.map((seat) => `${seat.id} ${seat.card}`).join(", ")
      this.story.push(`dealt: ${deal}`)
      this.#seatings.add(this.seats.map((seat) => seat.id).join())
      this.#deals.add(deal)
      if (this.rounds >= roundsToSuspect && (this.#seatings.size === 1 || this.#deals.size === 1)) {
        const first = this.seat(1)
        const same = this.#seatings.size === 1 ? "ids" : "cards"
        const because = `The cards are shuffled and the ids drawn afresh for each round, yet ${this.rounds} rounds had the same ${same}.`
        return yield* first.peer.breach(`other ${same}`, `START 1 ${first.card}`, because)
      }
      yield* this.#awaitTurn(0, "Player 1 begins.")
    })
  }

  /**
   * Checks all that follows a legal move that has just been sent, up to the next prompt or the end of the game.
   * False if the server refused it on grounds that the assignment leaves open. `alsoOwed` are more replies to the mover.
   */
  follow(move: Rules.Move, alsoOwed: ReadonlyArray<Pattern> = []): Verdict<boolean> {
    return Effect.gen({ self: this }, function* () {
      const mover = this.mover as Seat
      const target = this.seat(move.target ?? mover.id)
      const blocked = target !== mover && target.shielded
      this.story.push(`player ${mover.id} holds ${mover.hand.join(" and ")}: CHOOSE ${Rules.words(move)}`)
      if (!(yield* this.#accepted(mover, blocked))) return false

      this.moves += 1
      mover.hand = Rules.without(mover.hand, move.card)
      mover.spent += Rules.strength(move.card)
      const { because, effect, out } = Rules.consequence(move, mover, target)
      this.#unsure =
        move.card === "BARON" && !blocked && out === undefined
          ? "a BARON tie, where ours puts nobody out"
          : effect === "redraw" && this.#seen.length + this.#possibleHiddenDraws >= drawable
            ? "PRINCE on an empty deck, where ours gives the card that was set aside"
            : undefined

      const echo = `MOVE ${Rules.words(move)}`
      const newCard = pattern(`NEW CARD <card> ${target.id}`, `NEW CARD ${Rules.anyCard} ${target.id}`)
      let drawn: string | undefined
      for (const seat of this.inRound) {
        const owed: Array<string | Pattern> = [echo, ...(seat === mover ? alsoOwed : [])]
        const party = seat === mover || seat === target
        if (effect === "redraw" && seat === target) owed.push(newCard)
        if (effect === "trade" && party) owed.push(`TRADE ${(seat === mover ? target : mover).card}`)
        if (blocked && move.card === "KING" && party) seat.optional.push(`TRADE ${seat.card}`)
        if (out !== undefined) (seat.id === out ? seat.optional : owed).push(`ELIMINATED ${out}`)
        const heard = yield* seat.collect(owed, because)
        if (heard.slice(0, heard.indexOf(echo)).includes(`ELIMINATED ${out}`)) {
          return yield* seat.peer.breach(`"${echo}"`, `ELIMINATED ${out}`, "ELIMINATED comes after MOVE.")
        }
        if (heard.slice(heard.indexOf(echo)).some((line) => /^(NEW CARD|TRADE)/.test(line))) {
          this.#warn("NEW CARD or TRADE comes after MOVE; ours sends it before.")
        }
        drawn ??= heard.find((line) => fits(newCard, line))
      }

      if (move.card === "PRINCE" && !blocked) target.spent += Rules.strength(target.card)
      if (move.card === "PRINCE" && out !== undefined) this.#possibleHiddenDraws += 1
      if (drawn !== undefined) target.hand = [yield* this.#count(target, drawn)]
      if (effect === "trade") [mover.hand, target.hand] = [target.hand, mover.hand]
      if (effect === "protect") mover.shielded = true
      if (effect === "skip") {
        this.#stackedSkips ||= target.skipping
        target.skipping = true
      }
      if (out !== undefined) this.seat(out).out = true
      yield* this.#awaitTurn(mover.id, because)
      return true
    }).pipe(
      Effect.catchTag("Breach", (breach): Verdict<never> => {
        if (this.#unsure === undefined) return Effect.fail(breach)
        return Effect.fail(new Divergence({ message: `The server differs on ${this.#unsure}.` }))
      })
    )
  }

  #accepted(mover: Seat, blocked: boolean): Verdict<boolean> {
    return Effect.gen({ self: this }, function* () {
      const { peer } = mover
      this.#unsure = undefined
      const find = (): number =>
        mover.peek() === undefined ? -1 : peer.lines.findIndex((line) => /^(OK|ERROR)/.test(line))
      yield* until([peer], () => find() >= 0 || peer.closed, peer.target.patience)
      const index = find()
      const [line] = peer.lines.splice(Math.max(index, 0), 1)
      if (line === undefined || !fits(reply, line) || (line === "ERROR" && !blocked)) {
        return yield* peer.breach('"OK"', line, "The move is legal, and each correct command is confirmed.")
      }
      if (index > 0) this.#warn("OK comes after what the move caused; ours sends it first.")
      if (line === "ERROR") this.#warn("A move against a protected player is refused; ours accepts it, to no effect.")
      return line === "OK"
    })
  }

  /** Counts a card out of the deck. */
  #count(seat: Seat, line: string): Effect.Effect<Rules.Card, Breach> {
    const card = Rules.cardIn(line) as Rules.Card
    this.#seen.push(card)
    if (this.#seen.filter((seen) => seen === card).length <= Rules.copies[card]) return Effect.succeed(card)
    return seat.peer.breach("another card", line, `The deck has ${Rules.copies[card]} ${card}, and no more is left.`)
  }

  #nextAfter(id: number): Seat {
    const seat = this.seat((id % Rules.ids.length) + 1)
    if (!seat.out && !seat.skipping) return seat
    if (!seat.out) {
      this.story.push(`player ${seat.id} skips a turn`)
      this.#possibleHiddenDraws += 1
    }
    seat.skipping = false
    return this.#nextAfter(seat.id)
  }

  /** Whichever seat hears a line next shows what the server means to do: prompt someone, or end the round. */
  #awaitTurn(after: number, lastMove: string): Verdict {
    return Effect.gen({ self: this }, function* () {
      const next = this.#nextAfter(after)
      const speaking = (): Seat | undefined => this.seats.find((seat) => seat.peek() !== undefined)
      const peers = this.seats.map((seat) => seat.peer)
      yield* until(peers, () => speaking() !== undefined || next.peer.closed, next.peer.target.patience)
      const seat = speaking() ?? next
      const line = seat.peek()
      const ending = line !== undefined && /^(ROUND|GAME|FINAL) /.test(line)
      if (seat.out && !ending) {
        return yield* seat.peer.breach("nothing", line, "An eliminated player hears nothing until the round ends.")
      }

      const seen = this.#seen.length
      if (this.inRound.length === 1 || seen === Rules.deckSize || (seen === drawable && line === undefined)) {
        return yield* this.#endRound(lastMove)
      }
      if (ending && seen + this.#possibleHiddenDraws >= drawable) {
        if (seen < drawable) this.#warn("Cards are drawn for players who skip a turn or are put out; ours draws none.")
        return yield* this.#endRound(lastMove)
      }
      if (this.#stackedSkips && line !== undefined && fits(yourMove, line) && seat !== next) {
        this.#unsure = "two PRIESTs on one player, where ours skips one turn"
      }
      const because = `${lastMove} It is player ${next.id}'s turn, with ${this.inRound.length} in the round and ${Rules.deckSize - seen} cards unseen.`
      if (seat !== next || line === undefined) {
        return yield* seat.peer.breach(seat === next ? `"${yourMove.shape}"` : "nothing", line, because)
      }
      const prompt = yield* next.expect(yourMove, because)
      this.#unsure = undefined
      if (seen === drawable) this.#warn("All 25 cards are drawn; ours sets one aside, unseen.")
      next.hand = [next.card, yield* this.#count(next, prompt)]
      next.shielded = false
      this.mover = next
    })
  }

  #endRound(lastMove: string): Verdict {
    return Effect.gen({ self: this }, function* () {
      const [ours, runnerUp] = this.inRound.toSorted(
        (a, b) => Rules.strength(b.card) - Rules.strength(a.card) || b.spent - a.spent
      ) as [Seat, ...Array<Seat>]
      const because = `${lastMove} ${runnerUp ? "The cards have run out" : `Only player ${ours.id} is left`}, so the round ends.`
      const [first, ...others] = this.seats as [Seat, ...Array<Seat>]
      const line = yield* first.expect(winnerLine, because)
      this.#unsure = undefined
      const winner = this.inRound.find((seat) =>
        [`ROUND WINNER ${seat.id}`, `GAME WINNER ${seat.login}`].includes(line)
      )
      if (winner === undefined) return yield* first.peer.breach("a winner who is still in the round", line, because)
      if (winner !== ours) {
        this.#warn(
          winner.card === ours.card
            ? "A tie when the cards run out is settled otherwise than by the cards played, then the lowest id, as ours is."
            : "When the cards run out, the winner is not the holder of the highest card, as in ours."
        )
      }
      for (const seat of others) yield* seat.expect(line, `All five are told the same winner.`)
      if (this.seats.some((seat) => seat.optional.includes(`ELIMINATED ${seat.id}`))) {
        this.#warn("A player who is put out gets no ELIMINATED; ours tells them too.")
      }

      winner.points += 1
      const won = winner.points === Rules.pointsToWin
      const score = `Player ${winner.id} now has ${winner.points} of the ${Rules.pointsToWin} points that win the game.`
      if (!won) {
        if (line.startsWith("GAME")) return yield* first.peer.breach(`"ROUND WINNER ${winner.id}"`, line, score)
        for (const seat of this.seats) yield* this.#results(seat, "ROUND", score)
        return yield* this.deal()
      }
      for (const seat of this.seats) {
        if (line.startsWith("ROUND")) {
          this.#warn("The last round has ROUND lines before GAME WINNER; ours sends GAME WINNER in their place.")
          seat.optional.push(pattern("ROUND RESULTS", "ROUND RESULTS .*"))
          yield* seat.expect(`GAME WINNER ${winner.login}`, score)
        }
        yield* this.#results(seat, "FINAL", score)
      }
      this.mover = undefined
    })
  }

  #results(seat: Seat, kind: "ROUND" | "FINAL", because: string): Verdict {
    const pairs = this.seats.map(({ login, points }) => `${login} ${points}`)
    const ours = `${kind} RESULTS ${pairs.join(" ")}`
    return Effect.flatMap(seat.expect(pattern(ours, `${kind} RESULTS( \\S+ \\d+){5}`), because), (line) => {
      const given = line.slice(`${kind} RESULTS `.length).match(/\S+ \d+/g) ?? []
      if (given.toSorted().join() !== pairs.toSorted().join()) return seat.peer.breach(`"${ours}"`, line, because)
      if (line !== ours) this.#warn("Results are not in login order, as ours are.")
      return Effect.void
    })
  }
}
