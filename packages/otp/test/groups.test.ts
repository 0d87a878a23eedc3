import { Inspect, Process, ProcessGroup, Registry, Sys } from "@croupier/otp"
import { Probe, settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { inProcess } from "./support.ts"

const Rooms = ProcessGroup.make("Rooms")

describe("a broadcast", () => {
  it.effect("reaches each join of a group that is equal by value, but for the exception", () =>
    inProcess(function* () {
      yield* Rooms.start
      const [twice, sender, elsewhere] = yield* Effect.all([Probe.make(), Probe.make(), Probe.make()])
      for (const member of [twice, twice, sender]) yield* Rooms.join(["room", 1], member)
      yield* Rooms.join(["room", 2], elsewhere)
      yield* Rooms.broadcast(["room", 1], "hello", { except: sender })
      expect(yield* Effect.all([twice.drain, sender.drain, elsewhere.drain])).toEqual([["hello", "hello"], [], []])
    })
  )

  it.effect("is not kept from the others by a full mailbox", () =>
    inProcess(function* () {
      yield* Rooms.start
      const full = yield* Effect.forEach(["wait", "drop", "fail"], (whenFull) =>
        Effect.tap(Process.spawn(Effect.never, { mailbox: { capacity: 1, whenFull } }), (pid) => Process.send(pid, 0))
      )
      const probe = yield* Probe.make()
      for (const member of [...full, probe]) yield* Rooms.join("room", member)
      const sending = yield* Effect.forkChild(Rooms.broadcast("room", "hello"))
      yield* probe.expect("hello")
      yield* settle
      expect(sending.pollUnsafe()).toBeUndefined()
      yield* Process.exit(full[0], "kill")
      yield* Fiber.join(sending)
    })
  )
})

it.effect("a scope keeps nothing of members that left or ended", () =>
  inProcess(function* () {
    const scope = yield* Rooms.start
    const [leaver, victim] = yield* Effect.all([Probe.make(), Probe.make()])
    for (const member of [leaver, victim]) yield* Rooms.join("room", member)
    yield* Rooms.leave("room", leaver)
    yield* Process.exit(victim, "kill")
    expect((yield* Sys.getStatus(scope)).state).toEqual({ members: 0, joins: 0 })
    expect(Inspect.info(scope).monitors).toEqual([])
  })
)

it.effect("a scope that is not running is named in the error", () =>
  inProcess(function* () {
    expect((yield* Effect.flip(Rooms.members("room"))).message).toBe("there is no process Rooms")
  })
)

it.effect("a registry dispatches to 10,000 subscribers, and to none that has ended", () =>
  inProcess(function* () {
    const Topics = Registry.make("Topics", { keys: "duplicate" })
    yield* Topics.start
    let heard = 0
    const subscriber = function* (self) {
      yield* Topics.register("news", 2)
      const amount = yield* self.receive()
      heard += amount
    }
    for (let n = 0; n < 10_000; n++) yield* Process.spawn(subscriber)
    yield* settle
    const publish = Topics.dispatch(
      "news",
      Effect.forEach(({ pid, value }) => Process.send(pid, value))
    )
    yield* Effect.all([publish, settle, publish, settle])
    expect([heard, yield* Topics.count]).toEqual([20_000, 0])
  })
)
