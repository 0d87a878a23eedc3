/**
 * One client, as lines in and text out. Input is pulled: while nobody reads, the socket is paused and TCP holds the
 * sender back.
 */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Duplex } from "node:stream"
import { type Blank, Framer, type Malformed } from "./internal/Framer.ts"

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

/** A client that always has more to say gets this many lines, and then waits for `restMillis`. */
const burst = 128
const restMillis = 10
/** How long a client may take to read the last output and hang up in its turn. */
const lingerMillis = 2000

const ignore = (): void => {}

class StreamConnection implements Connection {
  readonly peer: string
  readonly port: number
  private readonly stream: Duplex
  private readonly framer: Framer
  private readonly limits: Required<Limits>
  private listener = ignore
  private allowance = burst
  private rest: NodeJS.Timeout | undefined = undefined
  private paused = false
  /** Why no more bytes will come. */
  private reason: string | undefined = undefined
  /** Whether the lines still buffered are forfeit. */
  private cutOff = false

  constructor(stream: Duplex, from: Peer, limits: Required<Limits>) {
    this.peer = from.peer
    this.port = from.port
    this.stream = stream
    this.limits = limits
    this.framer = new Framer(limits.maxLineBytes)
    const hungUp = (): void => this.finish("the client hung up")
    stream.on("data", (chunk: Buffer) => this.receive(chunk))
    stream.on("end", hungUp).on("close", hungUp)
    stream.on("error", (error: NodeJS.ErrnoException) =>
      this.finish(`the connection failed (${error.code ?? error.message})`)
    )
  }

  get spent(): boolean {
    return this.cutOff || (this.reason !== undefined && this.framer.buffered === 0)
  }

  read(): Input | undefined {
    if (this.rest !== undefined) return undefined
    const input = this.cutOff ? undefined : this.framer.next()
    if (input === undefined) {
      this.allowance = burst
      this.flow()
      return this.reason === undefined ? undefined : { _tag: "Closed", reason: this.reason }
    }
    if (typeof input !== "string" && input._tag === "TooLong") {
      this.cut(`a line was longer than ${this.limits.maxLineBytes} bytes`)
      return this.read()
    }
    if (this.framer.buffered === 0 && !this.paused) this.allowance = burst
    else if (--this.allowance === 0) this.throttle()
    return input
  }

  onReadable(listener: () => void): void {
    this.listener = listener
  }

  throttle(): void {
    this.rest ??= setTimeout(() => this.unthrottle(), restMillis)
  }

  unthrottle(): void {
    clearTimeout(this.rest)
    this.rest = undefined
    this.allowance = burst
    this.listener()
  }

  write(text: string): void {
    const { stream } = this
    if (!stream.writable) return
    stream.write(text)
    if (stream.writableLength <= this.limits.maxUnreadBytes) return
    this.cut(`the client left more than ${this.limits.maxUnreadBytes} bytes unread`)
    stream.destroy()
  }

  end(): void {
    const { stream } = this
    this.cut("the server hung up")
    if (!stream.writable) return
    // Closing with input unread would reset the connection, and the client could lose our last lines.
    this.flow()
    const linger = setTimeout(() => stream.destroy(), lingerMillis).unref()
    stream.once("close", () => clearTimeout(linger)).end()
  }

  private receive(chunk: Buffer): void {
    if (this.cutOff) return
    this.framer.push(chunk)
    if (this.framer.buffered > this.limits.maxLineBytes) {
      this.paused = true
      this.stream.pause()
    }
    if (this.rest === undefined) this.listener()
  }

  private flow(): void {
    if (!this.paused) return
    this.paused = false
    this.stream.resume()
  }

  private cut(reason: string): void {
    if (this.cutOff) return
    this.cutOff = true
    this.reason = reason
    this.listener()
  }

  private finish(reason: string): void {
    if (this.reason !== undefined) return
    this.reason = reason
    this.listener()
  }
}

/** A connection over any byte stream: a TCP socket, a TLS socket, a WebSocket whose frames are given line endings. */
export const fromStream = (stream: Duplex, from: Peer, limits: Limits = {}): Connection =>
  new StreamConnection(stream, from, {
    maxLineBytes: limits.maxLineBytes ?? 1024,
    maxUnreadBytes: limits.maxUnreadBytes ?? 1024 * 1024
  })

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
