import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

export type Signal = "SIGINT" | "SIGTERM"

/** Those who wait for a signal. With nobody here, a signal interrupts the command. */
export class Waiters extends Context.Service<Waiters, Set<(signal: Signal) => void>>()("croupier/cli/Waiters") {}

/** Waits for Ctrl-C or SIGTERM, which then does not interrupt the command. A second signal still exits at once. */
export const nextSignal: Effect.Effect<Signal, never, Waiters> = Waiters.use((waiters) =>
  Effect.callback<Signal>((resume) => {
    const waiter = (signal: Signal): void => resume(Effect.succeed(signal))
    waiters.add(waiter)
    return Effect.sync(() => waiters.delete(waiter))
  })
)
