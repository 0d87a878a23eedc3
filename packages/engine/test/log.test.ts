import { Sys } from "@croupier/otp"
import { expect, it } from "vitest"
import { local, startNode } from "./node.ts"

const kinds = (node, key) => node.journal.logs.load(key).entries.map((entry) => JSON.parse(entry).t)

const playRounds = async (players, rounds) => {
  for (let round = 0; round < rounds; round++) {
    for (const player of players) await player.until("YOUR MOVE").then(() => player.ask("MOVE 1"))
  }
}

const playAgain = async (players) => {
  for (const player of players) await player.until("OVER").then(() => player.ask("AGAIN"))
}

const seated = async (node, words) => [await node.join("a", words), await node.join("b", words)]

it("holds only the match in play, and a successor carries on from that", async () => {
  const node = await startNode(local)
  const players = await seated(node, "rpsls den rounds=2")
  await playRounds(players, 2)
  await playAgain(players)
  await playRounds(players, 1)
  expect(kinds(node, "rpsls/den")).toEqual(["start", "move", "move"])

  node.kill("rpsls/")
  await playRounds(players, 1)
  expect(await players[0].json("OVER")).toMatchObject({ winners: [] })
})

it.each([
  ["nothing goes wrong", 0, 33],
  ["its GameServer keeps dying", 1, 66]
])("stays short in a long match while %s", async (_, kills, most) => {
  const node = await startNode(local)
  const players = await seated(node, "rpsls den rounds=100")
  for (let round = 1; round < 100; round++) {
    await playRounds(players, 1)
    expect(kinds(node, "rpsls/den").length).toBeLessThanOrEqual(most)
    if (kills > 0) node.kill("rpsls/")
  }
  await playRounds(players, 1)
  await players[0].until("OVER")
})

it("stays short through many short matches while its GameServer keeps dying", async () => {
  const node = await startNode(local)
  const players = await seated(node, "rpsls den rounds=1")
  for (let match = 1; match <= 60; match++) {
    await playRounds(players, 1)
    await playAgain(players)
    if (match % 4 === 0) node.kill("rpsls/")
  }
  expect(kinds(node, "rpsls/den").length).toBeLessThanOrEqual(66)
})

it("reaches back into the last match for a spectator who is slow to find the new GameServer", async () => {
  const node = await startNode(local)
  const players = await seated(node, "rpsls den rounds=2")
  const spectator = await node.login("slow")
  await spectator.ask("WATCH rpsls den")
  const pid = node.processes("player:").find(({ label }) => label.endsWith(`:${spectator.socket.localPort}`))
  await node.run(Sys.suspend(pid))
  node.kill("rpsls/")
  await playRounds(players, 2)
  await playAgain(players)
  await playRounds(players, 1)

  await node.run(Sys.resume(pid))
  const rounds = []
  while (rounds.length < 3) rounds.push((await spectator.json("EVENT")).round)
  expect(rounds).toEqual([1, 2, 1])
})
