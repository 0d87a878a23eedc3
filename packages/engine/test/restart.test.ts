import { Shutdown } from "@croupier/engine"
import { cpSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { settle, temporaryFolder } from "../../../test/support.ts"
import { fragileGame } from "./fragileGame.ts"
import { local, startNode } from "./node.ts"

/** Each gives the data folder that the next node finds. */
const endings = {
  // What is on file at this instant is all that `kill -9` leaves.
  async "being killed"(node) {
    const data = temporaryFolder()
    cpSync(join(node.data, "journal"), join(data, "journal"), { recursive: true })
    return data
  },
  async "a clean stop"(node) {
    await node.stop()
    return node.data
  }
}

const resume = async (node, { token }) => {
  const client = node.connect("native")
  expect(await client.ask(`RESUME ${token}`)).toMatch(/^OK /)
  return client
}

const statuses = async (node) => (await settle(), await node.matches()).map(({ end }) => end?.status)

describe.each(Object.keys(endings))("after %s", (ending) => {
  const restart = async (node, options) => startNode(local, { ...options, data: await endings[ending](node) })

  it("keeps every acknowledged move, and the clock waits until all are back", async () => {
    const first = await startNode(local)
    const [x, o] = await first.ticTacToe()
    await x.ask("MOVE 4")
    const node = await restart(first)
    const o2 = await resume(node, o)
    expect((await o2.json("STATE")).board[4]).toBe("x")
    expect((await o2.json("YOUR MOVE")).ms).toBe(2000)
    await node.advance(20_000)
    const x2 = await resume(node, x)
    await node.advance(1999)
    expect(o2.rest()).toEqual([])
    await node.advance(1)
    expect(await x2.json("OVER")).toMatchObject({ winners: ["Felipe"] })
  })

  it("carries a long match with bots on from its snapshot, twice over", async () => {
    let node = await startNode(local)
    const seat = await node.join("a", "rpsls bots=yes rounds=120")
    let client = seat
    for (let round = 1; round <= 100; round++) {
      await client.until("YOUR MOVE")
      await client.ask("MOVE 1")
      if (round % 50 === 0) client = await resume((node = await restart(node)), seat)
    }
    await client.playNative()
    expect(client.heard.filter((line) => line.startsWith("YOUR MOVE"))).toHaveLength(20)
    expect(await statuses(node)).toEqual(["finished"])
  })

  it("gives up the seats that nobody resumes", async () => {
    const first = await startNode(local)
    await first.ticTacToe()
    const node = await restart(first)
    await node.advance(29_999)
    expect(node.processes("tic-tac-toe/")).toHaveLength(1)
    await node.advance(1)
    expect(node.processes("tic-tac-toe/")).toEqual([])
    expect(await statuses(node)).toEqual(["abandoned"])
  })

  it("has closed the matches with no tokens as interrupted, and freed the rooms that waited", async () => {
    const first = await startNode(local)
    const [player] = await first.loveLetter()
    await first.join("a", "rpsls alone")
    const node = await restart(first)
    expect(await statuses(node)).toEqual(["interrupted"])
    expect(node.journal.logs.live()).toEqual([])
    expect(player.heard.join()).not.toContain("ELIMINATED")
  })

  it("closes a match of another version of its rules, but keeps one whose game is missing", async () => {
    const first = await startNode(local, { games: [fragileGame(1)] })
    const player = await first.join("a", "fragile r")
    await first.join("b", "fragile r")
    const second = await restart(first)
    expect(await statuses(second)).toEqual([undefined])
    const node = await restart(second, { games: [fragileGame(2)] })
    expect(await node.connect("native").ask(`RESUME ${player.token}`)).toMatch(/^ERROR bad-token/)
    expect((await node.matches())[0].end).toMatchObject({
      status: "interrupted",
      reason: expect.stringContaining("version")
    })
  })
})

it("drains: lets a match with no tokens finish, freezes one with tokens, and starts no other", async () => {
  const node = await startNode(local, { live: true, clock: 60_000 })
  const [x] = await node.ticTacToe()
  const players = await node.loveLetter()
  const drained = node.run(Shutdown.drain("1 minute"))
  x.send("MOVE 4")
  expect(await (await node.login("late")).ask("JOIN rpsls")).toBe("ERROR unavailable The node is stopping")
  await Promise.all([drained, ...players.map((player) => player.playLoveLetter())])
  expect(await statuses(node)).toEqual([undefined, "finished"])
  expect(x.rest()).toEqual([])
})
