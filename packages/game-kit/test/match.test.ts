import { Game, Match, Random } from "@croupier/game-kit"
import { play } from "@croupier/game-kit/testing"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { describe, expect, it } from "vitest"
import { sticks, take } from "./sticks.ts"

const three = { players: ["Ana", "Bo", "Cy"] }

describe("an input", () => {
  it("is refused with a code and a reason", () => {
    const game = sticks()
    const { match } = Match.start(game, { seed: "s", ...three, options: { sticks: "2" } })
    const apply = (input: Match.Input) => Match.apply(game, match, input)
    expect(apply(Match.move(0, "3"))).toMatchObject({ code: "illegal", reason: "Too many" })
    expect(apply(Match.move(0, "0x1"))).toMatchObject({
      code: "illegal",
      reason: "Expected a whole number from 1 to 3"
    })
    for (const input of [Match.move(1, "1"), Match.timeout(1), Match.move(7, "1"), Match.leave(7)]) {
      expect(apply(input)).toMatchObject({ code: "not-your-turn" })
    }
    expect(play(game, ["2"], { options: { sticks: "2" } }).refusal(Match.leave(1))).toBe("The match is over")
  })

  it("is read the same whatever its spacing, and however its accents are composed", () => {
    const { read } = Game.make({ ...sticks().rules, move: Schema.Literal("café noir") } as never).moves
    expect(read("  cafe\u0301 \t noir\r")).toEqual(Result.succeed("café noir"))
  })

  it("draws chance from the seed and its own number alone", () => {
    const game = sticks({
      play: (state, count, turn) => {
        for (let draws = count; draws > 0; draws--) turn.emit(String(turn.random.float()))
        return take(state, count, turn)
      }
    })
    const last = (script: Array<string>, seed: string) => play(game, script, { seed }).events(null).at(-1)
    expect(last(["1", "1"], "a")).toBe(last(["3", "1"], "a"))
    expect(last(["1", "1"], "a")).not.toBe(last(["1"], "a"))
    expect(last(["1", "1"], "a")).not.toBe(last(["1", "1"], "b"))
  })

  it("tells a private event to its seats alone", () => {
    const game = sticks({
      setup: ({ emit }) => {
        emit("all")
        emit("one", 1)
        emit("two", [0, 1])
        return { sticks: 5, next: 0 }
      }
    })
    const { events } = play(game, [], three)
    expect([0, 1, 2, null].map(events)).toEqual([["all", "two"], ["all", "one", "two"], ["all"], ["all"]])
  })
})

describe("prompts", () => {
  const prompts = (game: Game.Any, script: Array<string | Match.Input>) =>
    play(game, script, three).steps.map(({ prompted, match }) => [prompted, match.turns])

  it("go again to a seat that moves twice in a row", () => {
    expect(prompts(sticks({ turn: () => 0 }), ["1"])[1]).toEqual([[0], [1, null, null]])
  })

  it("leave the clock running for a seat that was already due", () => {
    expect(prompts(sticks({ turn: () => [0, 1] }), ["1"])[1]).toEqual([[0], [1, 0, null]])
    expect(prompts(sticks({ leave: (state) => state }), [Match.leave(2)])[1]).toEqual([[], [0, null, null]])
  })

  it("go to every due seat after promptAgain", () => {
    const game = sticks({ leave: (state, turn) => (turn.promptAgain(), state) })
    expect(prompts(game, [Match.leave(2)])[1]).toEqual([[0], [1, null, null]])
  })

  it("never go to a seat that does not exist or has left", () => {
    expect(() => play(sticks({ turn: () => 2 }), [])).toThrow("turn gave 2, but the seats are 0 to 1")
    expect(() => play(sticks({ turn: () => [] }), [])).toThrow("turn gave no seat")
    expect(() => play(sticks({ leave: (state) => state }), [Match.leave(0)])).toThrow("seat 0, which has left")
  })
})

describe("a missed clock or a departure", () => {
  it("forfeits by default", () => {
    expect(play(sticks(), [Match.timeout(0)], three).ending).toEqual({
      status: "finished",
      winners: [1, 2],
      reason: "Ana ran out of time"
    })
    expect(play(sticks(), [Match.leave(1)], three).ending).toMatchObject({ winners: [0, 2], reason: "Bo left" })
  })

  it("reaches leave once for a seat that does both", () => {
    const game = sticks({ leave: (state, { emit }) => (emit("gone"), { ...state, next: 1 }) })
    const match = play(game, [Match.timeout(0), Match.leave(0)], three)
    expect(match.events(null)).toEqual(["gone"])
    expect(match.due).toEqual([1])
  })

  it("abandons the match where the game says so, or when nobody is left", () => {
    expect(play(sticks({ abandonOnLeave: true }), [Match.leave(1)]).ending?.status).toBe("abandoned")
    const patient = sticks({ leave: (state) => state })
    expect(play(patient, [Match.leave(1), Match.leave(0)]).ending?.status).toBe("abandoned")
  })
})

describe("Game.make", () => {
  it("gives options one spelling, with their defaults", () => {
    const read = (given: Record<string, string>) => Result.merge(Game.readOptions(sticks(), given))
    expect(read({})).toEqual({ sticks: "15" })
    expect(read({ sticks: "007" })).toEqual({ sticks: "7" })
    expect(read({ sticks: "" })).toBe("Expected a whole number from 1 to 99 for the option sticks")
    expect(read({ constructor: "1" })).toBe("Sticks has no option constructor; its own are sticks")
  })

  it.each([
    [{ name: "My Game" }, "name must be"],
    [{ players: { min: 3, max: 2 } }, "players must be"],
    [{ clock: "30s" }, "clock must be"],
    [{ move: Number }, "move must be a Schema"],
    [{ play: undefined }, "play must be a function"],
    [{ veiw: () => null }, "veiw is not one of"],
    [{ options: { clock: Game.option(Game.integer(1, 2), 1) } }, "already has an option clock"],
    [{ options: { size: Game.option(Game.integer(1, 2), 3) } }, "default of the option size"]
  ])("names a slip: %o", (slip, message) => {
    expect(() => sticks(slip as never)).toThrow(message)
  })
})

describe("Random", () => {
  it("is SHA-256 over the seed, the label and a counter, so recorded matches replay", async () => {
    const { createHash } = await import("node:crypto")
    const random = Random.make("seed", 3)
    const drawn = Array.from({ length: 9 }, () => random.int(0, 2 ** 32 - 1))
    expect(drawn[1]).toBe(createHash("sha256").update("seed:3:0").digest().readUInt32BE(4))
    expect(drawn[8]).toBe(createHash("sha256").update("seed:3:1").digest().readUInt32BE(0))
  })

  it.each([Random.make("a"), Random.quick(Random.make("a"))])("shuffles evenly", (random) => {
    const counts = new Map<string, number>()
    for (let round = 0; round < 6000; round++) {
      const order = random.shuffle([1, 2, 3]).join("")
      counts.set(order, (counts.get(order) ?? 0) + 1)
    }
    expect(counts.size).toBe(6)
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100)
  })

  it("refuses an empty range", () => {
    expect(() => Random.make("a").int(2, 1)).toThrow(RangeError)
    expect(() => Random.make("a").pick([])).toThrow(RangeError)
  })
})
