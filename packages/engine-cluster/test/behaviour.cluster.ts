import { Rooms, Settings, Table } from "@croupier/engine"
import { ticTacToe } from "@croupier/games"
import { Sys } from "@croupier/otp"
import { Result } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { behavesAsAnEngine } from "../../engine/test/behaviour/index.ts"
import { startNode } from "../../engine/test/node.ts"
import { clustered } from "./support/clustered.ts"

let postgres
beforeAll(async () => void (postgres = await Postgres.start()))
afterAll(() => postgres.remove())

const rooms = clustered(() => postgres.database())

behavesAsAnEngine(rooms)

it.each(["Hall", "relay:", "hosted:"])(
  "carries a match on, with no line repeated, when every %s is killed",
  async (label) => {
    const node = await startNode(rooms, { live: true, clock: 60_000 })
    const [one, two] = await node.rpsls()
    one.send("2")
    expect(node.kill(label)).toBeGreaterThan(0)
    two.send("1")
    expect(await one.take(2)).toEqual(["Haz ganado.", expect.stringMatching(/^Ingrese/)])
    expect(await two.take(2)).toEqual(["Perdiste", expect.stringMatching(/^Ingrese/)])
  }
)

it("gives back the time that a move waited for a room that was lost", async () => {
  const node = await startNode(rooms)
  const [x, o] = await node.ticTacToe()
  await node.advance(500)
  await node.run(Sys.suspend(node.processes("tic-tac-toe/den")[0]))
  x.send("MOVE 12")
  await node.advance(4000)
  node.kill("tic-tac-toe/den")
  expect(await x.next()).toMatch(/^ERROR illegal/)
  await node.advance(1499)
  expect(o.rest()).toEqual([])
  await node.advance(1)
  await o.until("OVER")
})

it("lets no room's name hold up the others", async () => {
  const node = await startNode(rooms, { live: true, clock: 60_000 })
  for (const room of ["\0", "\ud800"]) await node.run(Table.close(ticTacToe, room, "no such room"))
  const [x] = await node.ticTacToe()
  expect(await x.ask("MOVE 4")).toBe("OK")
})

const apply = (node, name, queue = "native") => {
  const settings = Settings.queued(queue, ticTacToe, Result.getOrThrow(Settings.read(ticTacToe, {}, 2000)))
  return node.run(Rooms.use((rooms) => rooms.apply({ member: name, name, game: ticTacToe.name, settings })))
}

it("keeps the places that its lobby promised when that is killed", async () => {
  const node = await startNode(rooms)
  const table = await apply(node, "first")
  expect(node.kill("Lobby")).toBe(1)
  expect(await apply(node, "second")).toBe(table)
})

it("opens no second table while the first may yet have room, but does not wait for ever", async () => {
  const node = await startNode(rooms)
  const table = await apply(node, "first")
  await apply(node, "second")
  // Errands keep their order, so the lobby has heard the third by the time that it answers a later one.
  const third = apply(node, "third")
  await apply(node, "later", "another queue")
  await node.run(Rooms.use((rooms) => rooms.settle("second")))
  expect(await third).toBe(table)
  expect(await apply(node, "fourth")).not.toBe(table)
})
