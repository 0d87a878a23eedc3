/** A hall's end of one gateway's session: what waits to go out, and the poll that waits for it. */
import { notJson } from "@croupier/engine"
import { GenServer } from "@croupier/otp"
import { type Incoming, ticksPerPoll, ticksPerSession } from "./protocol.ts"

const jsonOrNote = (value: unknown): unknown => {
  try {
    JSON.stringify(value)
    return value
  } catch {
    return notJson
  }
}

/** One game's faulty view or event must not bring down a hall that other rooms share. */
const encode = (news: Incoming): string => {
  try {
    return JSON.stringify(news)
  } catch {
    const updates = news.delivery!.updates.map((update) => ({
      ...update,
      view: jsonOrNote(update.view),
      events: update.events.map(jsonOrNote)
    }))
    return JSON.stringify({ ...news, delivery: { ...news.delivery, updates } })
  }
}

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
    GenServer.replyToUnsafe(this.#poll, `[${this.#news.splice(0).map(encode).join()}]`)
    this.#poll = undefined
    this.polls++
  }

  tick(): void {
    if (++this.#silence >= ticksPerPoll) this.answer()
  }
}
