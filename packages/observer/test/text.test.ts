import { expect, it } from "vitest"
import { clip, paint, table } from "../src/terminal/text.ts"

it("lines up and cuts off text by the columns that it takes on screen", () => {
  const columns = [
    { title: "NAME", cell: (name: string) => [name] },
    { title: "N", cell: () => ["1"] }
  ]
  const lines = Array.from(table(columns, ["李雷", "Zoe\u0308", "\x07"]), (line) => paint(line, false))
  expect(lines).toEqual(["NAME  N", "李雷  1", "Zoe\u0308   1", "\\x07  1"])
  expect(paint(clip(["ab", ["李雷", "red"], "c"], 5), false)).toBe("ab李")
})
