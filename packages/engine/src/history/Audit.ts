/** Plays a recorded match again from its seed, and compares what the rules give with what the server did. */
import type { Dialect, Game } from "@croupier/game-kit"
import type { ConnectionEvent, EntryEvent, MatchEnd, MatchEvent, MatchSummary } from "@croupier/journal"
import type { Start } from "../room/Entry.ts"
import { changesHands, reduce, type Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"
import { type Course, Exchange, type Passage } from "./Exchange.ts"
import { isMatchEntry } from "./storedEntry.ts"
import * as Wire from "./Wire.ts"

/** The games and dialects that matches may be checked against. Of two games with one name, the later counts. */
export interface Rules {
  readonly games: ReadonlyArray<Game.Any>
  readonly dialects: ReadonlyArray<Dialect.Dialect>
}

export interface Problem {
  readonly at: number
  /** A sentence, which may quote hidden cards and strangers' text. */
  readonly text: string
}

export interface Verdict {
  /** `wrong`: the server erred, or the record was altered since. `unchecked`: the match's rules are not at hand. */
  readonly status: "right" | "wrong" | "unchecked"
  /** What was wrong, or why it is unchecked. */
  readonly problems: ReadonlyArray<Problem>
  /** How many inputs were played again, and how many lines to players were compared. */
  readonly inputs: number
  readonly lines: number
}

/** Clocks are kept by the system's steady timer and recorded in its time of day, and the two round differently. */
const clockSlackMillis = 2
const mostProblems = 20

const describe = ({ status, winners, reason }: MatchEnd, players: ReadonlyArray<string>): string =>
  `${status}, won by ${winners.map((seat) => players[seat]).join(" and ") || "nobody"} (${reason})`

export class Audit {
  readonly #match: MatchSummary
  readonly #rules: Rules
  readonly #course: Course | undefined
  readonly #problems: Array<Problem> = []
  readonly #exchanges = new Map<number, Exchange>()
  /** By seat: its latest connection, and the transitions with which a connection is about to take it. */
  readonly #holders = new Map<number, Exchange>()
  readonly #arrivals = new Map<number, Array<Passage>>()
  #inputs = 0
  #unchecked: string | undefined
  /** Set once the record has parted from the rules, so that nothing later can be judged. */
  #derailed = false

  constructor(match: MatchSummary, rules: Rules) {
    const game = rules.games.findLast(({ name }) => name === match.game)
    const cutShort = match.end?.status === "interrupted" || match.end?.status === "failed"
    this.#match = match
    this.#rules = rules
    this.#course = game && { game, latest: undefined, cutShort }
    if (!game) this.#unchecked = `The rules of ${match.game} are not at hand`
  }

  /** Takes the match's events in order. For an entry, it gives what the rules make of it. */
  take(event: MatchEvent): Transition | undefined {
    if (event.kind === "damaged") this.#derail(event.at, "A record of the match cannot be read")
    if (!this.#course || this.#unchecked !== undefined || this.#derailed) return undefined
    try {
      if (event.kind === "entry") return this.#entry(this.#course, event)
      if ("connection" in event) {
        if (!event.unordered) this.#record(this.#course, event)
      } else {
        for (const exchange of this.#exchanges.values()) exchange.stopListening()
        this.#holders.clear()
        this.#arrivals.clear()
      }
    } catch (thrown) {
      this.#derail(event.at, `The rules throw: ${thrown instanceof Error ? thrown.message : String(thrown)}`)
    }
    return undefined
  }

  /** Call it after the last event. */
  verdict(): Verdict {
    const at = this.#match.end?.at ?? this.#match.startedAt
    const judged = this.#unchecked === undefined && !this.#derailed
    const last = judged ? this.#compareEndings() : undefined
    const problems = last === undefined ? this.#problems : [...this.#problems, { at, text: last }]
    const inputs = this.#inputs
    const lines = [...this.#exchanges.values()].reduce((sum, exchange) => sum + exchange.lines, 0)
    if (problems.length > 0) return { status: "wrong", problems, inputs, lines }
    if (this.#unchecked === undefined) return { status: "right", problems, inputs, lines }
    return { status: "unchecked", problems: [{ at, text: this.#unchecked }], inputs, lines }
  }

  #entry(course: Course, { at, seq, entry }: EntryEvent): Transition | undefined {
    const { game } = course
    const last = course.latest?.transition
    if (!isMatchEntry(entry)) return this.#derail(at, `Input ${seq} is not one that a match can have`)
    if (last ? seq !== last.seq + 1 || entry.t === "start" : entry.t !== "start") {
      return this.#derail(at, `An input is missing or repeated before input ${seq}`)
    }
    if (last?.ending) return this.#derail(at, `Input ${seq} comes after the end of the match`)
    if (entry.t === "start" && !this.#begins(game, entry)) return undefined

    const transition = reduce(game, last?.room, seq, entry)
    if (transition._tag === "Rejection") {
      return this.#derail(at, `The server took input ${seq}, which the rules refuse: ${transition.reason}`)
    }
    if (entry.t === "move") this.#blame(at, entry.seat, this.#holders.get(entry.seat)?.moved(entry.move))
    if (entry.t === "timeout") this.#blame(at, entry.seat, this.#timedOut(transition.before, entry.seat, entry.at))
    const passage: Passage = { transition, next: undefined }
    if (course.latest) course.latest.next = passage
    course.latest = passage
    this.#inputs++
    this.#expectConnections(passage)
    return transition
  }

  #begins(game: Game.Any, { at, match, room }: Start): boolean {
    if (!Room.isCurrent(room, game)) {
      this.#unchecked = `It was played under version ${room.version} of ${game.name}, and these rules are version ${game.version}`
    } else if (JSON.stringify([match, Room.names(room)]) !== JSON.stringify([this.#match.id, this.#match.players])) {
      this.#derail(at, "The match's first input names another match, or other players")
    }
    return this.#unchecked === undefined && !this.#derailed
  }

  #timedOut(room: Room.Room, seat: number, at: number): string | undefined {
    // One of the node's own bots that finds no move is timed out on the spot.
    if (room.seats[seat]?.bot) return undefined
    if (Room.isPaused(room)) return "was timed out while the clocks were stopped"
    const early = room.due[seat]!.deadline - at
    if (early > clockSlackMillis) return `was timed out ${early} ms early`
    return this.#holders.get(seat)?.timedOut(room)
  }

  #expectConnections(passage: Passage): void {
    const { transition } = passage
    const { entry, before } = transition
    if (entry.t === "start") {
      // A stranded seat's own connection may yet come back, but a dropped one's cannot.
      const reachable = Room.seatsWhere(before, ({ bot, hold }) => !bot && (hold === null || hold.stopsClocks))
      for (const seat of reachable) this.#arrivals.set(seat, [passage])
    } else if (entry.t === "resume" && changesHands(transition, entry.seat)) {
      const earlier = before.seats[entry.seat]?.hold ? undefined : this.#arrivals.get(entry.seat)
      this.#arrivals.set(entry.seat, [...(earlier ?? []), passage])
      this.#holders.delete(entry.seat)
    } else if (entry.t === "drop") this.#arrivals.delete(entry.seat)
  }

  #record(course: Course, event: ConnectionEvent): void {
    const { at, connection, seat, protocol } = event
    let exchange = this.#exchanges.get(connection)
    if (exchange?.seat !== seat) {
      const dialect = this.#rules.dialects.find(({ name }) => name === protocol)
      if (!dialect && protocol !== "native") return void (this.#unchecked = `The protocol ${protocol} is not at hand`)
      exchange = new Exchange(course, dialect ? Wire.ofDialect(dialect) : Wire.native(course.game), seat)
      this.#exchanges.set(connection, exchange)
    }
    if (event.kind !== "seat") return this.#blame(at, seat, exchange.record(event))

    const arrival = this.#arrivals.get(seat)?.shift()
    if (arrival !== undefined) {
      exchange.takeSeat(arrival)
      if (this.#arrivals.get(seat)?.length === 0) this.#holders.set(seat, exchange)
    } else if (!course.latest?.transition.ending) {
      // After the end, a player may come back to see the result.
      this.#blame(at, seat, "had its seat taken by a connection that no input admits")
    }
  }

  #compareEndings(): string | undefined {
    const { end, players } = this.#match
    const last = this.#course?.latest?.transition
    if (!last) return "None of the match's inputs is in the journal"
    // A node that cannot run a match's rules any more ends it without an input.
    if (!end || (!last.ending && this.#course?.cutShort)) return undefined
    const [recorded, ruled] = [describe(end, players), last.ending && describe(last.ending, players)]
    if (recorded === ruled) return undefined
    return `The match is recorded as ${recorded}, but by the rules it ${ruled ? `is ${ruled}` : "is not over"}`
  }

  #blame(at: number, seat: number, finding: string | undefined): void {
    if (finding === undefined || this.#problems.length >= mostProblems) return
    this.#problems.push({ at, text: `${this.#match.players[seat] ?? `Seat ${seat}`} ${finding}` })
  }

  #derail(at: number, text: string): undefined {
    if (!this.#derailed) this.#problems.push({ at, text })
    this.#derailed = true
    return undefined
  }
}
