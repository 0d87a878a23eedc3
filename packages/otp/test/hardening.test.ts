import { DynamicSupervisor, GenServer, Inspect, Process, Reason, Registry, Supervisor, Timer } from "@croupier/otp"
import { describe, expect, it } from "@effect/vitest"
import { Deferred, Effect, Exit, Fiber, Option } from "effect"
import { TestClock } from "effect/testing"
import { heapInUse, inProcess, settled, stats } from "./support.ts"

const Runner = GenServer.make("Runner", {
  init: (first = () => 0) => first(),
  calls: { run: (state, callback) => callback(state) }
})

describe("one process's mistake stays its own", () => {
  it.effect("a delay that is not a number holds up no other timer", () =>
    inProcess(function* (self) {
      yield* Timer.sendAfter(self, "nonsense", NaN)
      yield* Timer.sendAfter(self, "tick", 10)
      yield* TestClock.adjust(10)
      yield* settled
      expect(Inspect.mailbox(self, 9).map(({ body }) => body)).toEqual(["nonsense", "tick"])
    })
  )

  it.effect("an idle timeout that cannot be read crashes only its server", () =>
    inProcess(function* () {
      const server = yield* Runner.start()
      const death = yield* Effect.forkChild(Process.awaitExit(server), { startImmediately: true })
      yield* server.run((state) => GenServer.reply(1, state, { timeout: "5 sec" }))
      expect(Reason.format(yield* Fiber.join(death))).toContain("5 sec")
    })
  )

  const unprintable = Object.assign(new Error("x"), { toString: () => [][0].nothing })
  it.effect.each([[undefined], [Object.create(null)], [Symbol("odd")], [unprintable]])(
    "anything at all may be thrown (%#)",
    ([thrown]) =>
      inProcess(function* (_, logs) {
        const server = yield* Runner.start()
        const error = yield* Effect.flip(
          server.run(() => {
            throw thrown
          })
        )
        expect(Reason.squash(error.reason)).toBe(thrown)
        expect(error.message).toContain("Runner")
        expect(logs.length).toBeLessThanOrEqual(1)
      })
  )

  it.effect.each([
    ["Supervisor", Supervisor.make({ strategy: "oneForOne", name: "target", children: [] })],
    ["DynamicSupervisor", DynamicSupervisor.make({ name: "target" })],
    ["Registry", Registry.make("target")]
  ])("a %s logs stray mail and lives", ([, spec]) =>
    inProcess(function* (_, logs) {
      yield* Process.trapExits()
      const pid = yield* spec.start
      for (const stray of [undefined, null, { _tag: "Retry" }]) yield* Process.send("target", stray)
      yield* settled
      expect(yield* Process.isAlive(pid)).toBe(true)
      expect(logs.filter((text) => text.includes("has no handler"))).toHaveLength(3)
    })
  )
})

describe.each([
  ["DynamicSupervisor", DynamicSupervisor, () => DynamicSupervisor.startLink()],
  ["Supervisor", Supervisor, () => Supervisor.startLink({ strategy: "oneForOne", children: [] })]
])("a %s", (_, Kind, start) => {
  it.effect("outlives a child whose options cannot be read", () =>
    inProcess(function* () {
      const supervisor = yield* start()
      const sibling = yield* Kind.startChild(supervisor, Runner.child(undefined, { id: "sibling" }))
      const error = yield* Effect.flip(Kind.startChild(supervisor, Runner.child(undefined, { timeout: "5 sec" })))
      expect([error._tag, yield* Process.isAlive(sibling)]).toEqual(["StartError", true])
    })
  )
})

it.effect("a DynamicSupervisor outlives a request to stop a child by its name", () =>
  inProcess(function* () {
    const supervisor = yield* DynamicSupervisor.startLink()
    yield* DynamicSupervisor.startChild(supervisor, Runner.child(undefined, { name: "runner" }))
    const error = yield* Effect.flip(DynamicSupervisor.terminateChild(supervisor, Runner.named("runner")))
    expect(error).toMatchObject({ _tag: "ChildError", reason: "notFound" })
  })
)

describe("a killed process", () => {
  it.effect("cannot take its successor's name away, or give one, from a finalizer", () =>
    inProcess(function* (self) {
      const bystander = yield* Process.spawn(Effect.never)
      const cleanUp = Effect.ignore(Effect.all([Process.unregister("name"), Process.register(bystander, "other")]))
      const first = yield* Process.spawn(Effect.ensuring(Effect.never, cleanUp))
      yield* Process.register(first, "name")
      yield* settled
      yield* Process.exit(first, "kill")
      yield* Process.register(self, "name")
      yield* settled
      expect([yield* Process.whereis("name"), yield* Process.whereis("other")]).toEqual([self, undefined])
    })
  )

  it.effect("sends nothing after its Down, though it was waiting for room in a mailbox", () =>
    inProcess(function* () {
      const go = yield* Deferred.make()
      const received = []
      const receiver = yield* Process.spawn(
        function* (self) {
          yield* Process.monitor(yield* Deferred.await(go))
          yield* Effect.sleep(1)
          while (true) received.push(yield* self.receive())
        },
        { mailbox: { capacity: 1, whenFull: "wait" } }
      )
      const sender = yield* Process.spawn(
        Effect.uninterruptible(Effect.forEach(["first", "second"], (word) => Process.send(receiver, word)))
      )
      yield* settled
      yield* Deferred.succeed(go, sender)
      yield* Process.exit(sender, "kill")
      yield* TestClock.adjust(1)
      yield* settled
      expect(received.map((message) => message._tag ?? message)).toEqual(["first", "Down"])
    })
  )
})

