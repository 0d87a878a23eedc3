import { GenServer, Inspect, Otp, Process, Reason, Sys, Task } from "@croupier/otp"
import { settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Fiber, identity, Logger, References } from "effect"
import { afterEach, vi } from "vitest"
import { inProcess } from "./support.ts"

const puppet = (label, extra = {}) =>
  GenServer.make(label, {
    init: () => ({ count: 1, password: "hunter2" }),
    calls: {
      *run(state, work) {
        return GenServer.reply(yield* work, state)
      },
      plain: (state, work) => GenServer.reply(work(), state)
    },
    casts: {
      tell: (state, work) => Effect.as(work, GenServer.next(state)),
      end: (_, reason) => GenServer.exit(reason)
    },
    ...extra
  }).start()

describe("a crash report", () => {
  const reportsOf = (body) =>
    Effect.suspend(() => {
      const reports = []
      const logger = Logger.make(({ logLevel, message, cause, fiber }) => {
        reports.push({ logLevel, text: message.join(" "), cause, ...fiber.getRef(References.CurrentLogAnnotations) })
      })
      return Process.run(body).pipe(
        Effect.provide(Otp.layer),
        Effect.provide(Logger.layer([logger])),
        Effect.as(reports)
      )
    })

  it.effect("gives the process, the last message, the state and the cause, once", () =>
    Effect.gen(function* () {
      const error = new Error("broken")
      const reports = yield* reportsOf(function* () {
        const server = yield* puppet("Bank", { calls: { pay: () => Effect.fail(error) } })
        yield* Effect.andThen(Effect.flip(server.pay("ana", 5)), settle)
      })
      expect(reports).toMatchObject([{ logLevel: "Error", process: "Bank", lastMessage: 'call pay("ana", 5)' }])
      expect(reports[0].state).toContain("hunter2")
      expect(Cause.squash(reports[0].cause)).toBe(error)
    })
  )

  it.effect.each([
    [({ count }) => ({ count }), "count"],
    [() => JSON.parse("{"), "redact failed"]
  ])("shows only what redact allows", ([redact, shown]) =>
    Effect.gen(function* () {
      const [report] = yield* reportsOf(function* () {
        yield* Effect.flip((yield* puppet("Bank", { redact })).run(Effect.die("broken")))
      })
      expect(report.state).toContain(shown)
      expect(report.state).not.toContain("hunter2")
    })
  )

  it.effect("holds neither the state nor the message of a sensitive server", () =>
    Effect.gen(function* () {
      const [report] = yield* reportsOf(function* () {
        yield* Effect.flip((yield* puppet("Bank", { sensitive: true })).run(Effect.die("broken")))
      })
      expect([report.process, report.state, report.lastMessage]).toEqual(["Bank", undefined, undefined])
    })
  )

  it.effect("stays short for a huge or circular state", () =>
    Effect.gen(function* () {
      const state = { text: "x".repeat(1e6), rows: Array.from({ length: 1e5 }, (_, n) => ({ n })) }
      const [report] = yield* reportsOf(function* () {
        const server = yield* puppet("Big", { init: () => Object.assign(state, { state }) })
        yield* Effect.flip(server.run(Effect.die("broken")))
      })
      expect(report.state.length).toBeLessThan(2100)
    })
  )

  it.effect("is written for a plain process and an odd reason, but not for a quiet one", () =>
    Effect.gen(function* () {
      const reports = yield* reportsOf(function* () {
        yield* Process.spawn(Effect.die("broken"), { label: "plain" })
        for (const reason of ["normal", "shutdown", Reason.shutdown(1), "odd"])
          yield* (yield* puppet("Ends")).end(reason)
        yield* settle
      })
      expect(reports.map(({ text }) => text.replace(/ <\d+>/, ""))).toEqual(["plain crashed:", "Ends crashed: odd"])
    })
  )
})

