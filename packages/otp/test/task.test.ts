import { Agent, GenServer, Inspect, Otp, Process, Task } from "@croupier/otp"
import { explore, noLeaks, settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Context, Effect, Fiber, Option, Result, Stream } from "effect"
import { TestClock } from "effect/testing"
import { inProcess, stats } from "./support.ts"

const upTo = (count) => Array.from({ length: count }, (_, n) => n)

describe("a task", () => {
  it.effect("has its owner's services, and a scope that closes with it", () =>
    inProcess(function* () {
      const Rate = Context.Service<number>("Rate")
      const closed = []
      const task = yield* Task.async(function* () {
        yield* Effect.addFinalizer(() => Effect.sync(() => closed.push("closed")))
        return yield* Rate
      }).pipe(Effect.provideService(Rate, 7))
      expect(yield* Task.await(task)).toBe(7)
      yield* settle
      expect(closed).toEqual(["closed"])
    })
  )

  it.effect("can be awaited again after an interrupted wait", () =>
    inProcess(function* () {
      const task = yield* Task.async((self) => self.receive())
      const waiting = yield* Effect.forkChild(Task.await(task), { startImmediately: true })
      yield* Fiber.interrupt(waiting)
      expect((yield* stats).timers).toBe(0)
      yield* Process.send(task, "late")
      expect(yield* Task.await(task)).toBe("late")
    })
  )

  it.effect("that calls the server which awaits it fails at once with the cycle", () =>
    inProcess(function* () {
      const Owner = GenServer.make("Owner", {
        init: () => 0,
        calls: {
          ping: (state) => GenServer.reply("pong", state),
          *work(state) {
            const task = yield* Task.async(Effect.flip(Owner.named("owner").ping()))
            return GenServer.reply(yield* Task.await(task), state)
          }
        }
      })
      const owner = yield* Owner.start(undefined, { name: "owner" })
      expect(yield* owner.work()).toMatchObject({ reason: "cycle" })
    })
  )

  it.effect("that is ignored runs on, and its crash spares the owner", () =>
    inProcess(function* (self) {
      const task = yield* Task.async((own) => Effect.andThen(own.receive(), Effect.die("broken")), { notify: true })
      yield* Task.ignore(task)
      expect(yield* Process.isAlive(task)).toBe(true)
      yield* Process.send(task, "go")
      yield* Process.awaitExit(task)
      expect(yield* self.receiveWithin(0)).toEqual(Option.none())
    })
  )

  it.effect("has run its finalizers when shutdown returns", () =>
    inProcess(function* () {
      const closed = []
      const slowly = Effect.andThen(
        Effect.yieldNow,
        Effect.sync(() => closed.push("closed"))
      )
      const task = yield* Task.async(Effect.ensuring(Effect.never, slowly))
      yield* settle
      expect(yield* Task.shutdown(task)).toEqual(Option.none())
      expect(closed).toEqual(["closed"])
    })
  )
})

describe("many tasks", () => {
  it.effect("awaitMany takes none, or the same one twice", () =>
    inProcess(function* () {
      const task = yield* Task.async(Effect.succeed(1))
      expect(yield* Task.awaitMany([])).toEqual([])
      expect(yield* Task.awaitMany([task, task])).toEqual([1, 1])
    })
  )

  it.effect("awaitMany fails with a typed error without waiting for the rest", () =>
    inProcess(function* () {
      const tasks = [yield* Task.async(Effect.never), yield* Task.async(Effect.fail("no"))]
      expect(yield* Effect.flip(Task.awaitMany(tasks))).toBe("no")
    })
  )

  it.effect("awaiting removes their notices, and no other mail", () =>
    inProcess(function* (self) {
      const supervisor = yield* Task.Supervisor.startLink()
      yield* Process.send(self, null)
      const tasks = yield* Effect.forEach(upTo(500), (n) => Task.Supervisor.asyncNolink(supervisor, Effect.succeed(n)))
      yield* Process.send(self, "last")
      expect(yield* Task.awaitMany(tasks.toReversed())).toEqual(upTo(500).toReversed())
      yield* settle
      expect(Inspect.mailbox(self, 10).map(({ body }) => body)).toEqual([null, "last"])
    })
  )

  it.effect("a supervisor's limit refuses one too many", () =>
    inProcess(function* () {
      const supervisor = yield* Task.Supervisor.startLink({ maxChildren: 1 })
      yield* Task.Supervisor.startChild(supervisor, Effect.never)
      const refused = yield* Effect.flip(Task.Supervisor.async(supervisor, Effect.void))
      expect(refused).toMatchObject({ _tag: "StartError", reason: "maxChildren" })
    })
  )

  it.effect("no crash is missed, in any order", () =>
    explore(
      function* () {
        const supervisor = yield* Task.Supervisor.startLink()
        const bodies = [Effect.succeed(1), Process.stop("boom"), Effect.succeed(3)]
        const tasks = yield* Effect.forEach(bodies, (body) => Task.Supervisor.asyncNolink(supervisor, body))
        const outcomes = (yield* Task.yieldMany(tasks)).map((outcome) => Result.merge(Option.getOrThrow(outcome)))
        expect(outcomes).toMatchObject([1, { reason: "boom" }, 3])
      },
      { runs: 40 }
    )
  )
})