describe("a start that is interrupted", () => {
  it.effect("leaves no server behind, and frees the name", () =>
    inProcess(function* () {
      const start = Runner.startLink(() => Effect.as(Effect.sleep(100), 0), { name: "slow" })
      const attempt = yield* Effect.forkChild(Effect.timeoutOption(start, 10))
      yield* TestClock.adjust(200)
      expect(yield* Fiber.join(attempt)).toEqual(Option.none())
      expect(yield* stats).toMatchObject({ processes: 1, names: 0 })
    })
  )

  it.effect("by the starter's death lets an unlinked server finish starting, as in OTP", () =>
    inProcess(function* () {
      const start = Runner.start(() => Effect.as(Effect.sleep(100), 7), { name: "slow" })
      const starter = yield* Process.spawn(Effect.timeout(start, "1 hour"))
      yield* settled
      yield* Process.exit(starter, "kill")
      yield* TestClock.adjust(100)
      expect(yield* Runner.named("slow").run((state) => GenServer.reply(state, state))).toBe(7)
    })
  )
})

describe("a callback that returns a promise", () => {
  const soon = () => new Promise(setImmediate)

  it.effect("is awaited if it is terminate", () =>
    inProcess(function* () {
      const done = []
      const terminate = () =>
        soon()
          .then(soon)
          .then(() => done.push("cleaned up"))
      yield* GenServer.stop(yield* GenServer.make("Async", { init: () => 0, terminate }).start())
      expect(done).toEqual(["cleaned up"])
    })
  )

  it.effect("holds back the reply if it is save, and crashes the server if it rejects", () =>
    inProcess(function* () {
      const save = () => soon().then(() => Promise.reject(new Error("disk full")))
      const Saver = GenServer.make("Saver", {
        init: () => 0,
        calls: { add: (n) => GenServer.reply("ok", n + 1) },
        save
      })
      const error = yield* Effect.flip((yield* Saver.start()).add())
      expect(error.message).toContain("disk full")
    })
  )
})

it.effect("Process.run fails if a finalizer does", () =>
  Effect.gen(function* () {
    const exit = yield* Effect.exit(inProcess(() => Effect.addFinalizer(() => Effect.die("in a finalizer"))))
    expect(Exit.isFailure(exit)).toBe(true)
  })
)

it.effect("a state with which init gives up is redacted too", () =>
  inProcess(function* (_, logs) {
    const Secretive = GenServer.make("Secretive", {
      init: () => GenServer.exit("boom", "s3cret"),
      redact: () => "hidden"
    })
    yield* Effect.flip(Secretive.start())
    expect(logs.join()).toContain("hidden")
    expect(logs.join()).not.toContain("s3cret")
  })
)

it.effect("a stop that would close a cycle of calls names the cycle", () =>
  inProcess(function* () {
    const [a, b] = [yield* Runner.start(), yield* Runner.start()]
    const answering = (effect) => (state) => Effect.map(effect, (value) => GenServer.reply(value, state))
    const error = yield* a.run(answering(b.run(answering(Effect.flip(GenServer.stop(a))))))
    expect(error.cycle).toEqual([b.pid, a.pid, b.pid])
  })
)

describe("memory", () => {
  it.effect("an owner that outlives its registry keeps none of its entries", () =>
    inProcess(function* () {
      yield* Process.trapExits()
      const registry = Registry.make("registry")
      const keeper = yield* registry.start
      const value = new WeakRef({})
      yield* Effect.suspend(() => registry.register("key", value.deref()))
      yield* Process.exit(keeper, "kill")
      yield* heapInUse
      expect(value.deref()).toBeUndefined()
    })
  )

  it.effect("a process does not keep its ancestors", () =>
    inProcess(function* (self) {
      const generations = []
      const descend = (left) =>
        Process.spawnLink(function* (own) {
          generations.push(new WeakRef(own))
          yield* left > 0 ? descend(left - 1) : Effect.andThen(Process.send(self, "last"), Effect.never)
        })
      yield* descend(200)
      yield* self.receive()
      const kept = Effect.map(heapInUse, () => generations.filter((ref) => ref.deref() !== undefined).length)
      // V8 may hold on to a few for a moment, but a leak outlasts any number of collections.
      expect(yield* Effect.repeat(kept, { until: (count) => count < 5, times: 20 })).toBeLessThan(5)
    })
  )

  it.effect("a kept pid holds neither the state, the argument nor the mail of its dead server", () =>
    inProcess(function* () {
      const refs = []
      const tracked = () => {
        const object = {}
        refs.push(new WeakRef(object))
        return object
      }
      const Holder = GenServer.make("Holder", { init: () => tracked(), save: () => {} })
      const server = yield* Effect.suspend(() => Holder.start(tracked()))
      Process.sendUnsafe(server, tracked())
      yield* Process.exit(server, "kill")
      yield* settled
      yield* heapInUse
      expect(refs.map((ref) => ref.deref())).toEqual([undefined, undefined, undefined])
      expect(yield* Process.isAlive(server)).toBe(false)
    })
  )
})
