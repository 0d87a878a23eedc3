import { Connection } from "@croupier/tcp"
import { Duplex } from "node:stream"
import { expect, it } from "vitest"

/** A connection whose client never reads. */
const open = (limits = {}) => {
  const stream = new Duplex({ read() {}, write() {} })
  const connection = Connection.fromStream(stream, { peer: "test", port: 0 }, limits)
  const drain = () => {
    const inputs = []
    for (let input = connection.read(); input !== undefined; input = connection.read()) {
      inputs.push(input)
      if (input._tag === "Closed") break
    }
    return inputs
  }
  const feed = (bytes) => (stream.emit("data", Buffer.from(bytes)), drain())
  return { stream, connection, drain, feed }
}

it("gives the same lines however the bytes are split", () => {
  const bytes = Buffer.from("  LOGIN Zoë 🎲 \r\nMOVE 4\nhalf")
  for (let size = 1; size <= bytes.length; size++) {
    const { feed } = open()
    const lines = []
    for (let at = 0; at < bytes.length; at += size) lines.push(...feed(bytes.subarray(at, at + size)))
    expect(lines).toEqual(["LOGIN Zoë 🎲", "MOVE 4"])
  }
})

it("counts blank lines", () => {
  expect(open().feed("\n \r\n\t\na\n\n")).toEqual([{ _tag: "Blank", count: 3 }, "a", { _tag: "Blank", count: 1 }])
})

it("tells bad bytes from a replacement character that was really sent", () => {
  expect(open().feed([0x61, 0xff, 0x0a])).toEqual([{ _tag: "Malformed", text: "a\ufffd" }])
  expect(open().feed("a\ufffd\n")).toEqual(["a\ufffd"])
})

it("takes a line of 1,024 bytes, and ends at one more without waiting for its end", () => {
  const longest = "é".repeat(512)
  expect(open().feed(`${longest}\r\n${longest}\n`)).toEqual([longest, longest])
  expect(open().feed(`ok\n${longest}x`)).toEqual([
    "ok",
    { _tag: "Closed", reason: "a line was longer than 1024 bytes" }
  ])
})

it("pauses a flood, and gives it out in bursts with nothing lost", async () => {
  const { stream, connection, feed, drain } = open()
  const lines = feed("line\n".repeat(500))
  expect(lines).toHaveLength(128)
  expect(stream.isPaused()).toBe(true)
  while (lines.length < 500) {
    await new Promise((resolve) => connection.onReadable(resolve))
    lines.push(...drain())
  }
  expect(lines).toHaveLength(500)
  expect(stream.isPaused()).toBe(false)
})

it("drops a client that does not read", () => {
  const { stream, connection } = open({ maxUnreadBytes: 100 })
  connection.write("x".repeat(100))
  expect(connection.read()).toBeUndefined()
  connection.write("x")
  expect(connection.read()).toEqual({ _tag: "Closed", reason: "the client left more than 100 bytes unread" })
  expect(stream.destroyed).toBe(true)
})
