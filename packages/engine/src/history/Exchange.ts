/** One connection's part in a match: what it was sent against what it was owed, and what it asked against what was done. */
import { type Game, Match } from "@croupier/game-kit"
import { type ConnectionEvent, Token } from "@croupier/journal"
import { changesHands, type Transition } from "../room/reduce.ts"
import type { Room } from "../room/Room.ts"
import * as Update from "../room/Update.ts"
import type { AskedMove, Owed, Wire } from "./Wire.ts"

/** A transition and those after it. Each reader holds its own place, so what all have passed can be collected. */
export interface Passage {
  readonly transition: Transition
  next: Passage | undefined
}

/** The match so far, which the audit adds to. */
export interface Course {
  readonly game: Game.Any
  latest: Passage | undefined
  /** Whether the journal says that it ended with no result. */
  readonly cutShort: boolean
}

interface Asked extends AskedMove {
  readonly at: number
  late: boolean
  /** The room as it stood, if the seat had been told all of it. */
  readonly knowing: Room | undefined
}

/** A sentence, if the server was wrong. */
type Finding = string | undefined

const takesSeatAway = (transition: Transition, seat: number): boolean => {
  const { entry } = transition
  return ((entry.t === "leave" || entry.t === "drop") && entry.seat === seat) || changesHands(transition, seat)
}

export class Exchange {
  /** How many lines were compared and agreed. */
  lines = 0
  readonly seat: number
  readonly #course: Course
  readonly #wire: Wire
  /** Where it took the seat, until it has heard of that. From then on, the last that it has heard of. */
  #arrival: Passage | undefined
  #heard: Passage | undefined
  #owed: Array<Owed> = []
  #prompted: number | undefined
  #asked: Array<Asked> = []
  /** False while moves that it typed before this match may be waiting. */
  #knowsEveryMove: boolean
  #listening = false

  constructor(course: Course, wire: Wire, seat: number) {
    this.#course = course
    this.#wire = wire
    this.seat = seat
    this.#knowsEveryMove = !wire.typesAhead
  }

  takeSeat(arrival: Passage): void {
    this.#arrival = arrival
    this.#listening = true
  }

  /** It is owed no more. */
  stopListening(): void {
    this.#arrival = this.#heard = undefined
    this.#listening = false
  }

  record({ kind, text, at }: ConnectionEvent): Finding {
    if (kind === "open") this.#knowsEveryMove = true
    else if (kind === "in") this.#received(text, at)
    else if (kind === "out") return this.#sent(text)
    else if (kind === "refused") return this.#refused(text)
    else if (kind === "late" && this.#asked.length > 0) this.#asked.at(-1)!.late = true
    else if (kind === "close") this.stopListening()
    else if (kind === "unseat") {
      const missing = this.#listening ? this.#stillOwed() : undefined
      this.stopListening()
      if (missing && !this.#course.cutShort) return `was never sent: ${missing.forms[0]}`
    }
    return undefined
  }

  /** The room has taken this move for the seat. */
  moved(move: string): Finding {
    const asked = this.#asked.shift()
    if (!this.#knowsEveryMove || asked?.move === Token.conceal(move)) return undefined
    return `was played the move ${move}, but had sent ${asked?.move ?? "none"}`
  }

  /** The room, as given, is about to rule that the seat missed its clock. */
  timedOut(room: Room): Finding {
    const [asked] = this.#asked
    if (!this.#listening || !this.#knowsEveryMove || !asked || !this.#isInTime(asked, room)) return undefined
    return `was timed out, but had sent the move ${asked.move} in time`
  }

  #received(line: string, at: number): void {
    const move = this.#wire.moveIn(line)
    if (!this.#wire.typesAhead) this.#asked = []
    if (!move) return
    const knowing = this.#listening && !this.#stillOwed() ? this.#course.latest?.transition.room : undefined
    this.#asked.push({ move: move.move, turn: move.turn, at, late: false, knowing })
  }

  #sent(line: string): Finding {
    if (this.#wire.isAnswer(line)) {
      if (!this.#wire.typesAhead) this.#asked = []
      return undefined
    }
    if (!this.#listening) return undefined
    for (let owed = this.#nextOwed(); ; owed = this.#nextOwed()) {
      if (owed?.forms.includes(line)) return void this.lines++
      if (owed?.optional) continue
      if (this.#course.cutShort && this.#wire.isFarewell(line)) return undefined
      // Every later line might differ too, and would say nothing new.
      this.stopListening()
      return `was sent "${line}", but the rules give ${owed ? `"${owed.forms[0]}"` : "nothing"}`
    }
  }

  #refused(reason: string): Finding {
    const asked = this.#asked.shift()
    const room = this.#course.latest?.transition.room
    if (!asked?.knowing || !room || !this.#listening || this.#wire.typesAhead) return undefined
    const turn = room.due[this.seat]?.turn
    const wasDue = turn === asked.knowing.due[this.seat]?.turn && (asked.turn ?? turn) === turn
    // A line that is not UTF-8 is refused whatever it says, and is recorded with this mark.
    if (!wasDue || !this.#isInTime(asked, room) || asked.move.includes("\uFFFD")) return undefined
    const legal = this.#isLegal(asked.move, asked.knowing) && this.#isLegal(asked.move, room)
    return legal ? `was refused the legal move ${asked.move} (${reason})` : undefined
  }

  #isInTime({ late, at }: Asked, room: Room): boolean {
    return !late && at < (room.due[this.seat]?.deadline ?? -Infinity)
  }

  #isLegal(move: string, { match }: Room): boolean {
    try {
      return match !== null && Match.apply(this.#course.game, match, Match.move(this.seat, move))._tag === "Step"
    } catch {
      // A move that makes the rules throw is rightly refused.
      return false
    }
  }

  #stillOwed(): Owed | undefined {
    while (this.#catchUp());
    return this.#owed.find(({ optional }) => !optional)
  }

  #nextOwed(): Owed | undefined {
    while (this.#owed.length === 0 && this.#catchUp());
    return this.#owed.shift()
  }

  /** Works out the lines of one more transition, if there is one for this connection. */
  #catchUp(): boolean {
    const passage = this.#arrival ?? this.#heard?.next
    if (!passage || (!this.#arrival && takesSeatAway(passage.transition, this.seat))) return false
    this.#arrival = undefined
    this.#heard = passage
    const update = Update.of(this.#course.game, passage.transition, { seat: this.seat, views: this.#wire.views })
    if (!update) return true
    this.#owed.push(...this.#wire.owed(update, { seat: this.seat, prompted: this.#prompted }))
    this.#prompted = update.prompt?.turn ?? this.#prompted
    return true
  }
}
