import * as Effect from "effect/Effect"
import { type MailboxFull, NoProcess } from "../errors.ts"
import type { Address } from "../Pid.ts"
import type { Actor } from "./actor.ts"
import { describe, resolve } from "./address.ts"
import { type AnyFiber, currentActor } from "./context.ts"
import { Operation } from "./operation.ts"
import { Letter } from "./mailbox.ts"

// Not a bare success, so that the fiber counts it and a loop of sends to nobody can still be interrupted.
const dropped: Effect.Effect<void> = Effect.sync(() => {})

/** Sends a plain message or a cast. */
export class Send extends Operation<void, MailboxFull | NoProcess> {
  declare private readonly to: Address
  declare private readonly kind: "info" | "cast"
  declare private readonly name: string
  declare private readonly body: unknown

  constructor(to: Address, kind: "info" | "cast", name: string, body: unknown) {
    super()
    this.to = to
    this.kind = kind
    this.name = name
    this.body = body
  }

  perform(fiber: AnyFiber): Effect.Effect<void, MailboxFull | NoProcess> {
    const sender = currentActor(fiber)
    if (sender !== undefined && !sender.alive) return dropped
    const target = resolve(fiber, this.to)
    if (target === undefined) {
      return this.kind === "cast" ? dropped : Effect.fail(new NoProcess({ process: describe(this.to) }))
    }
    const letter = new Letter(this.kind, this.name, this.body, undefined, fiber.cache.span)
    if (target.bound?.isFull) return Effect.andThen(target.bound.overflow(letter, sender), dropped)
    target.deliver(letter)
    return target.runtime.queue.paced(fiber, Effect.void)
  }
}

/** Sends one plain message to many. Those with room get it first, so that a full mailbox delays only the sender. */
export const sendToAll = (fiber: AnyFiber, targets: ReadonlyArray<Actor>, message: unknown): Effect.Effect<void> => {
  if (targets.length === 0 || currentActor(fiber)?.alive === false) return Effect.void
  const full: Array<Actor> = []
  for (const target of targets) {
    if (target.bound?.isFull) full.push(target)
    else target.deliver(new Letter("info", "info", message, undefined, fiber.cache.span))
  }
  if (full.length === 0) return targets[0]!.runtime.queue.paced(fiber, Effect.void, targets.length)
  const send = (target: Actor): Effect.Effect<void> => Effect.ignore(new Send(target, "info", "info", message))
  return Effect.forEach(full, send, { discard: true, concurrency: "unbounded" })
}
