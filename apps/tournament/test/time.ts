import { Disk } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as TestClock from "effect/testing/TestClock"
import { once } from "node:events"
import { createServer } from "node:net"
import { setImmediate, setTimeout } from "node:timers/promises"
import { onTestFinished } from "vitest"

/** A time limit that no working program comes near, however busy the machine. */
export const limit = 10_000

const tick = 20

/**
 * A clock that runs no faster than the real one, and skips past `limit` when a program with the quirk `stall` says that
 * it is wasting its time.
 */
export const skippingTime = async () => {
  const disk = Layer.succeed(Disk, { ...Disk.defaultValue(), sync: async () => {}, freeBytes: async () => 2 ** 40 })
  const runtime = ManagedRuntime.make(Layer.merge(TestClock.layer(), disk))
  let queue = Promise.resolve()
  const pass = (millis: number) => (queue = queue.then(() => runtime.runPromise(TestClock.adjust(millis))))

  const server = createServer(async (socket) => {
    socket.on("error", () => {})
    // A second at a time, or the journal would take the skip for a disk that hangs.
    for (let skipped = 0; skipped < limit; skipped += 1000) await pass(1000).then(() => setImmediate())
    await pass(1)
    socket.end()
  }).listen(0, "127.0.0.1")
  await once(server, "listening")

  let running = true
  const time = {
    stall: `stall=${server.address().port}`,
    /** While it is set, a second passes at each tick. */
    hurried: false,
    run: <A>(effect: Effect.Effect<A, unknown>) => runtime.runPromise(effect)
  }
  const ticking = (async () => {
    while (running) await setTimeout(tick).then(() => pass(time.hurried ? 1000 : tick))
  })()
  onTestFinished(async () => {
    running = false
    server.close()
    await ticking
    await runtime.dispose()
  })
  return time
}
