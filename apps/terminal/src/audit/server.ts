import * as Effect from "effect/Effect"
import type { TerminalError } from "../TerminalError.ts"
import { Breach } from "./findings.ts"
import { loopback } from "./loopback.ts"
import type { Target } from "./Peer.ts"

export interface ServerOptions {
  /** A loopback address, or `localhost`. */
  readonly host: string
  readonly port: number
  /** The server's move clock, in milliseconds: the assignment's 2 s by default. */
  readonly clock?: number | undefined
  /** How long to wait for a line that is due, in milliseconds: 1.5 s by default, so that the clock does not run out. */
  readonly patience?: number | undefined
  /** Fixes our own choices. The deal is the server's. */
  readonly seed?: string | undefined
}

export const resolve = ({
  host,
  port,
  clock = 2000,
  patience = 1500
}: ServerOptions): Effect.Effect<Target, TerminalError> =>
  Effect.map(loopback(host), (address) => ({ host: address, port, clock, patience }))

/** Bounds one game of the referee's, or one trial of the saboteur's. */
export const timeLimit = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | Breach, R> =>
  Effect.timeoutOrElse(effect, {
    duration: "2 minutes",
    orElse: () =>
      Effect.fail(
        new Breach({ who: "the table", expected: "an end", saw: "none in 2 minutes", because: "A game ends." })
      )
  })
