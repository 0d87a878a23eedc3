import { Disk } from "@croupier/journal"
import { expect, it, onTestFinished, vi } from "vitest"
import { settle } from "../../../test/support.ts"
import { local, startNode } from "./node.ts"

const reasonsOfClosing = (node) => {
  const reasons = []
  node.journal.tap(({ kind, text }) => kind === "close" && reasons.push(text))
  return reasons
}

it("hangs up after the error for the 101st bad line in a row", async () => {
  const node = await startNode(local)
  const reasons = reasonsOfClosing(node)
  const client = node.connect("love-letter")
  client.send(...Array(100).fill("nonsense"), "LOGIN ala", ...Array(150).fill("nonsense"))
  expect(await client.toEnd()).toEqual(["CONNECT", ...Array(100).fill("ERROR"), "OK", ...Array(101).fill("ERROR")])
  expect(reasons).toEqual(["sent 101 bad lines in a row"])
})

it("hangs up on a long line, on too many moves typed ahead and on a missing login, and records why", async () => {
  const node = await startNode(local)
  const reasons = reasonsOfClosing(node)
  const [long, eager, mute] = ["native", "rpsls", "love-letter"].map(node.connect)
  const polite = await node.login("polite")
  long.send("x".repeat(1025))
  await long.toEnd()
  eager.send(...Array(128).fill("1"))
  await node.advance(29_999)
  expect([eager.closed, mute.closed]).toEqual([false, false])
  eager.send("1")
  await eager.toEnd()
  await node.advance(1)
  await mute.toEnd()
  expect(polite.closed).toBe(false)
  expect(reasons).toEqual([
    "a line was longer than 1024 bytes",
    "typed more than 128 moves ahead",
    "did not log in within 30 s"
  ])
})

it("serves a match while another client's flood is still being read", async () => {
  const node = await startNode(local)
  const [x, o] = await node.ticTacToe()
  const flooder = await node.login("flood")
  flooder.socket.write("DETAILS\n\n".repeat(100_000))
  await flooder.next()
  expect([await x.ask("MOVE 4"), await o.ask("MOVE 0")]).toEqual(["OK", "OK"])
  expect(flooder.heard.length).toBeLessThan(100_000)
})

it("answers a steady stream of lines with no wait for a timer or for more input", async () => {
  const node = await startNode(local)
  const client = await node.login("steady")
  vi.useFakeTimers({ toFake: ["setTimeout"] })
  onTestFinished(() => void vi.useRealTimers())
  for (let count = 0; count < 200; count++) {
    client.send("DETAILS")
    await settle()
    expect(client.rest()).toEqual(["OK"])
  }
})

it("refuses a room and a spectator past their caps", async () => {
  const node = await startNode(local, { maxRooms: 1, maxSpectators: 1 })
  await node.ticTacToe()
  const [a, b] = [await node.login("a"), await node.login("b")]
  expect(await a.ask("JOIN rpsls")).toBe("ERROR unavailable The node is at its limit of 1 rooms")
  expect(await node.connect("rpsls").toEnd()).toEqual(["The node is at its limit of 1 rooms"])
  expect(await a.ask("WATCH tic-tac-toe den")).toBe("OK")
  expect(await b.ask("WATCH tic-tac-toe den")).toMatch(/^ERROR unavailable .* 1 spectators/)
  await a.ask("LEAVE")
  expect(await b.ask("WATCH tic-tac-toe den")).toBe("OK")
})

it("starts no match below the reserve of free space, and plays on the ones that it has", async () => {
  let free = 1e9
  const node = await startNode(local, { disk: { freeBytes: async () => free } })
  const [x] = await node.ticTacToe()
  free = 0
  await node.journal.upkeep()
  expect(await (await node.login("a")).ask("JOIN rpsls")).toMatch(/^ERROR unavailable .* disk space/)
  expect(await x.ask("MOVE 4")).toBe("OK")
})

it("acknowledges nothing and blames nobody while the disk is full", async () => {
  let full = false
  const write = (...args) => {
    if (full) throw new Error("ENOSPC")
    return Disk.defaultValue().write(...args)
  }
  const node = await startNode(local, { disk: { write } })
  const [x] = await node.ticTacToe("one")
  const [waiting] = await node.ticTacToe("two")
  const [away] = await node.ticTacToe("three")
  away.socket.destroy()
  await settle()
  full = true
  x.send("MOVE 4")
  await node.advance(60_000)
  waiting.send("MOVE 4")
  await node.advance(60_000)
  expect([x.rest(), waiting.rest()]).toEqual([[], []])
  full = false
  await node.journal.upkeep()
  expect([await x.next(), await waiting.next()]).toEqual(["OK", "OK"])
  await node.advance(1000)
  const back = node.connect("native")
  await back.ask(`RESUME ${away.token}`)
  expect(await back.ask("MOVE 4")).toBe("OK")
})
