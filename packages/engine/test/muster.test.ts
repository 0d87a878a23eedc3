import { Sys } from "@croupier/otp"
import { expect, it } from "vitest"
import { local, startNode } from "./node.ts"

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
