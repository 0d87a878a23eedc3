/** What the port does where it differs from Elixir on purpose. The headings are those of docs/otp/differences.md. */
import { Application, GenServer, Process, Reason, Registry, Supervisor, Sys, Task } from "@croupier/otp"
import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Fiber, Result, Stream } from "effect"
import { TestClock } from "effect/testing"
import { inProcess, settled } from "./support.ts"

const Runner = GenServer.make("Runner", {
  init: (first = () => 0) => first(),
  calls: { run: (state, effect) => Effect.map(effect, (value) => GenServer.reply(value, state)) }
})

const watch = (process) => Effect.forkChild(Process.awaitExit(process), { startImmediately: true })

describe("the runtime", () => {
  it.effect("shares a message with its receiver, without a copy", () =>
    inProcess(function* (self) {
      const message = { cards: [1, 2] }
      yield* Process.spawn(Process.send(self, message))
      expect(yield* self.receive()).toBe(message)
    })
  )

  it.effect("lets nothing else run during a handler, and names one that is slow", () =>
    inProcess(
      function* (self, logs) {
        const order = []
        const spin = () => {
          Process.sendUnsafe(self, "started")
          for (const start = performance.now(); performance.now() - start < 5;);
          order.push("handler ends")
          return GenServer.next(0)
        }
        yield* (yield* GenServer.make("Hog", { init: () => 0, casts: { spin } }).start()).spin()
        order.push(yield* self.receive())
        expect(order).toEqual(["handler ends", "started"])
        expect(logs).toContainEqual(expect.stringMatching(/spin of Hog .* held the event loop/))
      },
      { slowHandler: 1 }
    )
  )

  it.effect("keeps a server's callbacks through changeCode", () =>
    inProcess(function* () {
      const calls = { version: (state) => GenServer.reply(["old", state], state) }
      const server = yield* GenServer.make("Fixed", { init: () => 1, calls, codeChange: (n) => n + 1 }).start()
      calls.version = (state) => GenServer.reply(["new", state], state)
      yield* Effect.all([Sys.suspend(server), Sys.changeCode(server), Sys.resume(server)])
      expect(yield* server.version()).toEqual(["old", 2])
    })
  )
})

describe("ending", () => {
  it.effect("a killed process is dead at once, and then runs its finalizers, whose sends are dropped", () =>
    inProcess(function* (self) {
      const finalized = []
      const finalizer = Effect.map(Process.send(self, "last words"), () => finalized.push("released"))
      const victim = yield* Process.spawn(Effect.ensuring(Effect.never, finalizer))
      yield* settled
      Process.exitUnsafe(victim, "kill")
      expect([Process.isAliveUnsafe(victim), finalized]).toEqual([false, []])
      yield* settled
      yield* Process.send(self, "nothing before this")
      expect([finalized, yield* self.receive()]).toEqual([["released"], "nothing before this"])
    })
  )

  it.effect("a supervisor waits for the finalizers of a child that does not trap exits", () =>
    inProcess(function* () {
      const done = []
      const finalizer = Effect.map(Effect.sleep(100), () => done.push("finalizer"))
      const children = [Process.child("child", Effect.ensuring(Effect.never, finalizer))]
      const supervisor = yield* Supervisor.startLink({ strategy: "oneForOne", children })
      const stop = yield* Effect.forkChild(Effect.map(Supervisor.stop(supervisor), () => done.push("stop")))
      yield* settled
      yield* TestClock.adjust(100)
      yield* Fiber.join(stop)
      expect(done).toEqual(["finalizer", "stop"])
    })
  )

  it.effect("a process that is interrupted ends with shutdown", () =>
    inProcess(function* (self) {
      yield* Process.spawnMonitor(Effect.interrupt)
      expect((yield* self.receive()).reason).toBe("shutdown")
    })
  )

  it.effect("lookup never shows a dead owner", () =>
    inProcess(function* () {
      const registry = Registry.make("registry")
      yield* Sys.suspend(yield* registry.start)
      const owner = yield* Runner.start(undefined, { name: registry.via("key") })
      yield* Process.exit(owner, "kill")
      expect(yield* registry.lookup("key")).toEqual([])
    })
  )
})

