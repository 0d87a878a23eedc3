import { Agent, Application, GenServer, Health, Otp, Process, Reason, Supervisor, Sys } from "@croupier/otp"
import { noLeaks, settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Exit, Fiber, Layer, Logger, Schedule } from "effect"
import { TestClock } from "effect/testing"
import { inProcess } from "./support.ts"

const Cell = Agent.make("Cell", () => 0)
const cell = (name, options) => Cell.child(undefined, { name, ...options })
const tree = (children, options) => Supervisor.make({ label: "Tree", strategy: "oneForOne", children, ...options })
const kill = (name) => Effect.flatMap(Process.whereis(name), (pid) => Effect.andThen(Process.exit(pid, "kill"), settle))
const startingWith = (init) => GenServer.make("Db", { init }).child()

describe("an application", () => {
  it.effect("that cannot start names the child at fault, and leaves nothing running", () =>
    inProcess(function* () {
      const broken = startingWith(() => GenServer.exit(Reason.shutdown("no password")))
      const start = Application.start(tree([cell("first"), tree([broken], { label: "Inner" })]))
      const error = yield* noLeaks(Effect.flip(Effect.scoped(start)))
      expect(error.message).toBe("Tree did not start: Inner did not start: Db did not start: shutdown: no password")
      expect(error.origin.process).toBe("Db")
    })
  )

  it.effect("that is interrupted while it starts leaves nothing running", () =>
    inProcess(function* () {
      const start = Effect.scoped(Application.start(tree([cell("first"), startingWith(() => Effect.never)])))
      const abandoned = Effect.flatMap(Effect.tap(Effect.forkChild(start), settle), Fiber.interrupt)
      yield* noLeaks(abandoned)
      expect(yield* Process.whereis("first")).toBeUndefined()
    })
  )

  it.effect("whose budget is spent fails the program, after its stop hook", () =>
    Effect.gen(function* () {
      const done = []
      const app = Application.layer(tree([cell("cell")], { maxRestarts: 0 }), {
        stop: Effect.sync(() => done.push("stop"))
      })
      const program = Effect.andThen(kill("cell"), Effect.never).pipe(
        Effect.provide(app),
        Effect.provide(Logger.layer([]))
      )
      const exit = yield* Fiber.await(yield* Effect.forkChild(program))
      expect(Cause.squash(exit.cause).message).toBe("application Tree exited: shutdown")
      expect(done).toEqual(["stop"])
    })
  )

  it.effect("stops its tree in order though prepStop fails", () =>
    inProcess(function* (_, logs) {
      const reasons = []
      const Db = GenServer.make("Db", {
        init: () => 0,
        trapExits: true,
        terminate: (_, reason) => reasons.push(reason)
      })
      const exit = yield* Effect.exit(
        Effect.scoped(Application.start(tree([Db.child()]), { prepStop: Effect.die("broken") }))
      )
      expect([exit, reasons]).toEqual([expect.toSatisfy(Exit.isSuccess), ["shutdown"]])
      expect(logs.join()).toContain("broken")
    })
  )

  it.effect("may be stopped twice, and started again under the same names", () =>
    inProcess(function* () {
      const app = yield* Application.start(tree([cell("cell")]))
      yield* Effect.all([app.stop, app.stop], { concurrency: 2 })
      yield* Application.start(tree([cell("cell")]), { type: "temporary" })
      expect(yield* Cell.named("cell").get()).toBe(0)
    })
  )
})

describe("health", () => {
  const withHealth = (body) =>
    Effect.gen(body).pipe(
      Effect.provide(Layer.provideMerge(Health.layer({ backlog: 3 }), Otp.layer)),
      Effect.provide(Logger.layer([]))
    )
  const verdict = Effect.map(Health.check, ({ status, problems }) => [status, ...problems.map(({ kind }) => kind)])
  const run = (children, options) => Application.start(tree(children, options), { type: "temporary" })

  it.effect("is down before the tree starts and after it dies, and healthy through a restart", () =>
    withHealth(function* () {
      expect(yield* verdict).toEqual(["down", "down"])
      yield* run([cell("cell")], { maxRestarts: 1 })
      yield* kill("cell")
      expect(yield* Health.check).toMatchObject({ status: "healthy", problems: [], restarts: 1 })
      yield* kill("cell")
      expect(yield* verdict).toEqual(["down", "down", "gaveUp"])
    })
  )

  it.effect("is degraded while a nested child waits for its restart", () =>
    withHealth(function* () {
      yield* run([tree([cell("cell", { backoff: Schedule.spaced(100) })], { label: "Inner" })])
      yield* kill("cell")
      expect((yield* Health.check).problems[0].message).toMatch(/^cell of Inner <\d+> is restarting$/)
      yield* Effect.andThen(TestClock.adjust(100), settle)
      expect(yield* verdict).toEqual(["healthy"])
    })
  )

  it.effect("remembers for a minute that a supervisor gave up", () =>
    withHealth(function* () {
      yield* run([tree([cell("cell")], { label: "Inner", maxRestarts: 0 })])
      yield* kill("cell")
      expect(yield* verdict).toEqual(["degraded", "gaveUp"])
      yield* TestClock.adjust("1 minute")
      expect(yield* verdict).toEqual(["healthy"])
    })
  )

  it.effect("sees a backlog, but no problem in a child that is done, declined or was stopped on purpose", () =>
    withHealth(function* () {
      const declines = startingWith(() => GenServer.ignore)
      const { root } = yield* run([cell("busy"), cell("off"), cell("done", { restart: "transient" }), declines])
      yield* Effect.all([Agent.stop("done"), Supervisor.terminateChild(root, "off"), Sys.suspend("busy")])
      for (let n = 0; n < 3; n++) yield* Cell.named("busy").cast(() => n)
      expect(yield* verdict).toEqual(["degraded", "backlog"])
    })
  )
})
