import { Agent, DynamicSupervisor, GenServer, Process, Supervisor, Sys } from "@croupier/otp"
import { settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Clock, Deferred, Effect, Fiber, Schedule } from "effect"
import { TestClock } from "effect/testing"
import { inProcess, stats } from "./support.ts"

const Cell = Agent.make("Cell", () => 0)
const pass = (time) => Effect.all([settle, TestClock.adjust(time), settle])
const kill = (name) => Effect.flatMap(Process.whereis(name), (pid) => Process.exit(pid, "kill"))
const isUp = (name) => Effect.map(Process.whereis(name), Boolean)

const supervisors = {
  Supervisor: (child, options) => Supervisor.startLink({ strategy: "oneForOne", children: [child], ...options }),
  DynamicSupervisor: (child, options) =>
    Effect.tap(DynamicSupervisor.startLink(options), (pid) => DynamicSupervisor.startChild(pid, child))
}

describe.each(Object.entries(supervisors))("back-off under a %s", (_, supervise) => {
  const cell = (backoff) => Cell.child(undefined, { name: "cell", backoff })

  /** Kills the child, and gives how long it stays down. */
  const downtime = Effect.gen(function* () {
    const since = yield* Clock.currentTimeMillis
    yield* Effect.andThen(kill("cell"), settle)
    while (!(yield* isUp("cell"))) yield* pass(100)
    return (yield* Clock.currentTimeMillis) - since
  })

  it.effect("follows the schedule, and begins it anew after a quiet window", () =>
    inProcess(function* () {
      yield* supervise(cell(Schedule.exponential(100)), { maxRestarts: 10 })
      expect(yield* Effect.all([downtime, downtime, downtime])).toEqual([100, 200, 400])
      yield* pass("6 seconds")
      expect(yield* downtime).toBe(100)
    })
  )

  it.effect("gives up when the schedule ends", () =>
    inProcess(function* (self, logs) {
      yield* Process.trapExits()
      yield* supervise(cell(Schedule.recurs(1)))
      yield* downtime
      yield* kill("cell")
      expect(yield* self.receive()).toMatchObject({ _tag: "Exit", reason: "shutdown" })
      expect(logs.join()).toContain("gave up on cell")
    })
  )

  it.effect("answers while it waits, and stops without waiting", () =>
    inProcess(function* () {
      const supervisor = yield* supervise(cell(Schedule.spaced("1 hour")))
      yield* kill("cell")
      expect(yield* Supervisor.whichChildren(supervisor)).toMatchObject([{ status: "restarting", pid: undefined }])
      yield* Supervisor.stop(supervisor)
      expect((yield* stats).timers).toBe(0)
    })
  )
})

it.effect("the children after one that backs off wait for it, under restForOne", () =>
  inProcess(function* () {
    const names = ["before", "slow", "after"]
    const children = names.map((name) => Cell.child(undefined, { name, backoff: Schedule.spaced(100) }))
    yield* Supervisor.startLink({ strategy: "restForOne", children })
    yield* Effect.andThen(kill("slow"), pass(99))
    expect(yield* Effect.forEach(names, isUp)).toEqual([true, false, false])
    yield* pass(1)
    expect(yield* Effect.forEach(names, isUp)).toEqual([true, true, true])
  })
)

describe("load and save", () => {
  const stored = (store, hooks = {}) =>
    GenServer.make("Stored", {
      init: (_key) => 0,
      load: (initial, key) => store.get(key) ?? initial,
      save: (count, key) => void store.set(key, count),
      calls: {
        read: (count) => GenServer.reply(count, count),
        add: (count, n) => GenServer.reply(count + n, count + n),
        addLater: (count, n) =>
          GenServer.defer((from) => Effect.as(GenServer.replyTo(from, n), GenServer.next(count + n)))
      },
      casts: { set: (_, count) => GenServer.next(count), crash: () => Effect.die("broken") },
      ...hooks
    })

  it.effect("carry each server's own state over a crash and a kill", () =>
    inProcess(function* () {
      const Stored = stored(new Map())
      const children = ["a", "b"].map((name) => Stored.child(name, { name }))
      yield* Supervisor.startLink({ strategy: "oneForOne", children })
      const [a, b] = [Stored.named("a"), Stored.named("b")]
      yield* Effect.all([a.add(1), a.addLater(2), b.set(10), b.crash(), settle, kill("a"), settle])
      expect(yield* Effect.all([a.read(), b.read()])).toEqual([3, 10])
    })
  )

  it.effect("save only a state that has changed, and before the reply", () =>
    inProcess(function* () {
      const saves = []
      const written = yield* Deferred.make()
      const save = (count) => (saves.push(count), Deferred.await(written))
      const server = yield* stored(new Map(), { save }).start("a")
      yield* server.read()
      const adding = yield* Effect.forkChild(server.add(1))
      yield* settle
      expect([saves, adding.pollUnsafe()]).toEqual([[1], undefined])
      yield* Deferred.succeed(written, undefined)
      expect(yield* Fiber.join(adding)).toBe(1)
    })
  )

  it.effect("save a state that Sys has put in, or a restart would undo it", () =>
    inProcess(function* () {
      const store = new Map()
      const server = yield* stored(store, { codeChange: (count) => count * 2 }).start("a")
      yield* Sys.replaceState(server, () => 21)
      expect(store.get("a")).toBe(21)
      yield* Effect.andThen(Sys.suspend(server), Sys.changeCode(server))
      expect(store.get("a")).toBe(42)
    })
  )

  it.effect("never acknowledge what could not be saved, nor start from what could not be loaded", () =>
    inProcess(function* () {
      const broken = () => Effect.fail("disk full")
      const server = yield* stored(new Map(), { save: broken }).start("a")
      expect((yield* Effect.flip(server.add(1))).message).toContain("disk full")
      expect((yield* Effect.flip(stored(new Map(), { load: broken }).start("a"))).message).toContain("disk full")
    })
  )
})
