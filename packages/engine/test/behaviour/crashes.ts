import { Random } from "@croupier/game-kit"
import { expect, it } from "vitest"
import { fragileGame } from "../fragileGame.ts"

/** Kills the processes with a label at random turns of the event loop until `work` is done, and counts the kills. */
const whileKilling = async (node, label, [witness], work) => {
  const random = Random.make("kills", label)
  let done = false
  let kills = 0
  let heard = 0
  let odds = 12
  const finished = work.finally(() => (done = true))
  while (!done) {
    await new Promise(setImmediate)
    if (random.int(1, odds) > 1) continue
    kills += node.kill(label)
    // However slow the store is, play must get a chance between kills.
    odds = witness.heard.length > heard ? Math.max(12, odds >> 2) : odds * 2
    heard = witness.heard.length
  }
  await finished
  return kills
}

const masked = ({ heard }) => heard.map((line) => line.replace(/"(token|match)":"[^"]*"/, ""))

const tables = {
  async "the Love Letter port"(node) {
    const players = await node.loveLetter()
    return [players, () => Promise.all(players.map((player) => player.playLoveLetter()))]
  },
  async "the native port, with a spectator"(node) {
    const players = []
    for (const name of "abcde") players.push(await node.join(name, "love-letter hall"))
    const watcher = node.connect("native")
    await watcher.ask("WATCH love-letter hall")
    return [[...players, watcher], () => Promise.all([...players, watcher].map((player) => player.playNative()))]
  }
}

export const crashes = (start) => {
  it.each(Object.keys(tables))("repeats and loses no line on %s while GameServers are killed", async (table) => {
    const transcripts = async (label) => {
      const node = await start({ live: true, seed: "same", clock: 60_000 })
      const [clients, play] = await tables[table](node)
      const kills = await whileKilling(node, label, clients, play())
      return { kills, lines: clients.map(masked) }
    }
    const [calm, stormy] = [await transcripts("nothing"), await transcripts("love-letter/")]
    expect(stormy.kills).toBeGreaterThan(5)
    expect(stormy.lines).toEqual(calm.lines)
  })

  it("neither shortens nor lengthens a clock when its GameServer is killed", async () => {
    const node = await start()
    const [, o] = await node.ticTacToe()
    const [before] = node.processes("tic-tac-toe/den")
    await node.advance(1000)
    node.kill("tic-tac-toe/den")
    await node.advance(999)
    expect(node.processes("tic-tac-toe/den").map(({ id }) => id > before.id)).toEqual([true])
    expect(o.rest()).toEqual([])
    await node.advance(1)
    await o.until("OVER")
  })

  it.each(["Registry", "GameSupervisor", "games", "Recovery", "Lobby", "acceptor"])(
    "goes on with its matches, and with a table that is filling, when %s is killed",
    async (label) => {
      const node = await start({ live: true, clock: 60_000 })
      const [x, o] = await node.ticTacToe()
      const waiting = await node.join("a", "rpsls")
      expect(node.kill(label)).toBeGreaterThan(0)
      expect([await x.ask("MOVE 4"), await o.ask("MOVE 0")]).toEqual(["OK", "OK"])
      expect((await node.join("b", "rpsls")).room).toBe(waiting.room)
      await waiting.until("YOUR MOVE")
    }
  )

  it("keeps the bots playing through a kill", async () => {
    const node = await start({ live: true, clock: 60_000 })
    const person = await node.join("a", "love-letter bots=yes")
    expect(await whileKilling(node, "love-letter/", [person], person.playNative())).toBeGreaterThan(0)
    expect(person.heard.filter((line) => line.startsWith("ERROR"))).toEqual([])
  })

  it("holds the seat of a Player that is killed, even with its GameServer", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    node.kill("tic-tac-toe/den")
    node.kill(`player:127.0.0.1:${x.socket.localPort}`)
    await x.toEnd()
    await node.advance(5000)
    await node.advance(20_000)
    const back = node.connect("native")
    await back.ask(`RESUME ${x.token}`)
    expect((await back.json("YOUR MOVE")).ms).toBe(2000)
    await back.ask("MOVE 4")
    await o.until("YOUR MOVE")
  })

  it("refuses a move that makes the rules throw, and goes on from before it", async () => {
    const node = await start({ games: [fragileGame()] })
    const players = [await node.join("a", "fragile r"), await node.join("b", "fragile r")]
    expect(await players[0].ask("MOVE boom")).toMatch(/^ERROR internal /)
    await players[0].ask("MOVE up")
    expect(await players[0].json("STATE")).toEqual({ count: 1 })
    await Promise.all(players.map((player) => player.playNative()))
    expect(players[0].heard.join()).not.toContain("secret")
    expect(node.logs.join()).toContain("a secret detail \\x1b[2J")
  })

  it("lets no spectator's view, and no wording, stop a match by throwing", async () => {
    const fail = () => expect.fail("the game's fault")
    const view = (state, seat) => (seat === null ? fail() : state)
    const node = await start({ games: [fragileGame(1, { view, render: fail })] })
    const first = await node.join("a", "fragile r")
    await first.ask("DETAILS")
    const watcher = node.connect("native")
    await watcher.ask("WATCH fragile r")
    const clients = [first, await node.join("b", "fragile r"), watcher]
    for (const outcome of await Promise.all(clients.map((client) => client.playNative()))) {
      expect(outcome.reason).toBe("counted")
    }
    expect(first.heard).toContain(`TEXT "(The game's render function threw.)"`)
  })

  it("plays on when a view is not JSON, and says so", async () => {
    const node = await start({ games: [fragileGame(1, { view: ({ count }) => ({ count: BigInt(count) }) })] })
    const clients = [await node.join("a", "fragile r"), await node.join("b", "fragile r")]
    for (const outcome of await Promise.all(clients.map((client) => client.playNative()))) {
      expect(outcome.reason).toBe("counted")
    }
    expect(clients[0].heard).toContainEqual(expect.stringMatching(/^STATE .*not JSON/))
  })

  it("tells both players when the rules throw in setup", async () => {
    const node = await start({ games: [fragileGame(1, { setup: () => expect.fail("the game's fault") })] })
    const first = await node.join("a", "fragile r")
    expect(await (await node.login("b")).ask("JOIN fragile r")).toMatch(/^ERROR internal /)
    expect(await first.json("OVER")).toMatchObject({ reason: "the game's rules failed" })
  })

  it("ends the matches that cannot go on, tells their players, and touches no other", async () => {
    const node = await start({ games: [fragileGame()] })
    const [x] = await node.ticTacToe("den clock=1m")
    const doomed = await Promise.all(Array.from({ length: 40 }, (_, at) => node.join(`p${at}`, "fragile")))
    await node.advance(2000)
    for (const player of doomed) expect(await player.json("OVER")).toMatchObject({ reason: "the game's rules failed" })
    expect(await x.ask("MOVE 4")).toBe("OK")
    expect(await doomed[0].ask("JOIN fragile")).toMatch(/^OK/)
    expect((await node.matches()).filter(({ end }) => end?.status === "failed")).toHaveLength(20)
  })
}
