import { LocalRooms, Rooms } from "@croupier/engine"
import { Process } from "@croupier/otp"
import { Effect, Layer } from "effect"
import { expect, it } from "vitest"
import { settle } from "../../../test/support.ts"
import { startNode } from "./node.ts"

it("gives back the time that a move spent on a link that was lost", async () => {
  let swallow = false
  let lose
  const lossy = Layer.effect(
    Rooms,
    Effect.map(Rooms, (rooms) => ({
      ...rooms,
      connect: (address, owner) =>
        Effect.map(rooms.connect(address, owner), (link) => ({
          close: () => link.close(),
          send(request) {
            if (!swallow) return link.send(request)
            swallow = false
            lose = (since) => Process.sendUnsafe(owner, { _tag: "Lost", member: request.member, since })
          }
        }))
    }))
  )
  const node = await startNode({ layer: Layer.provideMerge(lossy, LocalRooms.layer), children: LocalRooms.children })
  const [x, o] = await node.ticTacToe()
  await node.advance(500)
  swallow = true
  x.send("MOVE 12")
  await node.advance(4000)
  lose(500)
  expect(await x.next()).toMatch(/^ERROR illegal/)
  await node.advance(1499)
  await settle()
  expect(o.rest()).toEqual([])
  await node.advance(1)
  await o.until("OVER")
})
