/** A hall's end of one gateway's session: what waits to go out, and the poll that waits for it. */
import { GenServer } from "@croupier/otp"
import { type Incoming, ticksPerPoll, ticksPerSession } from "./protocol.ts"

export class Session {
  /** How many batches have been taken, and how many polls answered. A gap or a repeat shows against these. */
  batches = 0
  polls = 0
  #silence = 0
  #news: Array<Incoming> = []
  #poll: GenServer.From<string | null> | undefined = undefined

  get expired(): boolean {
    return this.#silence >= ticksPerSession
  }

  /** Whether this is the first news for a poll that is waiting, so that an `answer` is due. */
  add(news: Incoming): boolean {
    return this.#news.push(news) === 1 && this.#poll !== undefined
  }

  wait(poll: GenServer.From<string | null>): void {
    this.#poll = poll
    this.#silence = 0
    if (this.#news.length > 0) this.answer()
  }

  answer(): void {
    if (this.#poll === undefined) return
    GenServer.replyToUnsafe(this.#poll, JSON.stringify(this.#news.splice(0)))
    this.#poll = undefined
    this.polls++
  }

  tick(): void {
    if (++this.#silence >= ticksPerPoll) this.answer()
  }
}
