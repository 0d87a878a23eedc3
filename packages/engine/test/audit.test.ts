import { dialects, games } from "@croupier/games"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { heapInUse } from "../../otp/test/support.ts"
import { Audit } from "../src/history/Audit.ts"
import { local, startNode } from "./node.ts"

it("checks a long match without keeping the rounds that it has compared", async () => {
  const node = await startNode(local)
  const players = await node.rpsls()
  for (let round = 0; round < 50; round++) {
    for (const player of players) player.send("1")
    await Promise.all(players.map((player) => player.until("Ingrese")))
  }
  const [match] = await node.matches()
  const audit = new Audit(match, { games, dialects })
  const transitions = (await node.eventsOf(match)).flatMap((event) => {
    const transition = audit.take(event)
    return transition ? [new WeakRef(transition)] : []
  })
  await Effect.runPromise(heapInUse)
  expect(transitions.filter((transition) => transition.deref()).length).toBeLessThan(10)
  expect(audit.verdict()).toMatchObject({ status: "right", inputs: 101 })
})
