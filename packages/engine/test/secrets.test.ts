import { Process } from "@croupier/otp"
import { expect, it } from "vitest"
import { settle } from "../../../test/support.ts"
import { fragileGame } from "./fragileGame.ts"
import { local, startNode } from "./node.ts"

it("logs no hand when a GameServer or a Player crashes", async () => {
  const setup = () => ({ count: 0, hand: "PRINCESS" })
  const view = ({ hand }) => ({ hand, notJson: 1n })
  const node = await startNode(local, { games: [fragileGame(1, { setup, view })] })
  const first = await node.join("a", "fragile r")
  ;(await node.login("b")).send("JOIN fragile r")
  await first.toEnd()
  Process.sendUnsafe(node.processes("fragile/r")[0], null)
  await settle()
  expect(node.logs.join()).toMatch(/player:.* crashed.*fragile\/r .* crashed/s)
  expect(node.logs.join()).not.toContain("PRINCESS")
})
