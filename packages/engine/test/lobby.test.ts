import { Directory, LocalRooms, Rooms, Settings } from "@croupier/engine"
import { ticTacToe } from "@croupier/games"
import { Sys } from "@croupier/otp"
import { Effect, Layer, Result } from "effect"
import { expect, it, vi } from "vitest"
import { local, startNode } from "./node.ts"

const settings = Settings.queued("native", ticTacToe, Result.getOrThrow(Settings.read(ticTacToe, {}, 2000)))

const apply = (node, name) =>
  node.run(Rooms.use((rooms) => rooms.apply({ member: name, name, game: ticTacToe.name, settings })))

it("keeps the places that it promised when it is killed, until they lapse", async () => {
  const node = await startNode(local)
  const table = await apply(node, "first")
  node.kill("Lobby")
  await node.advance(1000)
  expect(await apply(node, "second")).toBe(table)
  node.kill("Lobby")
  await node.advance(1000)
  const directory = await node.run(Directory)
  expect(directory.places.held).toBe(2)
  await node.advance(5000)
  expect(directory.places.held).toBe(0)
})

it("opens no second table while the first may yet have room", async () => {
  const node = await startNode(local)
  const table = await apply(node, "first")
  await apply(node, "second")
  const third = apply(node, "third")
  await node.advance(0)
  await node.run(Rooms.use((rooms) => rooms.settle("second")))
  expect(await third).toBe(table)
})

it("hears that a place is given up while it is restarting", async () => {
  const node = await startNode(local, { live: true })
  const table = await apply(node, "first")
  await apply(node, "second")
  node.kill("Lobby")
  await node.run(Rooms.use((rooms) => rooms.settle("second")))
  expect(await apply(node, "third")).toBe(table)
})

it("finds a free name past a full node's worth of recovered tables", async () => {
  const directory = await Effect.runPromise(Effect.provide(Directory, Directory.layer))
  for (let table = 1; table < 20_000; table++) directory.announce(`rpsls/table-${table}`, { vacancy: null })
  expect(directory.newName("rpsls")).toBe("table-20000")
})

it("fills each table of a rush, looking at a bounded number of tables for each applicant", async () => {
  const node = await startNode(local)
  const directory = await node.run(Directory)
  const get = vi.spyOn(directory, "get")
  const application = (i) => ({ member: `${i}`, name: `${i}`, game: ticTacToe.name, settings })
  const tables = Array.from({ length: 2000 }, (_, i) => directory.places.assign(application(i)))
  expect(new Set(tables).size).toBe(1000)
  expect(get.mock.calls.length).toBeLessThan(50 * tables.length)
})

it("lets a seated player move while the lobby is too busy to hear that it has sat down", async () => {
  const busy = Layer.effect(
    Rooms,
    Effect.map(Rooms, (rooms) => ({
      ...rooms,
      apply: (application) => Effect.tap(rooms.apply(application), Sys.suspend("Lobby"))
    }))
  )
  const node = await startNode({ layer: Layer.provideMerge(busy, LocalRooms.layer), children: LocalRooms.children })
  const first = await node.join("a", "tic-tac-toe")
  await node.join("b", `tic-tac-toe ${first.room}`)
  await first.until("YOUR MOVE")
  expect(await first.ask("MOVE 4")).toBe("OK")
})
