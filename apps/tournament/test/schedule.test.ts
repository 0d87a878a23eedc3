import { Random } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { dispatch } from "../src/dispatch.ts"
import { estimate } from "../src/ratings.ts"
import { lineups } from "../src/schedule.ts"

const range = (count: number) => [...Array(count).keys()]
const spread = (counts: Array<number>) => Math.max(...counts) - Math.min(...counts)
const plan = (count: number, seats: number, games: number) =>
  lineups({ entrants: range(count), spares: range(count), seats }, games, Random.make("seed"))

test.each([
  [2, 2],
  [3, 2],
  [3, 5],
  [5, 5],
  [6, 4],
  [7, 5],
  [30, 5],
  [30, 2]
])("%i entrants each have each of %i seats equally often", (count, seats) => {
  const games = plan(count, seats, count * seats * 2)
  for (const seat of range(seats)) {
    expect(spread(range(count).map((one) => games.filter((game) => game[seat] === one).length))).toBe(0)
  }
  for (const game of games) expect(new Set(game).size).toBe(Math.min(count, seats))
})

test("for any number of games, no entrant has two more than another", () => {
  for (const [count, seats] of [
    [6, 4],
    [7, 5],
    [30, 5],
    [9, 2]
  ]) {
    for (const games of range(40)) {
      const seated = plan(count!, seats!, games).flat()
      expect(spread(range(count!).map((one) => seated.filter((other) => other === one).length))).toBeLessThan(2)
    }
  }
})

test("in a class of thirty, each pair meets about as often as any other", () => {
  const games = plan(30, 5, 1000)
  const meetings = range(30).flatMap((one) =>
    range(one).map((other) => games.filter((game) => game.includes(one) && game.includes(other)).length)
  )
  expect(Math.min(...meetings)).toBeGreaterThanOrEqual(16)
  expect(Math.max(...meetings)).toBeLessThanOrEqual(30)
})

test("tables play side by side, and nobody sits at more of them than it can", async () => {
  const entrants = range(8).map(() => ({ capacity: 1 }))
  const games = plan(8, 2, 200).map((game) => game.map((one) => entrants[one]!))
  const seated = new Set()
  const played: Array<number> = []
  let busiest = 0
  const play = Effect.fnUntraced(function* (lineup: ReadonlyArray<object>, index: number) {
    expect(lineup.filter((entrant) => seated.has(entrant))).toEqual([])
    for (const entrant of lineup) seated.add(entrant)
    busiest = Math.max(busiest, seated.size / 2)
    for (const _ of range(1 + (index % 4))) yield* Effect.yieldNow
    for (const entrant of lineup) seated.delete(entrant)
    played.push(index)
  })
  await Effect.runPromise(dispatch(games, 3, play))
  expect(busiest).toBe(3)
  expect(played.toSorted((a, b) => a - b)).toEqual(range(200))
})

test("the intervals of equal entrants overlap, and a better one's stands clear", () => {
  const random = Random.make("games")
  const ratingOf = estimate(
    plan(10, 5, 600).map((game) => {
      const winner = game.includes(0) && random.float() < 0.5 ? 0 : random.pick(game)
      return game.map((entrant) => ({ entrant, rank: entrant === winner ? 1 : 2 }))
    })
  )
  const [best, ...rest] = range(10).map(ratingOf)
  expect(Math.max(...rest.map(({ low }) => low))).toBeLessThan(Math.min(...rest.map(({ high }) => high)))
  expect(best!.low).toBeGreaterThan(Math.max(...rest.map(({ high }) => high)))
})
