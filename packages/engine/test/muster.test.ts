import { Replay } from "@croupier/engine"
import { dialects, games } from "@croupier/games"
import { Sys } from "@croupier/otp"
import { Stream } from "effect"
import { expect, it } from "vitest"
import { local, startNode } from "./node.ts"

const verdicts = async (node) => {
  await node.advance(0)
  const checked = await node.run(Stream.runCollect(Replay.checkAll({ games, dialects })))
  return checked.map(({ verdict }) => verdict.problems)
}

it("keeps a match's last lines for a player who is slow to find the new GameServer", async () => {
  const node = await startNode(local)
  const players = await node.loveLetter()
  const slow = players.find(({ name }) => name === "ala")
  const [pid] = node.processes("player:")
  await node.run(Sys.suspend(pid))
  node.kill("love-letter/")
  await node.advance(0)
  for (const player of players) if (player !== slow) player.socket.end()
  await expect.poll(() => node.processes("player:")).toEqual([pid])

  await node.run(Sys.resume(pid))
  expect(await slow.until("GAME WINNER")).toBe("GAME WINNER ala")
  await node.advance(5000)
  expect(node.processes("love-letter/")).toEqual([])
})

it("repeats nothing to a player who finds the new GameServer only after it has been given up for lost", async () => {
  const node = await startNode(local)
  const slow = await node.join("slow", "rpsls den rounds=1")
  const [pid] = node.processes("player:")
  const other = await node.join("other", "rpsls den")
  await slow.until("YOUR MOVE").then(() => slow.ask("MOVE 1"))
  await node.advance(0)
  slow.rest()
  await node.run(Sys.suspend(pid))
  node.kill("rpsls/")
  await other.until("YOUR MOVE").then(() => other.ask("MOVE 2"))
  await node.advance(5000)

  await node.run(Sys.resume(pid))
  await node.advance(0)
  expect(slow.rest().map((line) => line.split(" ")[0])).toEqual(["EVENT", "STATE", "OVER"])
  expect([await slow.ask("AGAIN"), await other.ask("AGAIN")]).toEqual(["OK", "OK"])
  await slow.until("YOUR MOVE")
})

it("gives such a player's seat a whole clock", async () => {
  const node = await startNode(local)
  const [x, o] = await node.ticTacToe()
  const [pid] = node.processes("player:")
  await node.run(Sys.suspend(pid))
  node.kill("tic-tac-toe/")
  await node.advance(6000)
  await node.run(Sys.resume(pid))
  await node.advance(1999)
  expect([x.rest(), o.rest()]).toEqual([[], []])
  await node.advance(1)
  await x.until("OVER")
  expect(await verdicts(node)).toEqual([[]])
})

it("tells such a player of a match that began while it was away, and the replay agrees", async () => {
  const node = await startNode(local)
  const slow = await node.join("slow", "rpsls den rounds=1")
  const [pid] = node.processes("player:")
  await node.run(Sys.suspend(pid))
  node.kill("rpsls/")
  const other = await node.join("other", "rpsls den")
  await node.advance(6000)
  await node.run(Sys.resume(pid))
  await Promise.all([slow.playNative(), other.playNative()])
  expect(await verdicts(node)).toEqual([[]])
})
