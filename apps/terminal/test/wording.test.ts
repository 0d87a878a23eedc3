import { expect, it } from "vitest"
import { countdown, highlight, reflow, summariseMoves } from "../src/play/wording.ts"
import { styleFor } from "../src/Style.ts"

it("folds moves only where every combination is legal", () => {
  expect(summariseMoves(["GUARD 2 KING", "GUARD 2 BARON", "GUARD 3 KING", "GUARD 3 BARON", "COUNTESS"])).toEqual([
    "GUARD 2|3 KING|BARON",
    "COUNTESS"
  ])
  expect(summariseMoves(["1 6", "2 5", "2 6", "3 5", "3 6", "LIAR"])).toEqual(["1 6", "2|3 5|6", "LIAR"])
  expect(summariseMoves(["bid 2 6", "bid 3 1"])).toEqual(["bid 2 6, bid 3 1"])
})

it("abridges a long list of moves", () => {
  expect(summariseMoves(Array.from({ length: 361 }, (_, cell) => `${cell}`))).toEqual([expect.stringMatching(/ 29 …/)])
})

it("reflows prose, and wraps a table's last column under itself", () => {
  expect(reflow("One two three\nfour five.", 11)).toBe("One two\nthree four\nfive.")
  expect(reflow("  1  a wide row of a table", 16)).toBe("  1  a wide row\n     of a table")
})

it("counts down to zero and no further", () => {
  expect([3_600_000, 60_000, 9001, -5].map(countdown)).toEqual(["1:00:00", "1:00", "0:10", "0:00"])
})

it("colours only a terminal that wants it, and never in a server's own colours", () => {
  expect(highlight("KING \x1b[5m", styleFor({ hasColors: () => true }))).toBe("\x1b[36mKING\x1b[39m \\x1b[5m")
  expect(highlight("KING", styleFor({ hasColors: () => false }))).toBe("KING")
})
