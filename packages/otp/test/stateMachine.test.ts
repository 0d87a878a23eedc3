import { Process, StateMachine, Sys } from "@croupier/otp"
import { settle } from "@croupier/otp/testing"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Option } from "effect"
import { TestClock } from "effect/testing"
import { inProcess, stats } from "./support.ts"

const { defer, keep, next, postpone, replyTo } = StateMachine

/** A machine that does what it is told, and notes the events that it makes for itself. */
const puppet = (seen = [], extra = {}) =>
  StateMachine.make("Puppet", {
    init: () => next("a", 0),
    calls: { call: (state, data, act) => act(state, data) },
    casts: { cast: (state, data, act) => act(state, data) },
    internal: (state, data, event) => (seen.push([state, event]), keep(data)),
    timeout: (state, data, event, kind) => (seen.push([state, kind, event]), keep(data)),
    ...extra
  }).start()

const pass = (time) => Effect.all([settle, TestClock.adjust(time), settle])

it.effect("a postponed call is answered in the next state, from an Effect too", () =>
  inProcess(function* () {
    const machine = yield* puppet()
    const whenReady = (state, data) => Effect.succeed(state === "a" ? postpone : keep(data, { reply: data }))
    const waiting = yield* Effect.forkChild(machine.call(whenReady), { startImmediately: true })
    yield* machine.cast(() => next("b", 42))
    expect(yield* Fiber.join(waiting)).toBe(42)
  })
)

it.effect("a postponed call fails if the machine ends", () =>
  inProcess(function* () {
    const machine = yield* puppet()
    const waiting = yield* Effect.forkChild(Effect.flip(machine.call(() => postpone)), { startImmediately: true })
    yield* StateMachine.stop(machine)
    expect(yield* Fiber.join(waiting)).toMatchObject({ _tag: "CallError", reason: "normal" })
  })
)

it.effect("a call may get undefined, a typed error or a deferred reply", () =>
  inProcess(function* () {
    const machine = yield* puppet()
    expect(yield* machine.call(() => keep(0, { reply: undefined }))).toBeUndefined()
    expect(yield* Effect.flip(machine.call(() => keep(0, { fail: "no" })))).toBe("no")
    const waiting = yield* Effect.forkChild(
      machine.call(() => defer((from) => next("b", from))),
      { startImmediately: true }
    )
    yield* machine.cast((_, from) => Effect.as(replyTo(from, "later"), keep(0)))
    expect(yield* Fiber.join(waiting)).toBe("later")
  })
)

it.effect("states compare by value", () =>
  inProcess(function* () {
    const entered = []
    const machine = yield* puppet([], { enter: (state, data) => (entered.push(state), keep(data)) })
    for (const floor of [1, 1, 2]) yield* machine.cast(() => next({ floor }, 0))
    yield* settle
    expect(entered).toEqual(["a", { floor: 1 }, { floor: 2 }])
  })
)

it.effect("init may insert events and arm timeouts, and enter does not cancel an event timeout", () =>
  inProcess(function* () {
    const seen = []
    const enter = (_, data) => keep(data)
    yield* puppet(seen, { enter, init: () => next("a", 0, { insert: [1, 2] }) })
    yield* puppet(seen, { enter, init: () => next("b", 0, { eventTimeout: { after: 10, event: "idle" } }) })
    yield* pass(10)
    expect(seen).toEqual([
      ["a", 1],
      ["a", 2],
      ["b", "event", "idle"]
    ])
  })
)

it.effect("an inserted event cancels an event timeout, even of 0", () =>
  inProcess(function* () {
    const seen = []
    const machine = yield* puppet(seen)
    yield* machine.cast(() => keep(0, { insert: ["first"], eventTimeout: { after: 0, event: "idle" } }))
    yield* pass(10)
    expect(seen).toEqual([["a", "first"]])
  })
)

it.effect("a timeout's event can be postponed past the change that would have cancelled it", () =>
  inProcess(function* () {
    const seen = []
    const timeout = (state, data, event) => (state === "a" ? postpone : (seen.push(event), keep(data)))
    const machine = yield* puppet([], { timeout })
    yield* machine.cast(() => keep(0, { stateTimeout: { after: 10, event: "ring" } }))
    yield* pass(10)
    yield* machine.cast(() => next("b", 0))
    yield* settle
    expect(seen).toEqual(["ring"])
  })
)

it.effect("its timeouts end with it", () =>
  inProcess(function* () {
    const machine = yield* puppet()
    const alarm = { after: "1 hour", event: "ring" }
    yield* machine.call(() => keep(0, { reply: 0, eventTimeout: alarm, stateTimeout: alarm, timeouts: { x: alarm } }))
    expect((yield* stats).timers).toBe(3)
    yield* Process.exit(machine, "kill")
    expect((yield* stats).timers).toBe(0)
  })
)

it.effect("Sys reads and replaces the snapshot, and postponed events survive that", () =>
  inProcess(function* (self) {
    const machine = yield* puppet()
    yield* machine.cast((state, data) => (state === "a" ? postpone : Effect.as(Process.send(self, data), keep(data))))
    expect(yield* Sys.replaceState(machine, (old) => ({ ...old, data: 5 }))).toEqual({ state: "a", data: 5 })
    expect(yield* self.receiveWithin(0)).toEqual(Option.none())
    yield* machine.cast((_, data) => next("b", data))
    expect(yield* self.receive()).toBe(5)
  })
)

it.effect("a callback that returns no transition crashes it, with the data redacted", () =>
  inProcess(function* (_, logs) {
    const machine = yield* puppet([], { init: () => next("a", "secret"), redact: () => "hidden" })
    expect((yield* Effect.flip(machine.call(() => "b"))).message).toContain("call of Puppet must return a transition")
    expect(logs.join()).toContain("hidden")
    expect(logs.join()).not.toContain("secret")
  })
)

it.effect("init may decline, or give up", () =>
  inProcess(function* () {
    const reasonOf = (init) => Effect.map(Effect.flip(puppet([], { init })), (error) => error.reason)
    expect(yield* reasonOf(() => StateMachine.ignore)).toBe("ignore")
    expect(yield* reasonOf(() => StateMachine.exit("shutdown"))).toBe("shutdown")
    expect(yield* reasonOf(() => keep(0))).toMatchObject({ _tag: "Crash" })
  })
)

it.effect("load and save carry the state and the data over a restart, and only a change is saved", () =>
  inProcess(function* () {
    const [seen, saved] = [[], []]
    const hooks = {
      init: () => next("a", 0, { stateTimeout: { after: 10, event: "stale" } }),
      enter: (state, data) => (seen.push(["enter", state, data]), keep(data)),
      load: (initial) => Effect.sync(() => saved.at(-1) ?? initial),
      save: (snapshot) => Effect.sync(() => saved.push(snapshot))
    }
    const first = yield* puppet([], hooks)
    yield* first.call((_, data) => keep(data, { reply: "same" }))
    yield* first.call(() => next("b", 7, { reply: "moved" }))
    expect(saved).toEqual([{ state: "b", data: 7 }])
    yield* Process.exit(first, "kill")
    seen.length = 0
    yield* puppet(seen, hooks)
    yield* pass(10)
    expect(seen).toEqual([["enter", "b", 7]])
  })
)

it.effect("changeCode converts a suspended machine", () =>
  inProcess(function* () {
    const machine = yield* puppet([], { codeChange: ({ state }, extra) => ({ state, data: extra }) })
    yield* Effect.all([Sys.suspend(machine), Sys.changeCode(machine, 5)])
    expect(yield* Sys.getState(machine)).toEqual({ state: "a", data: 5 })
  })
)
