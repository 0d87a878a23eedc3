import type { Witness } from "@croupier/engine"

/** How one seat behaved in one game. */
export class Conduct implements Witness {
  /** Why it lost the game without playing it out. */
  forfeit: "absent" | "left" | "clock" | undefined = undefined
  moves = 0
  replyMillis = 0
  slowestMillis = 0
  timeouts = 0
  /** The clocks that it has missed since its last move. */
  unanswered = 0
  illegal = 0
  firstIllegal: string | undefined = undefined
  /** What led to its first missed clock, as far as is known. */
  lapse: "refusal" | { readonly lateMillis: number } | undefined = undefined
  /** What a bundled bot threw. */
  failure: string | undefined = undefined
  #lastRefused = false

  moved(_move: string, millis: number): void {
    this.moves++
    this.replyMillis += millis
    this.slowestMillis = Math.max(this.slowestMillis, millis)
    this.unanswered = 0
    this.#lastRefused = false
  }

  refused(line: string, reason: string): void {
    this.illegal++
    this.firstIllegal ??= `${JSON.stringify(line.slice(0, 60))}: ${reason}`
    this.#lastRefused = true
  }

  late(lateMillis: number): void {
    if (this.timeouts <= 1) this.lapse = { lateMillis }
  }

  timedOut(): void {
    if (this.timeouts++ === 0 && this.#lastRefused) this.lapse ??= "refusal"
    this.unanswered++
  }
}
