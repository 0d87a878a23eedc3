/** Faults that users of other actor libraries have met. Each test rules out the kind, not the one case. */
import { DynamicSupervisor, GenServer, Inspect, Otp, Process, Registry, Supervisor, Timer } from "@croupier/otp"
import { describe, expect, it } from "@effect/vitest"
import { Clock, Effect, Fiber } from "effect"
import { TestClock } from "effect/testing"
import { heapInUse, inProcess, settled, stats } from "./support.ts"

const megabyte = 2 ** 20

const server = (callbacks = {}) =>
  GenServer.make("Server", { init: () => 0, calls: { get: (state) => GenServer.reply(state, state) }, ...callbacks })

const supervise = (...children) =>
  Effect.andThen(Process.trapExits(), Supervisor.startLink({ strategy: "oneForOne", children }))

const onlyChild = (supervisor) => Effect.map(Supervisor.whichChildren(supervisor), ([child]) => child)

/** Gives how long `effect` took under the test clock, and its result. */
const timed = Effect.fnUntraced(function* (effect) {
  const start = yield* Clock.currentTimeMillis
  const fiber = yield* Effect.forkChild(Effect.zip(effect, Clock.currentTimeMillis))
  yield* settled
  yield* TestClock.adjust("1 minute")
  const [result, end] = yield* Fiber.join(fiber)
  return [end - start, result]
})

const endings = [
  ["is stopped", (process) => GenServer.stop(process)],
  ["is killed", (process) => Process.exit(process, "kill")],
  ["crashes", (process) => GenServer.stop(process, "boom")]
]

describe("names", () => {
  it.effect.each(endings)("are free at once when their holder %s", ([, end]) =>
    inProcess(function* () {
      const registry = Registry.make("registry")
      yield* registry.start
      const Named = server({
        init: () =>
          Effect.as(
            Effect.addFinalizer(() => Effect.yieldNow),
            0
          )
      })
      for (const name of ["name", registry.via("key")]) {
        yield* end(yield* Named.start(undefined, { name }))
        const second = yield* Named.start(undefined, { name })
        yield* settled
        expect(yield* Process.whereis(name)).toBe(second.pid)
      }
    })
  )
})

describe("memory", () => {
  it.effect("returns to its start after 100,000 children have come and gone", () =>
    inProcess(function* () {
      const pool = yield* DynamicSupervisor.startLink()
      const spec = server().child(undefined, { restart: "transient" })
      const churn = Effect.fnUntraced(function* () {
        const children = yield* Effect.replicateEffect(DynamicSupervisor.startChild(pool, spec), 10_000)
        for (const [index, child] of children.entries()) {
          yield* index % 2 === 0 ? DynamicSupervisor.terminateChild(pool, child) : Process.exit(child, "shutdown")
        }
        expect(yield* DynamicSupervisor.whichChildren(pool)).toEqual([])
        return [new WeakRef(children[0].pid), new WeakRef(children[5001].pid)]
      })
      yield* churn()
      const before = yield* heapInUse
      const samples = (yield* Effect.replicateEffect(Effect.suspend(churn), 10)).flat()
      // A leak of one pointer and a small object for each child would be 4 MB.
      expect((yield* heapInUse) - before).toBeLessThan(2 * megabyte)
      expect(samples.filter((ref) => ref.deref() !== undefined)).toEqual([])
      expect(Inspect.info(pool).links).toHaveLength(1)
    })
  )

  it.effect("stays flat while a mailbox that never empties carries 10 million messages", () =>
    inProcess(function* (parent) {
      // Each message sends the next, with three always on their way.
      const Loop = GenServer.make("Loop", {
        init: (_, self) => ({ self, count: 0 }),
        info: (state) => {
          Process.sendUnsafe(state.self, "again")
          if (++state.count % 1_000_000 === 0) Process.sendUnsafe(parent, state.count)
          return GenServer.next(state)
        }
      })
      const loop = yield* Loop.startLink()
      yield* Effect.replicateEffect(Process.send(loop, "again"), 3)
      yield* parent.receive()
      const before = yield* heapInUse
      yield* parent.receive((count) => count === 10_000_000)
      expect((yield* heapInUse) - before).toBeLessThan(2 * megabyte)
      expect(Inspect.summary(loop).mailbox).toBe(3)
    })
  )
})

describe("a handler that throws", () => {
  const fail = () => {
    throw new Error("late")
  }
  it.effect.each([
    ["at once", fail],
    ["after a yield", () => Effect.map(Effect.yieldNow, fail)],
    [
      "after a promise",
      () =>
        Effect.map(
          Effect.promise(async () => {}),
          fail
        )
    ],
    ["inside a promise", () => Effect.promise(() => Promise.resolve().then(fail))],
    ["after deferring its reply", () => GenServer.defer(() => Effect.map(Effect.yieldNow, fail))]
  ])("%s crashes, is reported and is restarted", ([, work]) =>
    inProcess(function* (_, logs) {
      const Worker = server({ calls: { work } })
      const supervisor = yield* supervise(Worker.child(undefined, { name: "worker" }))
      expect((yield* Effect.flip(Worker.named("worker").work())).message).toContain("late")
      expect(yield* onlyChild(supervisor)).toMatchObject({ status: "running", restarts: 1 })
      expect(logs).toEqual([expect.stringContaining("late")])
    })
  )
})

