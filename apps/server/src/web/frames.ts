import { Connection } from "@croupier/tcp"
import type { Duplex } from "node:stream"
import type { WebSocket } from "ws"

const lineFeed = 0x0a
const newline = Buffer.of(lineFeed)

/** Proxies close a connection that has been silent for a minute, and a player may think for longer. */
const pingMillis = 25_000
/** Pings and pongs pass by the limits on lines, so they have their own. */
const controlFramesPerSecond = 100

/** A WebSocket as a transport of lines, a frame to a line. */
class Frames implements Connection.Transport {
  readonly #socket: WebSocket
  readonly #wire: Duplex

  constructor(socket: WebSocket, wire: Duplex) {
    this.#socket = socket
    this.#wire = wire
  }

  get writable(): boolean {
    return this.#socket.readyState === this.#socket.OPEN
  }

  get writableLength(): number {
    return this.#socket.bufferedAmount
  }

  write(text: string): void {
    // One system call for all of the frames.
    this.#wire.cork()
    for (let start = 0, end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", (start = end + 1))) {
      this.#socket.send(text.slice(start, end))
    }
    this.#wire.uncork()
  }

  pause(): void {
    this.#socket.pause()
  }

  resume(): void {
    this.#socket.resume()
  }

  end(): void {
    this.#socket.close(1000)
  }

  destroy(): void {
    this.#socket.terminate()
  }
}

/** A connection over a WebSocket, which meets every limit that a TCP socket does. */
export const connectionOver = (socket: WebSocket, wire: Duplex, from: Connection.Peer): Connection.Connection => {
  const connection = Connection.make(new Frames(socket, wire), from)
  const fail = (error: Error): void => {
    connection.finish(error)
    socket.terminate()
  }

  let second = 0
  let controlFrames = 0
  const countControlFrame = (): void => {
    const now = Math.floor(performance.now() / 1000)
    controlFrames = now === second ? controlFrames + 1 : 1
    second = now
    if (controlFrames > controlFramesPerSecond) fail(new Error("a flood of pings"))
  }
  const keepAlive = setInterval(() => socket.ping(), pingMillis).unref()

  socket.on("message", (frame: Buffer) => {
    const line = frame.at(-1) === lineFeed ? frame : Buffer.concat([frame, newline])
    connection.receive(line, line.length)
  })
  socket.on("ping", (payload) => {
    countControlFrame()
    if (socket.bufferedAmount === 0) socket.pong(payload)
  })
  socket.on("pong", countControlFrame)
  socket.on("error", fail)
  socket.on("close", () => {
    clearInterval(keepAlive)
    connection.closed()
  })
  return connection
}
