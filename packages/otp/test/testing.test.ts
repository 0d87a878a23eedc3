import { Agent, Application, Otp, Process, Supervisor, Task } from "@croupier/otp"
import { explore, noLeaks, Probe, settle } from "@croupier/otp/testing"
import { describe, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { inProcess } from "./support.ts"

const Cell = Agent.make("Cell", () => 0)
const messageOf = (effect) => Effect.map(Effect.flip(effect), (error) => error.message)

describe("a probe", () => {
  it.effect("takes messages in order or by choice, and tells of an end", () =>
    Effect.gen(function* () {
      const probe = yield* Probe.make()
      const sender = yield* Process.spawn(Effect.forEach([{ n: 1 }, "two", 3], (it) => Process.send(probe, it)))
      const ended = yield* probe.watch(sender)
      expect(yield* ended).toBe("normal")
      expect(yield* probe.receive((it) => it === 3)).toBe(3)
      yield* probe.expect({ n: 1 })
      expect(yield* probe.drain).toEqual(["two"])
      yield* probe.expectNothing
    }).pipe(Effect.provide(Otp.layer))
  )

  it.effect("says what it got instead, and gives up though the test's clock stands still", () =>
    inProcess(function* () {
      const probe = yield* Probe.make({ label: "ana", patience: 1 })
      for (const message of [1, 2]) yield* Process.send(probe, message)
      expect(yield* messageOf(probe.expect(5))).toBe("ana expected 5, but got 1")
      expect(yield* messageOf(probe.receive(() => false))).toBe("ana got no matching message in 1ms; it holds [2]")
      expect(yield* messageOf(probe.expectNothing)).toBe("ana expected nothing, but got [2]")
    })
  )
})

describe("the check for leaks", () => {
  it.effect("names a child that outlived a parent which returned", () =>
    inProcess(function* () {
      const careless = Process.run(Process.spawnLink(Effect.never, { label: "orphan" }))
      expect(yield* messageOf(noLeaks(careless))).toMatch(/^still running: orphan <\d+>$/)
    })
  )

  it.effect("passes probes, processes that end, and restarts of what was there before", () =>
    inProcess(function* () {
      const inner = Supervisor.make({ name: "inner", strategy: "oneForOne", children: [Cell.child()] })
      yield* Supervisor.startLink({ strategy: "oneForOne", children: [inner] })
      const restart = Effect.andThen(Supervisor.stop("inner"), settle)
      const test = Effect.all([Probe.make(), Process.spawn(Effect.yieldNow), restart, restart])
      expect(yield* noLeaks(Effect.as(test, "result"))).toBe("result")
    })
  )
})

describe("the explorer", () => {
  /** Two deposits, of which the second starts late enough that the usual order hides their race. */
  const deposits = (deposit) =>
    function* () {
      const [account, audit] = yield* Effect.all([Cell.startLink(), Cell.startLink()])
      const early = yield* Task.async(deposit(account))
      const late = yield* Task.async(Effect.andThen(audit.get(), deposit(account)))
      yield* Task.awaitMany([early, late])
      expect(yield* account.get()).toBe(20)
    }
  const racy = deposits((account) => Effect.flatMap(account.get(), (balance) => account.update(() => balance + 10)))
  const atomic = deposits((account) => account.update((balance) => balance + 10))

  it.effect("finds a race that an ordinary run misses, with a seed that repeats it", () =>
    Effect.gen(function* () {
      yield* inProcess(racy)
      const { seed, message } = yield* Effect.flip(explore(racy))
      expect(message).toContain(`pass { seed: ${seed} }`)
      expect(message).toContain("expected 10 to be 20")
      for (let again = 0; again < 5; again++) expect((yield* Effect.flip(explore(racy, { seed }))).seed).toBe(seed)
    })
  )

  it.effect("passes the code once the race is mended", () => explore(atomic))

  it.effect("tries every order of two senders' messages, and none that reverses one sender's", () =>
    inProcess(function* () {
      const orders = new Set()
      const test = function* () {
        const probe = yield* Probe.make()
        for (const words of ["ab", "xy"])
          yield* Process.spawn(Effect.forEach([...words], (it) => Process.send(probe, it)))
        orders.add((yield* probe.drain).join(""))
      }
      yield* explore(Effect.provide(Effect.gen(test), Application.layer(Cell.child())))
      expect([...orders].toSorted()).toEqual(["abxy", "axby", "axyb", "xaby", "xayb", "xyab"])
    })
  )

  it.effect("reports an order that hangs", () =>
    Effect.gen(function* () {
      expect(yield* messageOf(explore(Effect.never, { patience: 5 }))).toMatch(/seed 1.*had not ended after 5ms/)
    })
  )
})
