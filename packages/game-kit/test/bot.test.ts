import { Bot, Game, Match, Random } from "@croupier/game-kit"
import { simulate } from "@croupier/game-kit/testing"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { sticks } from "./sticks.ts"

const opening = (game: Game.Any, options: Record<string, string>) =>
  Bot.sightOf(game, Match.start(game, { seed: "s", players: ["a", "b"], options }).match, 0, [], Random.make("bot"))

describe("the general search bot", () => {
  it.each([5, 6, 7, 9, 10, 11, 13, 14])("finds the only winning move with %i sticks", (count) => {
    expect(Bot.decide(sticks(), "strong", opening(sticks(), { sticks: String(count) }))).toBe(String(count % 4))
  })

  it("weighs chance, and does not take one lucky draw for a proof", () => {
    // Move n wins n times in four.
    const wager = sticks({ play: (_, bet, { random }) => ({ sticks: 0, next: random.int(1, 4) <= bet ? 0 : 1 }) })
    expect(Bot.decide(wager, "strong", opening(wager, {}))).toBe("3")
  })

  it("searches what it imagines of a hidden state, and takes no one guess for the truth", () => {
    // The move that equals the hidden number wins. That is 1 here, but the seat knows only the odds.
    const guessing = sticks({
      setup: () => ({ sticks: 1, next: 0 }),
      legal: () => [1, 2, 3],
      play: (state, guess) => ({ sticks: 0, next: guess === state.sticks ? 0 : 1 }),
      view: () => null,
      imagine: ({ random }) => ({ sticks: random.pick([1, 2, 2, 3]), next: 0 })
    })
    const choice = (seed) => Bot.decide(guessing, "strong", { ...opening(guessing, {}), random: Random.make(seed) })
    expect(["a", "b", "c", "d"].map(choice)).toEqual(["2", "2", "2", "2"])
  })

  it("plays for more than two seats", () => {
    const { ending } = simulate(sticks(), { bots: ["random", "strong", "random"], options: { sticks: "5" } })
    expect(ending?.status).toBe("finished")
  })

  it("does bounded work, even in a game that never ends", () => {
    let plays = 0
    const endless = sticks({ play: (state) => (plays++, state) })
    Bot.decide(endless, "strong", opening(endless, {}))
    expect(plays).toBeLessThan(31_000)
  })

  it("lets the event loop turn between the moves of slow rules, and hurries when its patience is up", async () => {
    let plays = 0
    const slow = sticks({
      play: (state) => {
        for (const until = performance.now() + 1; performance.now() < until;);
        plays++
        return state
      }
    })
    let turns = 0
    const count = () => void (turns++, (handle = setImmediate(count)))
    let handle = setImmediate(count)
    await Effect.runPromise(Bot.choose(slow, "strong", opening(slow, {}), 30))
    clearImmediate(handle)
    expect(plays).toBeLessThanOrEqual(31)
    expect(turns).toBeGreaterThanOrEqual(plays - 1)
  })
})

describe("levels", () => {
  const { legal: _, ...unlisted } = sticks().rules

  it("are random and strong for every game that lists its moves, and the game's own besides", () => {
    expect(Bot.levels(sticks())).toEqual(["random", "strong"])
    expect(Bot.levels(sticks({ view: () => null }))).toEqual(["random", "strong"])
    expect(Bot.levels(Game.make(unlisted))).toEqual([])
    expect(Bot.levels(Game.make({ ...unlisted, bots: { timid: () => 1 } }))).toEqual(["timid", "strong"])
  })

  it("that a game lacks are refused", () => {
    expect(() => Bot.decide(sticks(), "constructor", opening(sticks(), {}))).toThrow("Sticks has no constructor bot")
  })
})
