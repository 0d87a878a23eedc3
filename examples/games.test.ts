import { Match } from "effect-croupier/game-kit"
import { assertSound, play, simulate } from "effect-croupier/game-kit/testing"
import { readFileSync } from "node:fs"
import { describe, expect, it } from "vitest"
import connectFour from "./connect-four/game.ts"
import liarsDice from "./liars-dice/game.ts"
import wordHunt, { mark } from "./word-hunt/game.ts"

it.each([connectFour, liarsDice, wordHunt])("$name keeps to the contract", (game) => {
  assertSound(game, { games: 50 })
})

it.each([
  { game: connectFour, games: 2, wins: 2 },
  { game: liarsDice, games: 20, wins: 18 },
  { game: wordHunt, games: 20, wins: 18 }
])("the strong $game.name bot beats the random one", ({ game, games, wins }) => {
  const won = Array.from({ length: games }, (_, index) => {
    const bots = index % 2 === 0 ? ["strong", "random"] : ["random", "strong"]
    return simulate(game, { seed: `duel ${index}`, bots }).ending?.winners.includes(index % 2)
  })
  expect(won.filter(Boolean).length).toBeGreaterThanOrEqual(wins)
})

describe("Connect Four", () => {
  it.each(["1212121", "1122443", "12233434474", "76655454414"])("is won by the columns %s", (columns) => {
    expect(play(connectFour, columns.split("")).ending?.winners).toEqual([0])
  })

  it("refuses a full column", () => {
    expect(play(connectFour, "111111".split("")).refusal("1")).toBe("Column 1 is full")
  })
})

describe("Liar's Dice", () => {
  it("costs a die to whoever was wrong", () => {
    expect(play(liarsDice, ["10 6", "liar"]).view(null).sizes).toEqual([4, 5])
    const face = play(liarsDice, []).view(0).dice[0]
    expect(play(liarsDice, [`1 ${face}`, "LIAR"]).view(null).sizes).toEqual([5, 4])
  })

  it("shows a spectator the same whatever was rolled", () => {
    const [one, other] = ["a", "b"].map((seed) => play(liarsDice, ["2 3"], { seed }))
    expect(one!.view(0)).not.toEqual(other!.view(0))
    expect([one!.view(null), one!.events(null)]).toEqual([other!.view(null), other!.events(null)])
  })

  it("goes on without a player who misses the clock", () => {
    const match = play(liarsDice, [Match.timeout(0)], { players: ["a", "b", "c"] })
    expect([match.due, match.view(null).sizes]).toEqual([[1], [0, 5, 5]])
  })

  it("is the game that the tutorial builds, line for line", () => {
    const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8")
    const blocks = Array.from(read("../docs/tutorial.md").matchAll(/^```ts\n([^]*?)^```/gm), (block) => block[1])
    const code = (text: string) =>
      text
        .replace(/^\/\/.*/, "")
        .split("\n")
        .filter(Boolean)
    expect(code(blocks.join(""))).toEqual(code(read("liars-dice/game.ts")))
  })
})

describe("Word Hunt", () => {
  const { secret } = play(wordHunt, []).state

  it("marks a repeated letter no more often than the word has it", () => {
    expect(mark("eerie", "steam")).toBe("?----")
    expect(mark("allee", "apple")).toBe("+?--+")
  })

  it("lets everyone finish the round in which the word is found", () => {
    expect(play(wordHunt, [secret]).ending).toBeNull()
    expect(play(wordHunt, [secret, secret.toUpperCase()]).ending?.winners).toEqual([0, 1])
    expect(play(wordHunt, ["crème", secret]).ending?.winners).toEqual([1])
  })

  it("keeps the word and a guess from the others", () => {
    const match = play(wordHunt, [secret])
    expect(JSON.stringify([1, null].map((seat) => [match.view(seat), match.events(seat)]))).not.toContain(secret)
  })
})
