import { Duplex } from "node:stream"
import type { WebSocket } from "ws"

const lineFeed = 0x0a
const newline = Buffer.of(lineFeed)

/** Proxies close a connection that has been silent for a minute, and a player may think for longer. */
const pingMillis = 25_000
/** Pings and pongs pass by the limits on lines, so they have their own. */
const controlFramesPerSecond = 100

/** A WebSocket as a stream of lines, a frame to a line, so that it meets every limit that a TCP socket does. */
export const lineStream = (socket: WebSocket, wire: Duplex): Duplex => {
  const stream = new Duplex({
    read: () => socket.resume(),
    writev(chunks, done) {
      const lines = chunks.flatMap(({ chunk }) => String(chunk).split("\n").slice(0, -1))
      if (lines.length === 0 || socket.readyState !== socket.OPEN) return done()
      // One system call for all of the frames.
      wire.cork()
      // Waiting for the last frame to be taken is what lets output pile up here, where it is counted.
      lines.forEach((line, index) => socket.send(line, index === lines.length - 1 ? () => done() : undefined))
      wire.uncork()
    },
    final(done) {
      if (socket.readyState === socket.CLOSED) return done()
      socket.once("close", () => done()).close(1000)
    },
    destroy(error, done) {
      socket.terminate()
      done(error)
    }
  })

  let second = 0
  let controlFrames = 0
  const countControlFrame = (): void => {
    const now = Math.floor(performance.now() / 1000)
    controlFrames = now === second ? controlFrames + 1 : 1
    second = now
    if (controlFrames > controlFramesPerSecond) stream.destroy(new Error("a flood of pings"))
  }
  const keepAlive = setInterval(() => socket.ping(), pingMillis).unref()

  socket.on("message", (frame: Buffer) => {
    if (!stream.push(frame.at(-1) === lineFeed ? frame : Buffer.concat([frame, newline]))) socket.pause()
  })
  socket.on("ping", (payload) => {
    countControlFrame()
    if (socket.bufferedAmount === 0) socket.pong(payload)
  })
  socket.on("pong", countControlFrame)
  socket.on("error", (error) => stream.destroy(error))
  socket.on("close", () => {
    clearInterval(keepAlive)
    stream.push(null)
  })
  return stream
}
