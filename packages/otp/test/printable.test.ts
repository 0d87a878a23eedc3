import { printable } from "@croupier/otp/printable"
import { expect, it } from "vitest"

it("shows what would drive a terminal as escapes", () => {
  expect(printable("\x1b]0;title\x07\r\n\x9b2J\u202egnp\u2028\ud800")).toBe(
    String.raw`\x1b]0;title\x07\x0d\x0a\x9b2J\u202egnp\u2028\ud800`
  )
})

it("leaves people's names alone", () => {
  const names = "Zażółć Cachipún 名前 שלום 👩‍👩‍👧"
  expect(printable(names)).toBe(names)
})
