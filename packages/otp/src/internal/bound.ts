import * as Effect from "effect/Effect"
import { MailboxFull } from "../errors.ts"
import type { MailboxOptions, WhenFull } from "../Pid.ts"
import type { Actor } from "./actor.ts"
import type { Letter } from "./mailbox.ts"
import type { Job } from "./runQueue.ts"

interface Waiter extends Job {
  readonly sender: Actor | undefined
}

/** The limit of a bounded mailbox, and the senders that wait for room in it. */
export class Bound {
  readonly capacity: number
  readonly whenFull: WhenFull
  private readonly owner: Actor
  private readonly waiting = new Map<Letter, Waiter | undefined>()

  constructor(owner: Actor, { capacity, whenFull }: MailboxOptions) {
    if (!(capacity >= 1)) throw new RangeError(`a mailbox's capacity must be at least 1, not ${capacity}`)
    this.owner = owner
    this.capacity = capacity
    this.whenFull = whenFull
  }

  get isFull(): boolean {
    return this.owner.alive && this.owner.mailbox.size >= this.capacity
  }

  /** What sending does while the mailbox is full. */
  overflow(letter: Letter, sender: Actor | undefined): Effect.Effect<void, MailboxFull> {
    if (this.whenFull === "drop") return Effect.void
    if (this.whenFull === "fail") return Effect.fail(new MailboxFull({ pid: this.owner }))
    // A process that waited for room in its own mailbox would wait for ever.
    if (sender === this.owner) return Effect.sync(() => this.owner.deliver(letter))
    return Effect.callback((resume) => {
      this.enqueue(letter, { sender, run: () => resume(Effect.void) })
      return Effect.sync(() => this.withdraw(letter))
    })
  }

  enqueue(letter: Letter, waiter?: Waiter): void {
    this.waiting.set(letter, waiter)
    this.admit()
  }

  withdraw(letter: Letter): void {
    this.waiting.delete(letter)
  }

  /** Lets in as many waiting letters as there is room for. Once the owner is dead, that is all of them. */
  admit(): void {
    if (this.waiting.size === 0) return
    for (const [letter, waiter] of this.waiting) {
      if (this.isFull) return
      this.waiting.delete(letter)
      // Nothing may follow a sender's Down.
      if (waiter?.sender?.alive !== false) this.owner.deliver(letter)
      if (waiter !== undefined) this.owner.runtime.queue.push(waiter)
    }
  }
}
