import * as Effect from "effect/Effect"
import { type Arrival, Contender } from "./Contender.ts"

/** One of the game's own bots. */
export class Bundled extends Contender {
  readonly capacity = Infinity
  readonly #level: string

  constructor(name: string, login: string, level: string, tell: (news: string) => void) {
    super(name, login, tell)
    this.#level = level
  }

  call(): Effect.Effect<Arrival> {
    return Effect.succeed({ _tag: "Bundled", level: this.#level })
  }
}
