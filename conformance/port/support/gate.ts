import { type Pid, Process } from "@croupier/otp"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"

/** Holds processes at a chosen point, without leaving anything in a mailbox. */
export class Gate {
  private readonly first = Deferred.makeUnsafe<Pid>()
  private readonly opened = Deferred.makeUnsafe<void>()

  /** Waits until the gate is open. */
  readonly pass: Effect.Effect<void, never, Process.Current> = Process.self.pipe(
    Effect.flatMap((self) => Deferred.succeed(this.first, self)),
    Effect.andThen(Deferred.await(this.opened))
  )

  /** Waits until a process has come to the gate, and returns the first that did. */
  readonly reached: Effect.Effect<Pid> = Deferred.await(this.first)

  readonly open: Effect.Effect<void> = Effect.asVoid(Deferred.succeed(this.opened, undefined))
}
