/**
 * The client's side of the assignment's protocol. `MOVE` does not say who moved, so the turn is followed here, and set
 * right at each `YOUR MOVE`. Nor does any line match logins to ids: a seat here is its id less one, and has no points.
 */
import type { Dialect } from "@croupier/game-kit"
import { type Card, deck, isCard, without } from "./cards.ts"
import { type Event, type Id, type Move, type Played, type Player, type Received, seats, type View } from "./model.ts"
import { advance, legal, type Mutable, objection, parse, spell } from "./moves.ts"
import { narrate } from "./text.ts"

const names: ReadonlyArray<string> = Array(seats).fill("Player")

const unknown: Dialect.Heard = { kind: "unknown", meaning: "" }

const readId = (word: string | undefined): Id | undefined => (/^[1-5]$/.test(word ?? "") ? Number(word) : undefined)

const newPlayers = (): ReadonlyArray<Mutable<Player>> =>
  names.map((_, seat) => ({ id: seat + 1, seat, played: [], out: false, protected: false, skips: false }))

const standings = (words: ReadonlyArray<string>): string =>
  words.flatMap((word, index) => (index % 2 === 1 ? [`${words[index - 1]} ${word}`] : [])).join(", ")

const isTurn = (event: Event): boolean => event.type === "drew" || event.type === "played"

/** Whether a move could have put a player out. `ELIMINATED` does not tell that from a missed clock. */
const endangers = ({ id: mover, card, target, blocked }: Played, id: Id): boolean =>
  !blocked &&
  ((mover === id && (card === "BARON" || card === "PRINCESS")) ||
    (target?.id === id && (card === "GUARD" || card === "BARON" || card === "PRINCE")))

class Tracker implements Dialect.Tracker<View, Event> {
  #round = 0
  #id: Id = 1
  #hand: ReadonlyArray<Card> = []
  #deck = 0
  #players = newPlayers()
  /** Of this round alone, which is all that a bot needs. */
  #events: Array<Event> = []
  /** Who made the last move, and who is known to be making the next. */
  #moved: Id = 0
  #moving: Id | undefined
  /** The move that was sent and not yet answered. */
  #sent: Move | undefined