describe("stopping", () => {
  it.effect.each([
    [
      "never leaves terminate",
      server({ trapExits: true, terminate: () => Effect.never }).child(undefined, { shutdown: 300 })
    ],
    [
      "never reads its mail",
      Process.child("deaf", Effect.andThen(Process.trapExits(), Effect.never), { shutdown: 300 })
    ],
    [
      "cannot be interrupted",
      Process.child("rigid", Effect.uninterruptible(Effect.andThen(Process.trapExits(), Effect.sleep(9000))), {
        shutdown: 300
      })
    ]
  ])("kills a child that %s at its deadline", ([, spec]) =>
    inProcess(function* () {
      const supervisor = yield* supervise(spec)
      yield* settled
      const [elapsed, left] = yield* timed(Effect.andThen(Supervisor.stop(supervisor), stats))
      expect([elapsed, left.processes]).toEqual([300, 1])
    })
  )

  it.effect("returns only after a slow terminate and slow finalizers", () =>
    inProcess(function* () {
      const done = []
      const slowly = (what) => Effect.map(Effect.sleep("7 seconds"), () => done.push(what))
      const init = () => Effect.addFinalizer(() => slowly("finalizer"))
      const slow = yield* server({ init, terminate: () => slowly("terminate") }).start()
      const outcome = yield* timed(Effect.map(GenServer.stop(slow), () => [...done]))
      expect(outcome).toEqual([14_000, ["terminate", "finalizer"]])
    })
  )

  it.effect.each([false, true])("by kill skips terminate (trapping: %s)", (trapExits) =>
    inProcess(function* () {
      const reasons = []
      const Mortal = server({ trapExits, terminate: (_, reason) => void reasons.push(reason) })
      yield* Process.exit(yield* Mortal.start(), "kill")
      yield* GenServer.stop(yield* Mortal.start())
      expect(reasons).toEqual(["normal"])
    })
  )

  it.effect("refuses a call at once", () =>
    inProcess(function* () {
      const slow = yield* server({ terminate: () => Effect.sleep("30 seconds") }).start()
      yield* Effect.forkChild(GenServer.stop(slow, "shutdown"), { startImmediately: true })
      yield* settled
      const [elapsed, error] = yield* timed(Effect.flip(slow.get()))
      expect([elapsed, error.reason]).toEqual([0, "shutdown"])
    })
  )

  it.effect.each(endings)("ends a repeating timer when its process %s", ([, end]) =>
    inProcess(function* (self) {
      yield* Process.register(self, "me")
      const init = (_, own) => Effect.all([Timer.sendInterval(own, "tick", 10), Timer.sendInterval("me", "tick", 10)])
      const ticking = yield* server({ init, info: (state) => GenServer.next(state) }).start()
      yield* TestClock.adjust(25)
      yield* end(ticking)
      yield* TestClock.adjust(100)
      expect([Inspect.summary(self).mailbox, (yield* stats).timers]).toEqual([2, 0])
    })
  )
})

describe("starting", () => {
  it.effect("gives the starter an error, and spares it, when init overruns", () =>
    inProcess(function* () {
      const start = server({ init: () => Effect.never }).startLink(undefined, { timeout: 100, name: "slow" })
      const [elapsed, error] = yield* timed(Effect.flip(start))
      expect([elapsed, error.reason]).toEqual([100, "timeout"])
      expect(yield* stats).toMatchObject({ processes: 1, names: 0 })
    })
  )

  it.effect.each([
    ["wait", ["own 1", "own 2", "own 3", "other 1", "other 2"]],
    ["drop", ["own 1", "own 2"]],
    ["fail", ["own 1", "own 2"]]
  ])("does not deadlock when init fills a mailbox that must %s", ([whenFull, expected]) =>
    inProcess(function* () {
      const sendAll = (to, messages) => Effect.forEach(messages, (message) => Effect.ignore(Process.send(to, message)))
      const Bounded = server({
        mailbox: { capacity: 2, whenFull },
        *init(_, self) {
          yield* sendAll(self, ["own 1", "own 2", "own 3"])
          yield* Process.spawn(sendAll(self, ["other 1", "other 2"]))
          yield* settled
          return []
        },
        info: (seen, message) => GenServer.next([...seen, message])
      })
      const bounded = yield* Bounded.start()
      yield* settled
      expect(yield* bounded.get()).toEqual(expected)
    })
  )

  it.effect("reports each init that throws on a restart, until the budget ends it", () =>
    inProcess(function* (self, logs) {
      let attempts = 0
      const init = () => {
        if (++attempts > 1) throw new Error(`attempt ${attempts}`)
      }
      const events = []
      Inspect.subscribe(yield* Otp.Otp, ["Crashed", "GaveUp"], ({ _tag }) => events.push(_tag))
      const supervisor = yield* supervise(server({ init }).child())
      yield* Process.exit((yield* onlyChild(supervisor)).pid, "kill")
      expect(yield* self.receive()).toMatchObject({ from: supervisor, reason: "shutdown" })
      expect(events).toEqual(["Crashed", "Crashed", "Crashed", "GaveUp"])
      expect(logs.map((text) => text.match(/attempt \d/)[0])).toEqual([2, 3, 4, 4].map((nth) => `attempt ${nth}`))
      expect(yield* settled).toMatchObject({ processes: 1, timers: 0 })
    })
  )
})
