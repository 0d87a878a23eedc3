import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { Pacer } from "../src/play/Pacer.ts"

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** Each event is held for a second. */
const start = () => {
  const seen = { view: undefined, behind: false, told: [] }
  const pace = { hold: (events) => (events.length > 0 ? 1000 : 0), clears: (event) => event === "deal" }
  const pacer = new Pacer(pace, ({ snapshot, told }, behind) => {
    Object.assign(seen, { view: snapshot.view, behind, told: [...seen.told, ...told.map(({ event }) => event)] })
  })
  const arrive = (view, events, prompt) => {
    for (const event of events) pacer.tell({ event })
    pacer.change({ view, prompt })
  }
  arrive(0, [])
  return { pacer, seen, arrive }
}

it("shows moves that come together one at a time, and tells each once", () => {
  const { seen, arrive } = start()
  for (const move of [1, 2, 3]) arrive(move, [`move ${move}`])
  expect(seen).toEqual({ view: 1, behind: true, told: ["move 1"] })
  vi.advanceTimersByTime(2000)
  expect(seen).toEqual({ view: 3, behind: false, told: ["move 1", "move 2", "move 3"] })
})

it("shows the end of a round on the table that it was played on", () => {
  const { seen, arrive } = start()
  arrive(1, ["last move", "deal"])
  expect(seen).toEqual({ view: 0, behind: true, told: ["last move"] })
  vi.advanceTimersByTime(1000)
  expect(seen).toEqual({ view: 1, behind: false, told: ["last move", "deal"] })
})

it("spends at most a tenth of the player's clock on catching up", () => {
  const { seen, arrive } = start()
  for (const move of [1, 2, 3, 4]) arrive(move, ["move"])
  arrive(5, ["move"], { ms: 2000, deadline: Date.now() + 2000 })
  vi.advanceTimersByTime(200)
  expect(seen).toMatchObject({ view: 5, behind: false })
})

it("keeps up with a game that is faster than it can show", () => {
  const { seen, arrive } = start()
  for (let move = 1; move <= 3000; move++) {
    arrive(move, ["move"])
    vi.advanceTimersByTime(100)
  }
  expect(seen.view).toBeGreaterThanOrEqual(3000 - 151)
})

it("skips to the present without losing a line", () => {
  const { pacer, seen, arrive } = start()
  for (const move of [1, 2, 3]) arrive(move, [move])
  pacer.skip()
  expect(seen).toEqual({ view: 3, behind: false, told: [1, 2, 3] })
})
