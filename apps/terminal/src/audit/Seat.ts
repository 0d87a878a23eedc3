import * as Effect from "effect/Effect"
import type { Card } from "./assignment.ts"
import type { Breach } from "./findings.ts"
import { fits, type Pattern, type Peer, type Player, spell } from "./Peer.ts"

/** What the judge knows about one player. */
export class Seat {
  readonly peer: Peer
  readonly login: string
  points = 0
  id = 0
  /** One card, or two on the player's turn. */
  hand: ReadonlyArray<Card> = []
  /** The strength of the cards played or discarded this round. */
  spent = 0
  out = false
  shielded = false
  skipping = false
  /** Lines that the assignment neither demands nor forbids here, and that have not come yet. */
  optional: Array<string | Pattern> = []

  constructor({ peer, login }: Player) {
    this.peer = peer
    this.login = login
  }

  get card(): Card {
    return this.hand[0] as Card
  }

  begin(id: number, card: Card): void {
    Object.assign(this, { id, hand: [card], spent: 0, out: false, shielded: false, skipping: false, optional: [] })
    this.peer.who = `player ${id}`
  }

  /** The next unread line that matters. */
  peek(): string | undefined {
    while (this.#excuse(this.peer.lines[0])) this.peer.lines.shift()
    return this.peer.lines[0]
  }

  /** Reads one line for each of `owed`, in whatever order they come, and returns them in that order. */
  collect(owed: ReadonlyArray<string | Pattern>, because: string): Effect.Effect<ReadonlyArray<string>, Breach> {
    return Effect.gen({ self: this }, function* () {
      const missing = [...owed]
      const heard: Array<string> = []
      while (missing.length > 0) {
        const line = yield* this.peer.next()
        const index = line === undefined ? -1 : missing.findIndex((wanted) => fits(wanted, line))
        if (line !== undefined && index >= 0) {
          missing.splice(index, 1)
          heard.push(line)
        } else if (!this.#excuse(line)) return yield* this.peer.breach(missing.map(spell).join(" and "), line, because)
      }
      return heard
    })
  }

  expect(wanted: string | Pattern, because: string): Effect.Effect<string, Breach> {
    return Effect.map(this.collect([wanted], because), ([line]) => line as string)
  }

  #excuse(line: string | undefined): boolean {
    const index = line === undefined ? -1 : this.optional.findIndex((wanted) => fits(wanted, line))
    if (index >= 0) this.optional.splice(index, 1)
    return index >= 0
  }
}
