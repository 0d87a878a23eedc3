import * as Data from "effect/Data"

/** The server broke the assignment's rules. */
export class Breach extends Data.TaggedError("Breach")<{
  /** Whose connection showed it, such as `player 3`. */
  readonly who: string
  readonly expected: string
  readonly saw: string
  readonly because: string
}> {
  override get message(): string {
    return `${this.who} expected ${this.expected}, but got ${this.saw}`
  }
}

/** The server made a choice that the assignment allows, and that leaves this game impossible to follow. */
export class Divergence extends Data.TaggedError("Divergence")<{ readonly message: string }> {}

export const quote = (line: string): string => `"${line.length > 100 ? `${line.slice(0, 100)}…` : line}"`