  read(line: string): Dialect.Heard {
    const words = line.trim().split(/\s+/)
    const [first = "", second = ""] = words.slice(0, 2).map((word) => word.toUpperCase().replace(/:$/, ""))
    if (first === "ERROR" || (second === "ERROR" && (first === "LOGIN" || first === "NAME"))) {
      this.#sent = undefined
      return { kind: "refused", meaning: words.slice(first === "ERROR" ? 1 : 2).join(" ") }
    }
    // A server that sends no OK has accepted a move by going on with the game.
    if (["OK", "MOVE", "NEW", "TRADE"].includes(first)) this.#spend()
    switch (first) {
      case "CONNECT":
        return { kind: "login", meaning: "" }
      case "OK":
        return { kind: "accepted", meaning: "" }
      case "START":
        return this.#start(readId(second), words[2])
      case "TRADE":
        return this.#receive("traded", second)
      case "MOVE":
        return this.#move(parse(words.slice(1).join(" ")))
      case "ELIMINATED":
        return this.#eliminate(readId(second))
    }
    switch (`${first} ${second}`) {
      case "YOUR MOVE":
        return this.#draw(words[2])
      case "NEW CARD":
        return (readId(words[3]) ?? this.#id) === this.#id ? this.#receive("replaced", words[2]) : this.#tell()
      case "ROUND WINNER": {
        const winner = readId(words[2]) === this.#id ? "You" : `Player ${words[2]}`
        return { kind: "news", meaning: `${winner} won the round.` }
      }
      case "ROUND RESULTS":
        return { kind: "news", meaning: `Points: ${standings(words.slice(2))}.` }
      case "GAME WINNER":
        return { kind: "over", meaning: `${words[2]} won the game.` }
      case "FINAL RESULTS":
        return { kind: "news", meaning: `Final points: ${standings(words.slice(2))}.` }
    }
    return unknown
  }

  wrote(line: string): void {
    const move = parse(line.replace(/^\s*CHOOSE\s/i, ""))
    this.#sent = typeof move === "string" ? undefined : move
  }

  sight(): ReturnType<Dialect.Tracker<View, Event>["sight"]> {
    const view: View = {
      round: this.#round,
      id: this.#id,
      hand: this.#hand,
      deck: Math.max(0, this.#deck),
      turn: this.#moving ?? null,
      players: this.#players.map((player) => ({ ...player })),
      points: [],
      removed: []
    }
    const moves = legal(this.#id, this.#hand, this.#players)
    // Some servers refuse a protected target, which is no use anyway.
    const open = moves.filter(({ target }) => target === undefined || !this.#players[target - 1]!.protected)
    const listed = this.#moving !== this.#id ? [] : open.length > 0 ? open : moves
    return { seat: this.#id - 1, players: names, view, events: [...this.#events], legal: listed.map(spell) }
  }

  players(): ReadonlyArray<string> {
    return names
  }

  objection(text: string): string | undefined {
    const move = parse(text)
    if (typeof move === "string") return move
    return this.#moving === this.#id ? objection(move, this.#id, this.#hand, this.#players) : "It is not your turn"
  }

  #tell(event?: Event): Dialect.Heard {
    if (event === undefined) return { kind: "news", meaning: "" }
    this.#events.push(event)
    return { kind: "news", meaning: narrate(event, this.#id - 1, names) }
  }

  #present(): ReadonlyArray<number> {
    return this.#players.filter((player) => !player.out).map((player) => player.seat)
  }

  #nextUp(): Id {
    return advance(structuredClone(this.#players), this.#moved, () => {}).id
  }

  #spend(): void {
    if (this.#sent && this.#moving === this.#id) this.#hand = without(this.#hand, this.#sent.card)
    this.#sent = undefined
  }

  #start(id: Id | undefined, card: string | undefined): Dialect.Heard {
    if (id === undefined || !isCard(card)) return unknown
    this.#round++
    this.#id = id
    this.#hand = [card]
    this.#deck = deck.length - seats - 1
    this.#players = newPlayers()
    this.#events = [{ type: "round", round: this.#round }]
    this.#moved = 0
    this.#moving = undefined
    return this.#tell({ type: "dealt", id, card })
  }

  /** Starts the next player's turn, or skips ahead to the turn of `known` if the lines between were not understood. */
  #begin(known?: Id): Mutable<Player> {
    const next = advance(this.#players, this.#moved, ({ id, seat }) => this.#tell({ type: "skipped", id, seat }))
    const player = known === undefined ? next : this.#players[known - 1]!
    player.protected = false
    player.skips = false
    this.#deck--
    this.#moving = player.id
    return player
  }

  #draw(card: string | undefined): Dialect.Heard {
    if (!isCard(card)) return unknown
    // A server that repeats the prompt after an ERROR has not dealt another card.
    if (this.#moving === this.#id && this.#hand.length === 2) return { kind: "prompt", meaning: "" }
    this.#players[this.#id - 1]!.out = false
    this.#begin(this.#id)
    this.#hand = [...this.#hand.slice(0, 1), card]
    return { ...this.#tell({ type: "drew", id: this.#id, card }), kind: "prompt" }
  }

  #receive(type: Received["type"], card: string | undefined): Dialect.Heard {
    if (!isCard(card)) return this.#tell()
    this.#hand = [card]
    return this.#tell({ type, id: this.#id, card })
  }

  #move(move: Move | string): Dialect.Heard {
    if (typeof move === "string" || this.#present().length === 0) return unknown
    let mover = this.#moving === undefined ? this.#begin() : this.#players[this.#moving - 1]!
    // Without a prompt it was not this client's move: its turn was skipped in a way that no line showed.
    if (mover.id === this.#id && this.#events.findLast(isTurn)?.type !== "drew" && this.#present().length > 1) {
      this.#moved = this.#id
      this.#deck++
      mover = this.#begin()
    }
    const { card, guess } = move
    const target = move.target === undefined ? undefined : this.#players[move.target - 1]!
    const blocked = target?.protected ?? false
    mover.played = [...mover.played, card]
    if (card === "HANDMAIDEN") mover.protected = true
    if (card === "PRIEST" && !blocked) target!.skips = true
    if (card === "PRINCE" && !blocked) this.#deck--
    this.#moved = mover.id
    this.#moving = undefined
    return this.#tell({
      type: "played",
      id: mover.id,
      seat: mover.seat,
      card,
      ...(target && { target: { id: target.id, seat: target.seat } }),
      ...(guess && { guess }),
      blocked,
      present: this.#present()
    })
  }

  #eliminate(id: Id | undefined): Dialect.Heard {
    if (id === undefined) return unknown
    const player = this.#players[id - 1]!
    if (player.out) return this.#tell()
    const last = this.#events.at(-1)
    const struck = last?.type === "played" && endangers(last, id)
    // Whoever discards PRINCESS draws no other card.
    if (struck && last.card === "PRINCE") this.#deck++
    // Whoever goes out in their own turn has drawn. Before the first move that looks like an absence, and is not counted.
    if (!struck && this.#moving === undefined && this.#moved !== 0 && this.#nextUp() === id) this.#begin()
    const present = this.#present()
    Object.assign(player, { out: true, protected: false, skips: false })
    if (id === this.#id) this.#hand = []
    if (id === this.#moving) [this.#moved, this.#moving] = [id, undefined]
    return this.#tell({ type: "eliminated", id, seat: player.seat, cause: struck ? "card" : "left", present })
  }
}

export const client: Dialect.Client<View, Event> = {
  recognises: (line) => line.trim().toUpperCase() === "CONNECT",
  login: (name) => `LOGIN ${name}`,
  move: (text) => `CHOOSE ${text.trim().toUpperCase()}`,
  track: () => new Tracker()
}
