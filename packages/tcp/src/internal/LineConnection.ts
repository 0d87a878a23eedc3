import type { Duplex } from "node:stream"
import type { Inlet, Input, Limits, Peer, Transport } from "../Connection.ts"
import { Framer } from "./Framer.ts"

/** A client that always has more to say gets this many lines, and then waits for `restMillis`. */
const burst = 128
const restMillis = 10
/** How long a client may take to read the last output and hang up in its turn. */
const lingerMillis = 2000

const ignore = (): void => {}

/** The limits and the pace of one connection, whatever carries it. */
export class LineConnection implements Inlet {
  readonly peer: string
  readonly port: number
  private readonly transport: Transport
  private readonly framer: Framer
  private readonly maxUnreadBytes: number
  private listener = ignore
  private allowance = burst
  private rest: NodeJS.Timeout | undefined = undefined
  private linger: NodeJS.Timeout | undefined = undefined
  private paused = false
  private open = true
  /** Why no more bytes will come. */
  private reason: string | undefined = undefined
  /** Whether the lines still buffered are forfeit. */
  private cutOff = false

  constructor(transport: Transport, from: Peer, { maxLineBytes = 1024, maxUnreadBytes = 1024 * 1024 }: Limits) {
    this.peer = from.peer
    this.port = from.port
    this.transport = transport
    this.framer = new Framer(maxLineBytes)
    this.maxUnreadBytes = maxUnreadBytes
  }

  get spent(): boolean {
    return this.cutOff || (this.reason !== undefined && this.framer.isEmpty)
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
      this.cut(`a line was longer than ${this.framer.maxLineBytes} bytes`)
      return this.read()
    }
    if (this.framer.isEmpty && !this.paused) this.allowance = burst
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
    const { transport } = this
    if (!transport.writable) return
    transport.write(text)
    if (transport.writableLength <= this.maxUnreadBytes) return
    this.cut(`the client left more than ${this.maxUnreadBytes} bytes unread`)
    transport.destroy()
  }

  end(): void {
    const { transport } = this
    this.cut("the server hung up")
    if (!this.open || this.linger !== undefined) return
    // Closing with input unread would reset the connection, and the client could lose our last lines.
    this.flow()
    this.linger = setTimeout(() => transport.destroy(), lingerMillis).unref()
    if (transport.writable) transport.end()
  }

  receive(bytes: Buffer, length: number): void {
    if (this.cutOff) return
    this.framer.push(bytes, length)
    if (this.framer.buffered > this.framer.maxLineBytes) {
      this.paused = true
      this.transport.pause()
    }
    if (this.rest === undefined) this.listener()
  }

  finish(error?: NodeJS.ErrnoException): void {
    if (this.reason !== undefined) return
    this.reason = error ? `the connection failed (${error.code ?? error.message})` : "the client hung up"
    this.listener()
  }

  closed(): void {
    this.open = false
    clearTimeout(this.linger)
    this.finish()
  }

  private flow(): void {
    if (!this.paused) return
    this.paused = false
    this.transport.resume()
  }

  private cut(reason: string): void {
    if (this.cutOff) return
    this.cutOff = true
    this.reason = reason
    this.listener()
  }
}

/** Tells a connection how its stream ends. */
export const watchEnd = (stream: Duplex, connection: Inlet): void => {
  const finish = (error?: Error): void => connection.finish(error)
  stream.on("end", finish).on("error", finish)
  stream.on("close", () => connection.closed())
}
