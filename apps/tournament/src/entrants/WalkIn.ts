import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { absent, type Arrival, Contender } from "./Contender.ts"
import { Bench, type Caller } from "./Door.ts"

export interface Setting {
  readonly connectMillis: number
  readonly tell: (news: string) => void
}

/** An entrant that connects by itself, and plays one game at a time. */
export class WalkIn extends Contender {
  readonly capacity = 1
  readonly #bench = new Bench()
  readonly #connectMillis: number
  #playing: Caller | undefined = undefined
  /** Once it has been waited for in vain, it is not waited for again until it has come back. */
  #away = false

  constructor(name: string, login: string, { connectMillis, tell }: Setting) {
    super(name, login, tell)
    this.#connectMillis = connectMillis
  }

  get connected(): boolean {
    return this.#bench.occupied || this.#playing?.connection.spent === false
  }

  admit(caller: Caller): void {
    if (this.#away) this.tell("is back")
    this.#away = false
    this.#bench.offer(caller)
  }

  call(): Effect.Effect<Arrival> {
    return Effect.gen({ self: this }, function* () {
      if (this.#away) return absent
      if (Option.isNone(yield* Effect.timeoutOption(this.#bench.awaitCaller, this.#connectMillis))) {
        this.#away = true
        this.fault = `did not come back within ${this.#connectMillis / 1000} s`
        this.tell(`${this.fault}, and forfeits its games until it does`)
        return absent
      }
      const caller = (this.#playing = this.#bench.take())
      const afterGame = Effect.sync(() => void (this.#playing = undefined))
      const unused = Effect.map(afterGame, () => this.#bench.offer(caller))
      return { _tag: "Remote", caller, afterGame, unused } satisfies Arrival
    })
  }
}
