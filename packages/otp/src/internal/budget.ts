import type * as Duration from "effect/Duration"
import { toMillis } from "./time.ts"

export interface BudgetOptions {
  /** How many restarts fit in the window; one more is fatal. The default is 3. */
  readonly maxRestarts?: number | undefined
  /** The window, 5 s by default. As in OTP, it is counted in whole seconds and includes its edge. */
  readonly within?: Duration.Input | undefined
}

/** The sliding window of recent restarts. */
export class Budget {
  readonly windowMillis: number
  private readonly maxRestarts: number
  private readonly seconds: Array<number> = []

  constructor({ maxRestarts = 3, within = 5000 }: BudgetOptions) {
    this.maxRestarts = maxRestarts
    this.windowMillis = toMillis(within)
    if (!(maxRestarts >= 0)) throw new RangeError(`maxRestarts must be 0 or more, not ${maxRestarts}`)
    if (!(this.windowMillis > 0)) throw new RangeError("the restart window must be longer than 0")
  }

  /** Counts a restart, and says whether it is allowed. */
  spend(nowMillis: number): boolean {
    if (this.maxRestarts === Infinity) return true
    const { seconds } = this
    const now = Math.floor(nowMillis / 1000)
    while (seconds.length > 0 && seconds[0]! < now - this.windowMillis / 1000) seconds.shift()
    return seconds.push(now) <= this.maxRestarts
  }
}
