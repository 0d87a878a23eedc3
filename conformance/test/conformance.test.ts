import { describe, expect, it } from "@effect/vitest"
import { Effect, Random } from "effect"
import * as Port from "../Port.ts"
import { areas } from "../port/areas.ts"
import * as Trace from "../Trace.ts"
import { judge } from "../verdict.ts"

const otherOrders = Number(process.env.ORDERS ?? 3)

const seededPick = (seed) =>
  Random.Random.useSync((random) => (ready) => Math.floor(random.nextDoubleUnsafe() * ready)).pipe(
    Random.withSeed(seed)
  )

it("has every recorded scenario, and no other", () => {
  const recorded = Trace.recordedAreas().map((area) => [area, [...Trace.load(area).keys()]])
  const ported = Object.entries(areas).map(([area, scenarios]) => [area, scenarios.map(({ title }) => title)])
  expect(Object.fromEntries(ported)).toEqual(Object.fromEntries(recorded))
})

describe.for(Object.entries(areas))("%s", ([area, scenarios]) => {
  const recorded = Trace.load(area)
  for (const scenario of scenarios) {
    it.live(`${scenario.title}`, () =>
      Effect.gen(function* () {
        expect(yield* Port.runSimulated(scenario)).toEqual(recorded.get(scenario.title))
        for (let seed = 1; seed <= otherOrders; seed++) {
          const trace = yield* Port.runSimulated(scenario, yield* seededPick(seed))
          expect(trace, `in the order of seed ${seed}`).toEqual(recorded.get(scenario.title))
        }
      })
    )
  }
})

describe("the comparison", () => {
  const scenario = areas["supervisor-restarts"].find(({ title }) => title.startsWith("rest_for_one"))
  const right = Trace.load("supervisor-restarts").get(scenario.title)
  const suiteOf = (trace, title = scenario.title) => new Map([["area", new Map([[title, trace]])]])
  const verdictOn = (expected, subject = scenario) =>
    Effect.map(Port.runSimulated(subject), (actual) => judge(expected, { "the port": suiteOf(actual) }))

  it.live("passes the recorded trace", () =>
    Effect.gen(function* () {
      const { failed, lines } = yield* verdictOn(suiteOf(right))
      expect([failed, lines.at(-1)]).toEqual([0, "1 passed, 0 failed"])
    })
  )

  it.live.each([
    ["a changed value", right.with(5, right[5].replace("shutdown", "killed")), 6],
    ["two events swapped", right.with(5, right[6]).with(6, right[5]), 6],
    ["a missing event", right.slice(0, -1), right.length],
    ["an extra event", [...right, 'init: "<e>"'], right.length + 1]
  ])("fails a trace with %s", ([, wrong, event]) =>
    Effect.gen(function* () {
      const { failed, lines } = yield* verdictOn(suiteOf(wrong))
      expect([failed, lines.at(-1)]).toEqual([1, "0 passed, 1 failed"])
      expect(lines.join("\n")).toContain(`event ${event} differs`)
    })
  )

  it.live("fails a scenario that only one side has", () =>
    Effect.gen(function* () {
      expect((yield* verdictOn(suiteOf(right, "another title"))).lines.at(-1)).toBe("0 passed, 2 failed")
    })
  )

  it.live("fails a scenario that observes the right events and then hangs", () =>
    Effect.gen(function* () {
      function* body(me) {
        yield* scenario.body(me)
        yield* Effect.never
      }
      const { failed, lines } = yield* verdictOn(suiteOf(right), { ...scenario, body })
      expect(failed).toBe(1)
      expect(lines.join("\n")).toContain("every process is waiting")
    })
  )
})
