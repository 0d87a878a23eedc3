import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type { Connection } from "./Connection.ts"

/** Connections that wait for a process. It lives outside the process tree, so that no crash there loses one. */
export interface Backlog {
  offer(connection: Connection): void
  /** Waits for a connection, and gives the oldest without taking it. */
  readonly peek: Effect.Effect<Connection>
  /** False if the connection has been taken already. */
  take(connection: Connection): boolean
}

export const make = (): Backlog => {
  const waiting = new Set<Connection>()
  const filled = Latch.makeUnsafe()
  const peek: Effect.Effect<Connection> = Effect.suspend(() => {
    for (const oldest of waiting) return Effect.succeed(oldest)
    filled.closeUnsafe()
    return Effect.andThen(filled.await, peek)
  })
  return {
    offer(connection) {
      waiting.add(connection)
      filled.openUnsafe()
    },
    peek,
    take: (connection) => waiting.delete(connection)
  }
}