describe("the slow-handler warning", () => {
  afterEach(() => vi.restoreAllMocks())

  /** Holding the loop is simulated by moving the timer that measures it. */
  const warningsOf = (body) =>
    inProcess(
      function* (_, logs) {
        let now = performance.now()
        vi.spyOn(performance, "now").mockImplementation(() => now)
        const hold = () => void (now += 60_000)
        yield* body(Effect.sync(hold), hold)
        yield* settle
        return logs.map((line) => /message="(.*?) <\d+> held the event loop for 60000 ms/.exec(line)?.[1] ?? line)
      },
      { slowHandler: "30 seconds" }
    )

  const steps = {
    nothing: Effect.void,
    "a sleep": Effect.sleep(1),
    "a promise": Effect.promise(async () => {}),
    "a yield": Effect.yieldNow
  }

  it.live.each(Object.entries(steps))("names a handler, a body and a fork that block after %s", ([, step]) =>
    Effect.gen(function* () {
      const warnings = yield* warningsOf(
        Effect.fnUntraced(function* (hold) {
          const slow = Effect.andThen(step, hold)
          yield* (yield* puppet("Slow")).run(slow)
          yield* Process.awaitExit(yield* Process.spawn(slow, { label: "Plain" }))
          const forking = Effect.flatMap(Effect.forkChild(Effect.andThen(slow, Effect.sleep(1))), Fiber.join)
          yield* Process.awaitExit(yield* Process.spawn(forking, { label: "Forks" }))
        })
      )
      expect(warnings).toEqual(["run of Slow", "the body of Plain", "a forked fiber of Forks"])
    })
  )

  it.live("blames no process for time that it spends waiting", () =>
    Effect.gen(function* () {
      const warnings = yield* warningsOf(
        Effect.fnUntraced(function* (_, hold) {
          const foreign = Effect.promise(() => Promise.resolve().then(hold))
          const besideAYield = Effect.andThen(
            Effect.sync(() => setImmediate(hold)),
            Effect.yieldNow
          )
          yield* (yield* puppet("Patient")).run(Effect.all([Effect.sleep(1), foreign, besideAYield]))
        })
      )
      expect(warnings).toEqual([])
    })
  )
})

describe("a span", () => {
  const parentName = Effect.map(Effect.option(Effect.currentParentSpan), (span) => span.value?.name)

  it.effect("carries into a call and a cast, and no further than its own message", () =>
    inProcess(function* (self) {
      const server = yield* Effect.withSpan(puppet("Traced"), "starter")
      expect(yield* Effect.withSpan(server.run(parentName), "caller")).toBe("caller")
      yield* Effect.withSpan(server.tell(Effect.flatMap(parentName, (name) => Process.send(self, name))), "caster")
      expect(yield* self.receive()).toBe("caster")
      expect(yield* server.run(parentName)).toBeUndefined()
    })
  )

  it.effect("carries along a chain of calls", () =>
    inProcess(function* () {
      const [outer, inner] = yield* Effect.all([puppet("Outer"), puppet("Inner")])
      expect(yield* Effect.withSpan(outer.run(inner.run(parentName)), "request")).toBe("request")
    })
  )
})

describe("a cycle of calls", () => {
  it.effect("through three servers is named in order, and all of them carry on", () =>
    inProcess(function* () {
      const [a, b, c] = yield* Effect.forEach(["A", "B", "C"], (label) => puppet(label))
      const error = yield* a.run(b.run(c.run(Effect.flip(a.run(Effect.void)))))
      expect(error.message.replaceAll(/ <\d+>/g, "")).toContain("C -> A -> B -> C")
      expect(yield* a.run(b.run(c.run(Effect.succeed("well"))))).toBe("well")
    })
  )

  const forks = {
    "Effect.timeout": (call) => Effect.timeout(call, "1 minute"),
    "Effect.all": (call) => Effect.all([call, Effect.void], { concurrency: 2 }).pipe(Effect.map(([first]) => first)),
    "a joined fiber under a timeout": (call) => Effect.timeout(Effect.flatMap(Effect.forkChild(call), Fiber.join), 9000)
  }
  for (const [title, under] of Object.entries(forks)) {
    it.effect(`is followed through ${title}, and the refused call is never handled`, () =>
      inProcess(function* () {
        const [a, b] = [yield* puppet("A"), yield* puppet("B")]
        let handled = false
        const back = a.run(Effect.sync(() => (handled = true)))
        for (const [first, last] of [
          [under, identity],
          [identity, under],
          [under, under]
        ]) {
          const error = yield* a.run(first(b.run(Effect.flip(last(back)))))
          expect([error.reason, error.cycle.map((pid) => pid.label)]).toEqual(["cycle", ["B", "A", "B"]])
        }
        expect(yield* a.run(Effect.sync(() => handled))).toBe(false)
      })
    )
  }

  it.effect("is found when a wait for a task closes it", () =>
    inProcess(function* () {
      const a = yield* puppet("A")
      const late = Task.async(Effect.flip(a.run(Effect.void))).pipe(Effect.tap(settle), Effect.flatMap(Task.await))
      expect((yield* a.run(late)).cycle.map((pid) => pid.label)).toEqual(["Task", "A", "Task"])
    })
  )

  it.effect("is not seen in a call whose reply was put off", () =>
    inProcess(function* (self) {
      const hold = (state) => GenServer.defer((from) => Effect.as(Process.send(self, from), GenServer.next(state)))
      const a = yield* puppet("A")
      const b = yield* puppet("B", { calls: { hold } })
      yield* a.tell(b.hold())
      const from = yield* self.receive()
      yield* b.tell(Effect.flatMap(a.run(Effect.succeed("answered")), (answer) => Process.send(self, answer)))
      yield* Effect.andThen(settle, GenServer.replyTo(from, undefined))
      expect(yield* self.receive()).toBe("answered")
    })
  )
})

describe("Sys", () => {
  it.effect("traces to the log while that is on, with the state redacted", () =>
    inProcess(function* (_, logs) {
      const calls = { add: (state, n) => GenServer.reply(n + 1, state) }
      const server = yield* puppet("Traced", { calls, redact: () => 0 })
      yield* Effect.all([Sys.trace(server, true), server.add(1), Sys.trace(server, false), server.add(2)])
      const lines = logs.map((line) => /Traced <\d+> ([^<"]*)/.exec(line)[1].trim())
      expect(lines).toEqual(["got call add(1)", "replied 2 to", "has the state 0"])
    })
  )

  it.effect("gives a status with what is switched on, until noDebug", () =>
    inProcess(function* () {
      const server = yield* puppet("Watched", { redact: () => "hidden" })
      const traced = []
      Inspect.trace(server, (event) => traced.push(event))
      yield* Effect.all([Sys.statistics(server, true), Sys.log(server, 2), server.plain(() => 7), Sys.suspend(server)])
      expect(yield* Sys.getStatus(server)).toMatchObject({
        behaviour: "Watched",
        status: "suspended",
        state: "hidden",
        statistics: { messagesIn: 1, messagesOut: 1 },
        log: [
          { _tag: "Replied", value: 7 },
          { _tag: "Handled", state: "hidden" }
        ]
      })
      yield* Sys.noDebug(server)
      expect(yield* Sys.getStatus(server)).toMatchObject({ tracing: false, statistics: undefined, log: [] })
      expect(traced.at(-1).message.name).toBe("getStatus")
    })
  )
})
