import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { ApplicationFailed } from "../errors.ts"
import type { AnyFiber } from "./context.ts"
import type { Runtime } from "./runtime.ts"

/** Longer than the 20 s that Effect's HTTP server gives its requests. */
const shutdownGrace = "30 seconds"

/** Runs the handlers that `runMain` or the host has for SIGTERM, and answers whether there were any. */
const requestShutdown = (): boolean => globalThis.process?.emit?.("SIGTERM", "SIGTERM") === true

/**
 * Gets the application's scope closed, whose finalizer then fails with `failure`. Interrupting the fiber that started it
 * does that. But merged layers and a ManagedRuntime are built by fibers that have since ended, and Effect gives no way
 * from those to the main one, so then the program is asked to shut down. The last resort is an uncaught exception.
 */
export const failProgram = (
  runtime: Runtime,
  starter: AnyFiber,
  scopeClosed: Deferred.Deferred<void>,
  failure: ApplicationFailed
): Effect.Effect<void> =>
  Effect.suspend(() => {
    if (starter.pollUnsafe() === undefined) return Effect.sync(() => starter.interruptUnsafe())
    const crash = Effect.gen(function* () {
      for (const application of [...runtime.applications].toReversed()) yield* application.stop
      queueMicrotask(() => {
        throw failure
      })
    })
    if (Deferred.isDoneUnsafe(scopeClosed)) return Effect.void
    if (!requestShutdown()) return crash
    return Effect.timeoutOrElse(Deferred.await(scopeClosed), { duration: shutdownGrace, orElse: () => crash })
  })
