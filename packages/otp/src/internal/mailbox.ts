import type { AnySpan } from "effect/Tracer"
import type { Call } from "./call.ts"

export type LetterKind = "info" | "signal" | "cast" | "call" | "system" | "init" | "continue" | "timeout"

/** A message in its envelope. */
export class Letter {
  declare readonly kind: LetterKind
  /** The handler that it is for. */
  declare readonly name: string
  /** The message; for a call or a cast, the arguments. */
  declare readonly body: unknown
  declare readonly call: Call | undefined
  declare readonly span: AnySpan | undefined
  declare next: Letter | undefined

  constructor(kind: LetterKind, name: string, body: unknown, call?: Call, span?: AnySpan) {
    this.kind = kind
    this.name = name
    this.body = body
    this.call = call
    this.span = span
    this.next = undefined
  }
}

/** Remembers how far a selective receive has looked, so that each letter is tested once however long it waits. */
export interface Search {
  readonly matches: (letter: Letter) => boolean
  lastSkipped: Letter | undefined
}

export class Mailbox {
  declare size: number
  declare private first: Letter | undefined
  declare private last: Letter | undefined

  constructor() {
    this.size = 0
    this.first = undefined
    this.last = undefined
  }

  push(letter: Letter): void {
    if (this.last === undefined) this.first = letter
    else this.last.next = letter
    this.last = letter
    this.size++
  }

  shift(): Letter | undefined {
    return this.first === undefined ? undefined : this.remove(this.first, undefined)
  }

  /** Removes the oldest letter that matches. */
  take(search: Search): Letter | undefined {
    // The search starts over if someone else has taken the letter at which it stopped.
    let previous = search.lastSkipped !== undefined && this.holds(search.lastSkipped) ? search.lastSkipped : undefined
    let letter = previous === undefined ? this.first : previous.next
    for (const { matches } = search; letter !== undefined && !matches(letter); letter = letter.next) previous = letter
    search.lastSkipped = previous
    return letter && this.remove(letter, previous)
  }

  clear(): void {
    this.first = this.last = undefined
    this.size = 0
  }

  *[Symbol.iterator](): Iterator<Letter> {
    for (let letter = this.first; letter; letter = letter.next) yield letter
  }

  private holds(letter: Letter): boolean {
    return letter.next !== undefined || letter === this.last
  }

  private remove(letter: Letter, previous: Letter | undefined): Letter {
    if (previous === undefined) this.first = letter.next
    else previous.next = letter.next
    if (letter === this.last) this.last = previous
    letter.next = undefined
    this.size--
    return letter
  }
}
