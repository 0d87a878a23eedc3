import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { PlainActor } from "../internal/plainActor.ts"
import type { Runtime } from "../internal/runtime.ts"

/** A process whose mailbox is read from outside. */
export class ProbeActor extends PlainActor {
  constructor(runtime: Runtime, context: Context.Context<never>, label: string) {
    super(runtime, context, () => Effect.never, label)
    this.trapsExits = true
    runtime.admit(this, undefined, false)
    this.wake()
  }
}