describe("calls", () => {
  it.effect("a failed call is a typed error, which ends the caller only if it is not handled", () =>
    inProcess(function* () {
      const call = Runner.named("nobody").run(Effect.void)
      expect(yield* Effect.catchTag(call, "CallError", ({ reason }) => Effect.succeed(reason))).toBe("noproc")
      const reason = yield* Fiber.join(yield* watch(yield* Process.spawn(call)))
      expect(Reason.squash(reason)).toMatchObject({ _tag: "CallError", reason: "noproc" })
    })
  )

  it.effect("a cycle of calls fails at once, and is named", () =>
    inProcess(function* () {
      const [a, b, c] = yield* Effect.forEach(["a", "b", "c"], (name) => Runner.start(undefined, { name }))
      const error = yield* a.run(b.run(c.run(Effect.flip(a.run(Effect.void)))))
      expect([error.reason, error.cycle.map((pid) => pid.label)]).toEqual(["cycle", ["c", "a", "b", "c"]])
    })
  )

  it.effect("a call from a fiber that nobody waits for is part of no cycle", () =>
    inProcess(function* () {
      const [a, b] = [yield* Runner.start(), yield* Runner.start()]
      const fiber = yield* a.run(
        b.run(Effect.forkDetach(a.run(Effect.succeed("answered")), { startImmediately: true }))
      )
      expect(yield* Fiber.join(fiber)).toBe("answered")
    })
  )

  it.effect("a child that calls its supervisor from init fails to start", () =>
    inProcess(function* () {
      yield* Process.trapExits()
      const children = [Runner.child(() => Supervisor.whichChildren("top"))]
      const error = yield* Effect.flip(Supervisor.startLink({ strategy: "oneForOne", name: "top", children }))
      expect(Reason.squash(error.origin.reason)).toMatchObject({ _tag: "CallError", reason: "cycle" })
    })
  )
})

describe("tasks", () => {
  it.effect("a typed failure is a result, and spares the owner", () =>
    inProcess(function* () {
      const task = yield* Task.async(Effect.fail("declined"))
      expect(yield* Effect.result(Task.await(task))).toEqual(Result.fail("declined"))
    })
  )

  it.effect("a result waits in the task, not in the owner's mailbox", () =>
    inProcess(function* (self) {
      const task = yield* Task.async(Effect.succeed(42))
      yield* Process.awaitExit(task)
      yield* Process.send(self, "first in the mailbox")
      expect([yield* self.receive(), yield* Task.await(task)]).toEqual(["first in the mailbox", 42])
    })
  )

  it.effect("an ordered stream starts nothing more while its oldest item is slow", () =>
    inProcess(function* () {
      const started = []
      const work = (item) => (started.push(item), item === 1 ? Effect.never : Effect.void)
      yield* Effect.forkChild(Stream.runDrain(Task.asyncStream([1, 2, 3], work, { concurrency: 2 })))
      yield* Effect.andThen(settled, settled)
      expect(started).toEqual([1, 2])
    })
  )

  it.effect("a stream runs 16 tasks at once", () =>
    inProcess(function* () {
      let started = 0
      const work = () =>
        Effect.andThen(
          Effect.sync(() => started++),
          Effect.never
        )
      yield* Effect.forkChild(Stream.runDrain(Task.asyncStream(Array.from({ length: 99 }), work)))
      yield* Effect.replicateEffect(settled, 20)
      expect(started).toBe(16)
    })
  )
})

describe("applications", () => {
  it.effect("are permanent by default", () =>
    inProcess(function* () {
      const program = Effect.gen(function* () {
        yield* Process.exit((yield* Application.start(Runner.child())).root, "kill")
        yield* Effect.never
      })
      const exit = yield* Fiber.await(yield* Effect.forkChild(Effect.scoped(program)))
      expect(Cause.squash(exit.cause)).toMatchObject({ _tag: "ApplicationFailed", reason: "killed" })
    })
  )
})
