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
  lapse: "refusal" | "crossing" | { readonly lateMillis: number } | undefined = undefined
  /** What a bundled bot threw. */
  failure: string | undefined = undefined
  #lastRefusal: "refusal" | "crossing" | undefined = undefined

  moved(_move: string, millis: number): void {
    this.moves++
    this.replyMillis += millis
    this.slowestMillis = Math.max(this.slowestMillis, millis)
    this.unanswered = 0
    this.#lastRefusal = undefined
  }

  refused(line: string, reason: string, crossed: boolean): void {
    this.#lastRefusal = crossed ? "crossing" : "refusal"
    // It may have been legal when it was sent.
    if (crossed) return
    this.illegal++
    this.firstIllegal ??= `${JSON.stringify(line.slice(0, 60))}: ${reason}`
  }

  late(lateMillis: number): void {
    if (this.timeouts <= 1) this.lapse = { lateMillis }
  }

  timedOut(): void {
    if (this.timeouts++ === 0) this.lapse ??= this.#lastRefusal
    this.unanswered++
  }
}
