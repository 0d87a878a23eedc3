import { Effect } from "effect"
import { expect, it } from "vitest"
import { loopback } from "../src/audit/loopback.ts"

it.each([
  ["127.0.0.1", "127.0.0.1"],
  ["127.8.9.10", "127.8.9.10"],
  [" LocalHost ", "127.0.0.1"],
  ["::1", "::1"],
  ["[::1]", "::1"]
])("accepts %s", (host, address) => {
  expect(Effect.runSync(loopback(host))).toBe(address)
})

it.each([
  "192.0.2.1",
  "0.0.0.0",
  "::",
  "2001:db8::1",
  "::ffff:192.0.2.1",
  "127.0.0.1.example",
  "localhost.example",
  "127.1",
  ""
])("refuses %j", (host) => {
  expect(Effect.runSync(Effect.flip(loopback(host))).message).toContain("is not a loopback address")
})
