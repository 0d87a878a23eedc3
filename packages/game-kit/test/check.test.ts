import { Game, Match } from "@croupier/game-kit"
import { assertSound, check, describeReport, play } from "@croupier/game-kit/testing"
import { describe, expect, it } from "vitest"
import { type State, sticks, take } from "./sticks.ts"

type Changes = Parameters<typeof sticks>[0]

const failure = (changes: Changes) => check(sticks(changes), { games: 300, maxMoves: 100 }).failure

const atSix = (fault: (state: State) => unknown): Changes => ({
  play: (state, count, turn) => (state.sticks === 6 ? (fault(state) as State) : take(state, count, turn))
})

const boom = (): never => {
  throw new Error("boom")
}

describe("check", () => {
  it("passes a sound game", () => {
    expect(describeReport(check(sticks(), { games: 100 }))).toMatch(/^sticks: no fault in 100 games \(\d+ moves\)\.$/)
  })

  let calls = 0
  it.each<[string, Changes, string]>([
    ["throws", atSix(boom), "play, or outcome or turn after it, threw Error: boom"],
    ["throws", atSix(() => undefined), "returned no state"],
    ["throws", { timeout: boom }, "timeout"],
    ["throws", { leave: (state) => state }, "which has left"],
    ["throws", { view: (state, seat) => (seat === null ? boom() : state) }, "view, for a spectator"],
    ["throws", { legal: () => [4] }, "spelling its moves"],
    ["throws", { outcome: (state) => (state.sticks === 0 ? (1 as never) : undefined) }, "outcome must give"],
    ["mutates", atSix((state) => Object.assign(state, { sticks: 5 })), "state.sticks was changed in place by play"],
    ["mutates", { view: (state) => Object.assign(state, { seen: true }) }, "state.seen was changed in place by view"],
    ["not-deterministic", atSix((state) => ({ ...state, sticks: 1, id: calls++ })), "play gave another state.id"],
    ["not-deterministic", { setup: () => ({ sticks: 9, next: 0, id: Math.random() }) }, "setup gave another state.id"],
    ["not-deterministic", { legal: () => (calls++ % 2 === 0 ? [1] : [1, 1]) }, "legal gave another list"],
    ["not-deterministic", { view: () => ({ id: calls++ }) }, "view gave another view.id"],
    ["bad-bot", { view: () => null, imagine: () => ({ sticks: 1, next: 0 }) }, "began from imagine"],
    ["not-serialisable", atSix((state) => ({ ...state, seen: [new Set()] })), "state.seen[0] is an instance of Set"],
    ["not-serialisable", atSix((state) => ({ ...state, sticks: NaN })), "state.sticks is NaN"],
    ["not-serialisable", { view: () => ({ big: 1n }) }, "view.big is a bigint"],
    ["refuses-legal-move", { legal: () => [1, 2, 3] }, "Too many"],
    ["no-legal-move", { legal: (state) => (state.sticks > 3 ? [1, 2] : []) }, "lists no move"],
    ["never-ends", { play: (state) => state }, "after 100 moves"],
    ["bad-bot", { bots: { strong: () => 3 }, setup: () => ({ sticks: 2, next: 0 }) }, `played "3", which was refused`]
  ])("finds a game that %s (%#)", (kind, changes, message) => {
    const found = failure(changes)
    expect(found?.kind).toBe(kind)
    expect(found?.message).toContain(message)
  })

  it("gives a shortest sequence, which shows the fault again", () => {
    const { config, inputs } = failure(atSix(boom))!
    expect(inputs.slice(0, -1)).toMatchObject([{ text: "3" }, { text: "3" }, { text: "3" }])
    expect(() => play(sticks(atSix(boom)), inputs, config)).toThrow("boom")
  })

  it("cuts the moves that do not matter out of a long match", () => {
    const game = sticks({
      setup: () => ({ sticks: 0, next: 0 }),
      legal: () => [1, 2, 3],
      // Six 3s in a row take about a thousand random moves to come up.
      play: (state, count) => (state.sticks === 6 ? boom() : { sticks: count === 3 ? state.sticks + 1 : 0, next: 0 }),
      outcome: () => undefined,
      view: () => null
    })
    expect(check(game).failure?.inputs).toHaveLength(7)
  })

  it("holds a game to its author's invariant", () => {
    const invariant = ({ match }: Match.Step<State>) => expect(match.state.sticks).not.toBe(13)
    expect(() => assertSound(sticks(), { invariant })).toThrow(/invariant[^]*1\. seat 0 plays "2"/)
  })

  it("warns when the strong bot is only the random one", () => {
    const warnings = (changes: Changes) => check(sticks({ view: (state) => state, ...changes }), { games: 1 }).warnings
    expect(warnings({})).toEqual([expect.stringContaining("plays at random")])
    expect(warnings({ imagine: ({ view }) => view as State })).toEqual([])
    expect(warnings({ bots: { timid: () => 1 } })).toEqual([])
  })

  it("warns when it could try no real move, or when simultaneous moves are not hidden", () => {
    const { legal: _, ...unlisted } = sticks().rules
    expect(check(Game.make(unlisted), { games: 5 }).warnings).toEqual([
      expect.stringContaining("neither legal nor a bot")
    ])
    expect(check(sticks({ turn: () => [0, 1] }), { games: 1 }).warnings).toEqual([expect.stringContaining("no view")])
  })
})
