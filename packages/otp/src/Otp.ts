import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Otp } from "./internal/context.ts"
import { Runtime } from "./internal/runtime.ts"

export { Otp }

export interface Settings {
  /** A handler that holds the event loop for longer than this is named in a warning. */
  readonly slowHandler: Duration.Input
  /**
   * Chooses which of `ready` waiting jobs runs next, by its place in the queue. With it, a process handles one message
   * a turn. Every choice gives an order that OTP allows.
   */
  readonly pick?: ((ready: number) => number) | undefined
  /** Pauses a fiber after each send, as the BEAM may, so that `pick` has that choice too. */
  readonly preempt?: boolean | undefined
}

/** Read once, when the runtime is built. */
export const Settings: Context.Reference<Settings> = Context.Reference<Settings>("@croupier/otp/Settings", {
  defaultValue: () => ({ slowHandler: "100 millis" })
})

/** Builds a runtime. Closing its scope kills the processes that are left, and waits up to 5 s for their finalizers. */
export const make: Effect.Effect<Otp["Service"], never, Scope.Scope> = Effect.acquireRelease(
  Effect.withFiber((fiber) => Effect.succeed(new Runtime(fiber.context, fiber.getRef(Settings)))),
  (runtime) => runtime.close()
)

/** A runtime with no processes. `Application.layer` includes it. */
export const layer: Layer.Layer<Otp> = Layer.effect(Otp, make)
