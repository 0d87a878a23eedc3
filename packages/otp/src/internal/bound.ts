import * as Effect from "effect/Effect"
import { MailboxFull } from "../errors.ts"
import type { MailboxOptions, WhenFull } from "../Pid.ts"
import type { Actor } from "./actor.ts"
import { Line, type Place } from "./line.ts"
import type { Letter } from "./mailbox.ts"
import type { Job } from "./runQueue.ts"

interface Waiter extends Job {
  readonly sender: Actor | undefined
}

interface Waiting {
  readonly letter: Letter
  readonly waiter: Waiter | undefined
}

/** The limit of a bounded mailbox, and the senders that wait for room in it. */
export class Bound {
  readonly capacity: number
  readonly whenFull: WhenFull
  private readonly owner: Actor
  private readonly line = new Line<Waiting>()
  private readonly places = new Map<Letter, Place<Waiting>>()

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
    this.places.set(letter, this.line.join({ letter, waiter }))
    this.admit()
  }

  withdraw(letter: Letter): void {
    const place = this.places.get(letter)
    if (place === undefined) return
    this.places.delete(letter)
    this.line.leave(place)
  }

  /** Lets in as many waiting letters as there is room for. Once the owner is dead, that is all of them. */
  admit(): void {
    while (this.line.first !== undefined && !this.isFull) {
      const { letter, waiter } = this.line.first.value
      this.withdraw(letter)
      // Nothing may follow a sender's Down.
      if (waiter?.sender?.alive !== false) this.owner.deliver(letter)
      if (waiter !== undefined) this.owner.runtime.queue.push(waiter)
    }
  }
}
