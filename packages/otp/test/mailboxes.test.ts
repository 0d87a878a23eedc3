import { GenServer, Inspect, Process, Sys, Timer } from "@croupier/otp"
import { settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { TestClock } from "effect/testing"
import { inProcess } from "./support.ts"

/** A suspended server whose mailbox holds all that it may. */
const fullServer = Effect.fnUntraced(function* (whenFull) {
  const server = yield* GenServer.make("Bounded", {
    init: () => [],
    calls: { ask: (seen, item) => GenServer.reply(item, [...seen, item]) },
    casts: { tell: (seen, item) => GenServer.next([...seen, item]) },
    info: (seen, message) => GenServer.next([...seen, message._tag ?? message]),
    trapExits: true,
    mailbox: { capacity: 2, whenFull }
  }).start()
  yield* Sys.suspend(server)
  yield* Effect.all([server.tell(1), server.tell(2)])
  return server
})

const seenBy = (server) => Effect.andThen(Effect.all([Sys.resume(server), settle]), Sys.getState(server))
const begin = (effect) => Effect.forkChild(effect, { startImmediately: true })

it.effect("drop loses a cast, and fails a call at once", () =>
  inProcess(function* () {
    const server = yield* fullServer("drop")
    yield* server.tell(3)
    expect(yield* Effect.flip(server.ask(4))).toMatchObject({ reason: "mailboxFull" })
    expect(yield* seenBy(server)).toEqual([1, 2])
  })
)

it.effect("fail fails a cast, a send and a call", () =>
  inProcess(function* () {
    const server = yield* fullServer("fail")
    expect((yield* Effect.flip(server.tell(3))).message).toMatch(/the mailbox of Bounded <\d+> is full/)
    expect(yield* Effect.flip(Process.send(server, 4))).toMatchObject({ _tag: "MailboxFull" })
    expect(yield* Effect.flip(server.ask(5))).toMatchObject({ reason: "mailboxFull" })
    expect(Process.sendUnsafe(server, 6)).toBe(false)
    expect(yield* seenBy(server)).toEqual([1, 2])
  })
)

describe("wait", () => {
  it.effect("holds senders back, and lets them in oldest first", () =>
    inProcess(function* () {
      const server = yield* fullServer("wait")
      const senders = yield* Effect.forEach([server.tell(3), server.ask(4), Process.send(server, 5)], begin)
      yield* settle
      expect(senders.map((sender) => sender.pollUnsafe())).toEqual([undefined, undefined, undefined])
      expect(Inspect.summary(server).mailbox).toBe(2)
      expect(yield* seenBy(server)).toEqual([1, 2, 3, 4, 5])
      expect(yield* Fiber.joinAll(senders)).toEqual([undefined, 4, undefined])
    })
  )

  it.effect("never delivers for a sender that was interrupted, or a call that ran out of time", () =>
    inProcess(function* () {
      const server = yield* fullServer("wait")
      yield* Fiber.interrupt(yield* begin(server.tell(3)))
      const call = yield* begin(Effect.flip(server.ask(4)))
      yield* Effect.andThen(settle, TestClock.adjust("5 seconds"))
      expect(yield* Fiber.join(call)).toMatchObject({ reason: "timeout" })
      expect(yield* seenBy(server)).toEqual([1, 2])
    })
  )

  it.effect("frees its senders when the server ends", () =>
    inProcess(function* () {
      const server = yield* fullServer("wait")
      const senders = yield* Effect.forEach([server.tell(3), Effect.flip(server.ask(4))], begin)
      yield* Process.exit(server, "kill")
      expect(yield* Fiber.joinAll(senders)).toMatchObject([undefined, { reason: "killed" }])
    })
  )

  it.effect("keeps a fast producer within the capacity, and loses nothing", () =>
    inProcess(function* (self) {
      const consumer = yield* Process.spawn(
        function* (own) {
          let [sum, longest] = [0, 0]
          for (let n = 0; n < 1000; n++) {
            sum += yield* own.receive()
            longest = Math.max(longest, Inspect.summary(own).mailbox)
          }
          yield* Process.send(self, { sum, longest })
        },
        { mailbox: { capacity: 8, whenFull: "wait" } }
      )
      for (let n = 1; n <= 1000; n++) yield* Process.send(consumer, n)
      expect(yield* self.receive()).toEqual({ sum: 500_500, longest: 8 })
    })
  )
})

it.effect.each(["wait", "drop", "fail"])("signals, timers and Sys requests get past %s", (whenFull) =>
  inProcess(function* () {
    const server = yield* fullServer(whenFull)
    yield* Process.exit(server, "boom")
    yield* Timer.sendAfter(server, "tick", 0)
    yield* settle
    expect(yield* Sys.getState(server)).toEqual([])
    expect(yield* seenBy(server)).toEqual([1, 2, "Exit", "tick"])
  })
)
