import type * as Effect from "effect/Effect"
import type { Conduct } from "../Conduct.ts"
import type { Caller } from "./Door.ts"

/** Who turns up for one seat. */
export type Arrival =
  | { readonly _tag: "Bundled"; readonly level: string }
  | {
      readonly _tag: "Remote"
      readonly caller: Caller
      /** One of these two is run: the first after a match, the second if there was none to sit in. */
      readonly afterGame: Effect.Effect<void>
      readonly unused: Effect.Effect<void>
    }
  | { readonly _tag: "Absent" }

export const absent: Arrival = { _tag: "Absent" }

/** An entrant, as the tournament goes on. */
export abstract class Contender {
  readonly name: string
  readonly login: string
  /** How many seats it can hold at once. */
  abstract readonly capacity: number
  /** Why it forfeits all the games that it has left. */
  withdrawn: string | undefined = undefined
  /** The last thing that went wrong with its program, and what the program had printed by then. */
  fault: string | undefined = undefined
  lastOutput: string | undefined = undefined
  readonly #tell: (news: string) => void
  #lateGames = 0
  #silentGames = 0

  constructor(name: string, login: string, tell: (news: string) => void) {
    this.name = name
    this.login = login
    this.#tell = tell
  }

  /** Waits, for a limited time, until it is ready to sit under this login. `conduct` fills in as the game goes. */
  abstract call(login: string, conduct: Conduct): Effect.Effect<Arrival>

  /** Withdraws one that keeps its tables waiting: for `strikes` games in a row, or for three if it never moves. */
  review(seats: ReadonlyArray<Conduct>, strikes: number): void {
    const moved = seats.some(({ moves }) => moves > 0)
    const missed = seats.some(({ timeouts }) => timeouts > 0)
    if (moved) this.#silentGames = 0
    if (moved && !missed) this.#lateGames = 0
    if (!missed) return
    if (!moved && ++this.#silentGames >= 3) this.withdraw("it made no move in 3 games in a row")
    if (++this.#lateGames >= strikes) this.withdraw(`it missed the clock in ${strikes} games in a row`)
  }

  protected withdraw(reason: string): void {
    if (this.withdrawn !== undefined) return
    this.withdrawn = reason
    this.tell(`forfeits its remaining games: ${reason}`)
  }

  protected tell(news: string): void {
    this.#tell(`${this.name} ${news}.`)
  }
}
