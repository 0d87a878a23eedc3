import { Agent, Application, GenServer, Otp, Process, ProcessExited, Supervisor } from "@croupier/otp"
import { settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Cause, Data, Effect, Logger, Supervisor as FiberSupervisor } from "effect"
import { inProcess } from "./support.ts"

const Tally = GenServer.make("Tally", {
  init: () => 0,
  calls: { add: (sum, n) => GenServer.reply(sum + n, sum + n) }
})

describe("a client", () => {
  it.effect("from `client` needs no service and no object, and follows restarts", () =>
    inProcess(function* () {
      const children = [Tally.child(undefined, { name: "tally" })]
      const app = yield* Application.start(Supervisor.make({ strategy: "oneForOne", children }))
      const { add } = yield* Tally.client("tally")
      const outside = (effect) => Effect.promise(() => Effect.runPromise(effect))
      expect(yield* outside(Effect.forEach([1, 2], add))).toEqual([1, 3])
      yield* Effect.andThen(GenServer.stop("tally"), settle)
      expect(yield* outside(add(5))).toBe(5)
      yield* app.stop
      expect((yield* outside(Effect.flip(add(1)))).message).toBe("add on tally failed: no such process")
    })
  )

  it.effect("of an Agent can be had in the same way", () =>
    inProcess(function* () {
      const Cell = Agent.make("Cell", () => 1)
      yield* Cell.start(undefined, { name: "cell" })
      const { get } = yield* Cell.client("cell")
      expect(yield* get()).toBe(1)
    })
  )

  it("of another kind says why a method that was taken from it cannot work", () => {
    const { add } = Tally.named("tally")
    expect(() => add(1)).toThrow("add was taken from its client")
    expect(() => ({ add }).add(1)).toThrow("use Tally.client")
  })
})

describe("Process.run, outside any process,", () => {
  const defectOf = (body) =>
    Effect.exit(Process.run(body, { label: "job" })).pipe(
      Effect.map((exit) => Cause.squash(exit.cause)),
      Effect.provide([Otp.layer, Logger.layer([])])
    )

  it.effect("dies of the error that crashed a linked process", () =>
    Effect.gen(function* () {
      const error = new Error("no route")
      expect(yield* defectOf(Effect.andThen(Process.spawnLink(Effect.fail(error)), Effect.never))).toBe(error)
    })
  )

  it.effect.each([
    ["boom", Process.stop("boom")],
    ["killed", (self) => Process.exit(self, "kill")]
  ])("names the process that exited with %s", ([reason, body]) =>
    Effect.gen(function* () {
      const defect = yield* defectOf(body)
      expect(defect).toBeInstanceOf(ProcessExited)
      expect(defect.message).toBe(`job <1> exited (${reason})`)
    })
  )
})

describe("a crash report", () => {
  const reportOf = (error, label) =>
    Effect.gen(function* () {
      const reports = []
      const logger = Logger.make((entry) => reports.push({ ...Logger.formatStructured.log(entry), raw: entry.cause }))
      yield* Effect.flatMap(Process.spawn(Effect.fail(error), { label }), Process.awaitExit).pipe(
        Effect.provide(Otp.layer),
        Effect.provide(Logger.layer([logger]))
      )
      return reports[0]
    })

  const hostile = "x\x1b[2J\u202e\n[12:00:00.000] INFO forged"

  it.effect.each([hostile, new Error(hostile), new Error("outer", { cause: new Error(hostile) })])(
    "cannot drive a terminal or forge an entry (%#)",
    (error) =>
      Effect.gen(function* () {
        const { message, cause, annotations } = yield* reportOf(error, hostile)
        const text = [message, cause, ...Object.values(annotations)].join("\n")
        expect(cause).toContain(String.raw`x\x1b[2J\u202e`)
        for (const unsafe of ["\x1b", "\u202e", "\n["]) expect(text).not.toContain(unsafe)
      })
  )

  const circular = new Error("round\nand round")
  circular.cause = circular
  const unreadable = Object.defineProperty(new Error(), "field", {
    enumerable: true,
    get: () => {
      throw new Error("no")
    }
  })

  it.effect.each([null, Symbol("odd"), Object.create(null), circular, unreadable])(
    "is made of anything (%#)",
    (error) => Effect.map(reportOf(error, "job"), ({ message }) => expect(message).toContain("job <1> crashed:"))
  )

  it.effect("gives the logger the error itself, and the fields of one that has no message", () =>
    Effect.gen(function* () {
      const error = new (Data.TaggedError("DbError"))({ table: "orders" })
      const { raw, annotations } = yield* reportOf(error, "job")
      expect(Cause.squash(raw)).toBe(error)
      expect(annotations.reason).toBe('DbError {"table":"orders"}')
    })
  )
})

it.effect("a process ends as usual under a fiber supervisor of the user's, which sees its fiber too", () =>
  inProcess(function* () {
    let ended = 0
    const own = { onStart() {}, onBlock() {}, onUnblock() {}, onEnd: () => void ended++ }
    const spawning = Process.spawn(Effect.andThen(Effect.yieldNow, Process.stop("done")))
    const pid = yield* Effect.provideService(spawning, FiberSupervisor.Supervisor, own)
    expect([yield* Process.awaitExit(pid), ended]).toEqual(["done", 1])
  })
)
