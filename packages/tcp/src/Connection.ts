/**
 * One client, as lines in and text out. Input is pulled: while nobody reads, the socket is paused and TCP holds the
 * sender back.
 */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Duplex } from "node:stream"
import type { Blank, Malformed } from "./internal/Framer.ts"
import { LineConnection, watchEnd } from "./internal/LineConnection.ts"

export type { Blank, Malformed }

/** The end of the input. `reason` is a phrase for a log, such as "the client hung up". */
export class Closed extends Data.TaggedError("Closed")<{ readonly reason: string }> {
  override get message(): string {
    return this.reason
  }
}

/** A line without its ending and outer spaces, or news of something that was not a line. */
export type Input = string | Blank | Malformed | { readonly _tag: "Closed"; readonly reason: string }

export interface Limits {
  /** A longer line ends the input. The line ending is not counted. 1,024 by default. */
  readonly maxLineBytes?: number
  /** More output than this that the client has not read ends the connection. 1 MiB by default. */
  readonly maxUnreadBytes?: number
}

export interface Peer {
  /** The client's address and port. */
  readonly peer: string
  /** The server's port. */
  readonly port: number
}

export interface Connection extends Peer {
  /** Whether either side has hung up and nothing is left to read. It is known without a `read`. */
  readonly spent: boolean
  /** The next input, or `undefined` if there is none yet. `Closed` comes after the last line, and then for ever. */
  read(): Input | undefined
  /** Sets the one listener that hears when `read`, having given `undefined`, is worth calling again. */
  onReadable(listener: () => void): void
  /** Gives no input for a few milliseconds. Call it after a request that was costly to answer. */
  throttle(): void
  /** Ends such a pause early, as when a deadline falls and all that came in time must be seen. */
  unthrottle(): void
  /** Sends text as it is: end each line with LF. Does nothing once the connection is over. */
  write(text: string): void
  /** Hangs up after the text already written. */
  end(): void
}

/** What carries a connection's output, and holds its input back. Any Node stream is one. */
export interface Transport {
  /** False once it has been ended, or has failed. */
  readonly writable: boolean
  /** The bytes written that the client has not taken yet. */
  readonly writableLength: number
  write(text: string): unknown
  pause(): unknown
  resume(): unknown
  /** Hangs up after what is written. */
  end(): unknown
  destroy(): unknown
}

/** A connection as its transport sees it. */
export interface Inlet extends Connection {
  /** Takes the first `length` bytes. It keeps no hold on the buffer, so the transport may fill it again. */
  receive(bytes: Buffer, length: number): void
  /** No more bytes will come: the client has finished writing, or else this has gone wrong. */
  finish(error?: NodeJS.ErrnoException): void
  /** The transport is gone in both directions. */
  closed(): void
}

/** A connection over any transport, which is to pass it what it reads. */
export const make = (transport: Transport, from: Peer, limits: Limits = {}): Inlet =>
  new LineConnection(transport, from, limits)

/** A connection over any byte stream, such as a TLS socket. */
export const fromStream = (stream: Duplex, from: Peer, limits: Limits = {}): Connection => {
  const connection = make(stream, from, limits)
  stream.on("data", (chunk: Buffer) => connection.receive(chunk, chunk.length))
  watchEnd(stream, connection)
  return connection
}

const ignore = (): void => {}

/** Waits for the next line. Blank lines are skipped, and bytes that are not UTF-8 become U+FFFD. */
export const readLine = (connection: Connection): Effect.Effect<string, Closed> =>
  Effect.callback((resume) => {
    const attempt = (): void => {
      let input = connection.read()
      while (typeof input === "object" && input._tag === "Blank") input = connection.read()
      if (input === undefined) return connection.onReadable(attempt)
      connection.onReadable(ignore)
      if (typeof input === "string") resume(Effect.succeed(input))
      else
        resume(input._tag === "Closed" ? Effect.fail(new Closed({ reason: input.reason })) : Effect.succeed(input.text))
    }
    attempt()
    return Effect.sync(() => connection.onReadable(ignore))
  })

/** The client's lines, as `readLine` gives them, until the input ends. */
export const lines = (connection: Connection): Stream.Stream<string> =>
  Stream.fromEffectRepeat(readLine(connection)).pipe(Stream.catchTag("Closed", () => Stream.empty))

export const writeLine = (connection: Connection, line: string): Effect.Effect<void> =>
  Effect.sync(() => connection.write(`${line}\n`))
