import type { Letter, Mailbox, Search } from "./mailbox.ts"

/** Picks out the letters that a suspended server still serves, and leaves the rest in order. */
export class Suspension implements Search {
  readonly matches: (letter: Letter) => boolean
  lastSkipped: Letter | undefined = undefined
  /** How many letters are known to have to wait. */
  skipped = 0

  constructor(matches: (letter: Letter) => boolean) {
    this.matches = matches
  }

  take(mailbox: Mailbox): Letter | undefined {
    const letter = mailbox.take(this)
    this.skipped = letter === undefined ? mailbox.size : 0
    return letter
  }
}