describe("a stream of tasks", () => {
  const values = (stream) => Stream.runCollect(Stream.map(stream, Result.merge))

  it.effect("runs outside any process, where a crash is one outcome", () =>
    Effect.gen(function* () {
      const work = (n) => (n === 1 ? Process.stop("boom") : Effect.succeed(n))
      expect(yield* values(Task.asyncStream(upTo(3), work))).toMatchObject([0, { reason: "boom" }, 2])
    }).pipe(Effect.provide(Otp.layer))
  )

  it.effect.each([1, 2, 5])("reads an endless input no further than a concurrency of %i needs", (concurrency) =>
    inProcess(function* () {
      let read = 0
      const endless = (function* () {
        for (;;) yield read++
      })()
      const stream = Task.asyncStream(endless, Effect.succeed, { concurrency })
      expect(yield* noLeaks(values(Stream.take(stream, 10)))).toEqual(upTo(10))
      expect(read).toBeLessThanOrEqual(12 + concurrency)
    })
  )

  it.effect("gives results as they come if it is not ordered", () =>
    inProcess(function* () {
      const work = (seconds) => Effect.as(Effect.sleep(seconds * 1000), seconds)
      const results = yield* Effect.forkChild(values(Task.asyncStream([3, 1, 2], work, { ordered: false })))
      for (const _ of upTo(3)) yield* Effect.andThen(settle, TestClock.adjust("1 second"))
      expect(yield* Fiber.join(results)).toEqual([1, 2, 3])
    })
  )

  it.effect("leaves no mail with a consumer that traps exits", () =>
    inProcess(function* (self) {
      yield* Process.trapExits()
      yield* values(Task.asyncStream(upTo(20), Effect.succeed))
      yield* settle
      expect(Inspect.mailbox(self, 1)).toEqual([])
    })
  )

  it.effect("kills a linked consumer when a task crashes, and spares one with no link", () =>
    inProcess(function* () {
      const supervisor = yield* Task.Supervisor.startLink()
      const crash = () => Process.stop("boom")
      const consumer = yield* Process.spawn(values(Task.Supervisor.asyncStream(supervisor, [1], crash)))
      expect(yield* Process.awaitExit(consumer)).toBe("boom")
      expect(yield* values(Task.Supervisor.asyncStreamNolink(supervisor, [1], crash))).toMatchObject([
        { reason: "boom" }
      ])
    })
  )

  it("refuses a concurrency of 0", () => {
    expect(() => Task.asyncStream([], Effect.succeed, { concurrency: 0 })).toThrow("at least 1")
  })
})

describe("an agent", () => {
  it.effect("loses no update, though each one waits", () =>
    inProcess(function* () {
      const agent = yield* Agent.startLink(() => 0)
      const increment = agent.update((count) => Effect.as(Effect.yieldNow, count + 1))
      yield* Effect.all(
        upTo(20).map(() => increment),
        { concurrency: "unbounded" }
      )
      expect(yield* agent.get()).toBe(20)
    })
  )

  it.effect("says what getAndUpdate must return", () =>
    inProcess(function* () {
      const agent = yield* Agent.start(() => 0)
      expect((yield* Effect.flip(agent.getAndUpdate(() => 1))).message).toContain("must return a pair")
    })
  )
})
