import { Process } from "@croupier/otp"
import { expect, it } from "vitest"
import { settle } from "../../../test/support.ts"
import { fragileGame } from "./fragileGame.ts"
import { local, startNode } from "./node.ts"

it("logs no hand when a GameServer or a Player crashes", async () => {
  const setup = () => ({ count: 0, hand: "PRINCESS" })
  const node = await startNode(local, { games: [fragileGame(1, { setup })] })
  const first = await node.join("a", "fragile r")
  await node.join("b", "fragile r")
  await first.until("YOUR MOVE")
  const member = node.processes("player:")[0].state.membership.id
  const garbled = { _tag: "Delivery", member, updates: [null, { view: { hand: "PRINCESS" } }] }
  Process.sendUnsafe(node.processes("player:")[0], garbled)
  await first.toEnd()
  Process.sendUnsafe(node.processes("fragile/r")[0], null)
  await settle()
  expect(node.logs.join()).toMatch(/player:.* crashed.*fragile\/r .* crashed/s)
  expect(node.logs.join()).not.toContain("PRINCESS")
})
