import { expect, it } from "vitest"
import { Line } from "../src/internal/line.ts"

it("keeps its order when the first, the last and one between leave", () => {
  const line = new Line()
  const places = [..."abcde"].map((letter) => line.join(letter))
  for (const index of [0, 2, 4]) line.leave(places[index])
  line.join("f")
  const left = []
  for (; line.first !== undefined; line.leave(line.first)) left.push(line.first.value)
  expect(left).toEqual(["b", "d", "f"])
})
