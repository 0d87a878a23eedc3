import { expect, it } from "vitest"
import { settle } from "../../../../test/support.ts"

const empty = Array(9).fill(null)

const playCells = async (players, cells) => {
  for (const [at, cell] of cells.entries()) expect(await players[at % 2].ask(`MOVE ${cell}`)).toBe("OK")
}

export const native = (start) => {
  it("plays Tic Tac Toe to a win, and swaps who is first in the next round", async () => {
    const node = await start()
    const x = node.connect("native")
    x.send("login Felipe", "Join tic-tac-toe my-game")
    expect(await x.take(4)).toEqual([
      "HELLO croupier 1",
      "OK",
      expect.stringMatching(/^OK {"room":"my-game","seat":0,"token":"[\w-]{32,}"}$/),
      `STATE ${JSON.stringify({ board: empty, x: "Felipe", o: null, first: "x", next: "x", finished: false, winner: null })}`
    ])
    const o = await node.join("Renan", "tic-tac-toe my-game")
    expect(await x.take(2)).toEqual([
      expect.stringContaining('"o":"Renan"'),
      'YOUR MOVE {"legal":["0","1","2","3","4","5","6","7","8"],"ms":2000}'
    ])
    await playCells([x, o], [1, 8, 0, 7, 2])
    expect(await x.json("STATE")).toMatchObject({ finished: true, winner: "x" })
    expect(await x.json("OVER")).toMatchObject({ winners: ["Felipe"] })
    expect(await x.ask("MOVE 3")).toMatch(/^ERROR finished /)
    expect([await x.ask("AGAIN"), await o.ask("AGAIN")]).toEqual(["OK", "OK"])
    expect(await o.json("STATE")).toMatchObject({ board: empty, first: "o", next: "o", winner: null })
    expect(await o.next()).toMatch(/^YOUR MOVE/)
  })

  it("answers each command once, in order, and a refusal changes nothing", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    const third = node.connect("native")
    const script = {
      "JOIN tic-tac-toe": "not-logged-in",
      dance: "unknown-command",
      LOGIN: "bad-name",
      "LOGIN \u001b[2J": "bad-name",
      "RESUME tok_0123456789abcdefgh": "bad-token",
      "LOGIN   Zoë   O'Neil ": undefined,
      "LOGIN twice": "already-logged-in",
      "MOVE 1": "not-seated",
      "JOIN chess": "unknown-game",
      "JOIN rpsls clock=2d": "bad-option",
      "JOIN rpsls seats=3": "bad-option",
      "JOIN rpsls __proto__=1": "bad-option",
      "WATCH rpsls nowhere": "unknown-room",
      "JOIN tic-tac-toe den": "full"
    }
    third.send(...Object.keys(script))
    const answers = (await third.take(Object.keys(script).length + 1)).slice(1)
    expect(answers.map((line) => line.split(" ")[1])).toEqual(Object.values(script))
    expect(await o.ask("MOVE 0")).toMatch(/^ERROR not-your-turn /)
    expect(await x.ask("MOVE 9")).toMatch(/^ERROR illegal /)
    expect(await x.ask("AGAIN")).toMatch(/^ERROR not-finished /)
    x.socket.write(Buffer.from("MOVE \xff\n", "latin1"))
    expect(await x.next()).toBe("ERROR bad-command The line is not UTF-8")
    expect(await x.ask("MOVE 4")).toBe("OK")
    expect((await o.json("STATE")).board).toEqual(empty.with(4, "x"))
  })

  it("frees a seat and clears the board on LEAVE, and ends the room with its last player", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    await x.ask("MOVE 4")
    await o.until("YOUR MOVE")
    const heard = o.heard.length
    await x.ask("LEAVE")
    await expect.poll(() => o.heard.length).toBeGreaterThan(heard)
    await settle()
    expect(o.rest()).toEqual([expect.stringContaining(`"board":${JSON.stringify(empty)},"x":null,"o":"Renan"`)])
    expect((await node.join("Ana", "tic-tac-toe den")).seat).toBe(0)
  })

  it("seats together those who ask the lobby for the same options", async () => {
    const node = await start()
    const asks = ["rpsls", "rpsls rounds=3", "rpsls rounds=9 clock=2000ms", "rpsls rounds=3", "rpsls"]
    const rooms = []
    for (const [at, words] of asks.entries()) rooms.push((await node.join(`p${at}`, words)).room)
    expect(rooms.map((room) => rooms.indexOf(room))).toEqual([0, 1, 0, 1, 4])
  })

  it("fills whole tables when many join in the same instant", async () => {
    const node = await start()
    const clients = await Promise.all(Array.from({ length: 20 }, (_, at) => node.login(`p${at}`)))
    const answers = await Promise.all(clients.map((client) => client.ask("JOIN love-letter")))
    expect(new Set(answers.map((line) => JSON.parse(line.slice(3)).room)).size).toBe(4)
  })

  it("makes one room for two who join a new one in the same instant", async () => {
    const node = await start()
    const clients = [await node.login("a"), await node.login("b")]
    const answers = await Promise.all(clients.map((client) => client.ask("JOIN rpsls new")))
    expect(answers.map((line) => JSON.parse(line.slice(3)).seat).sort()).toEqual([0, 1])
    expect(node.processes("rpsls/new")).toHaveLength(1)
  })

  it("keeps nothing of one who logs in, joins and closes in one packet", async () => {
    const node = await start()
    const before = node.stats()
    node.connect("native").socket.end("LOGIN ghost\nJOIN tic-tac-toe den\n")
    const passing = node.connect("love-letter")
    passing.socket.end("LOGIN ala\n")
    expect(await passing.toEnd()).toEqual(["CONNECT", "OK"])
    await expect.poll(() => node.stats()).toMatchObject({ processes: before.processes, timers: before.timers })
    expect((await node.join("ghost", "tic-tac-toe den")).seat).toBe(0)
    expect(await node.loveLetter()).toHaveLength(5)
  })

  it("counts both moves of a simultaneous round that arrive in the same tick", async () => {
    const node = await start()
    const players = [await node.join("a", "rpsls r rounds=1"), await node.join("b", "rpsls r")]
    await Promise.all(players.map((player) => player.until("YOUR MOVE")))
    expect(await Promise.all([players[0].ask("MOVE 1"), players[1].ask("MOVE 2")])).toEqual(["OK", "OK"])
    expect(await players[0].json("OVER")).toMatchObject({ winners: ["b"] })
  })

  it("shows a spectator, a listing and a resumed seat no hidden card and no seed", async () => {
    const node = await start()
    const players = []
    for (const name of "abcde") players.push(await node.join(name, "love-letter hall"))
    const { hand } = await players[1].until(/^STATE.*"hand"/).then((line) => JSON.parse(line.slice(6)))
    const [watcher, back] = [node.connect("native"), node.connect("native")]
    await watcher.ask("WATCH love-letter hall")
    expect(JSON.parse((await watcher.ask("LIST")).slice(3)).rooms).toEqual([
      { game: "love-letter", room: "hall", phase: "playing", players: [..."abcde"], spectators: 1 }
    ])
    await back.ask(`RESUME ${players[1].token}`)
    await expect.poll(() => [watcher, back].every(({ heard }) => heard.join().includes("STATE"))).toBe(true)
    await settle()
    const cardsIn = (client) => client.heard.find((line) => line.startsWith("STATE")).match(/"[A-Z]{4,}"/g) ?? []
    expect(cardsIn(watcher)).toEqual([])
    expect(cardsIn(back)).toEqual(hand.map((card) => `"${card}"`))
    expect([...watcher.heard, ...back.heard].join()).not.toMatch(/[0-9a-f]{64}/)
    expect(await watcher.ask("MOVE HANDMAIDEN")).toMatch(/^ERROR not-seated/)
  })

  it("plays every game against bots, and closes their room when the person leaves", async () => {
    const node = await start()
    for (const game of ["rpsls", "love-letter", "tic-tac-toe"]) {
      const person = await node.join("Bot A", `${game} bots=yes level=random`)
      expect((await person.playNative()).match).not.toBe("")
      await person.ask("AGAIN")
      await person.playNative()
      await person.ask("LEAVE")
      await expect.poll(() => node.processes(`${game}/`)).toEqual([])
    }
  })

  it("takes a PLAY that is sent twice as one move", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    const back = node.connect("native")
    back.send("DETAILS", `RESUME ${x.token}`)
    const { turn } = await back.json("YOUR MOVE")
    expect([await back.ask(`PLAY ${turn} 4`), await o.ask("MOVE 0"), await back.ask(`PLAY ${turn} 5`)]).toEqual([
      "OK",
      "OK",
      "OK"
    ])
    expect(await back.ask("PLAY 9999 5")).toMatch(/^ERROR not-your-turn/)
    await back.ask("MOVE 8")
    expect((await back.json("STATE")).board).toEqual(["o", null, null, null, "x", null, null, null, "x"])
    await x.toEnd()
  })

  it("gives a named room's free seats to bots, the first seat too", async () => {
    const node = await start({ live: true, clock: 60_000 })
    const gone = await node.join("gone", "love-letter hall")
    const friends = [await node.join("Bot A", "love-letter hall"), await node.join("b", "love-letter hall")]
    await gone.ask("LEAVE")
    expect(await gone.ask("BOTS")).toMatch(/^ERROR not-seated /)
    expect(await friends[0].ask("BOTS wise")).toMatch(/^ERROR bad-option /)
    await friends[0].ask("DETAILS")
    expect(await friends[0].ask("bots Random")).toBe("OK")
    expect((await friends[0].json("ROOM")).players).toEqual(["Bot B", "Bot A", "b", "Bot C", "Bot D"])
    node.kill("love-letter/hall")
    const [outcome] = await Promise.all(friends.map((friend) => friend.playNative()))
    expect(outcome.reason).toBe("first to 4 points")
    expect(await friends[0].ask("BOTS")).toMatch(/^ERROR full /)
  })

  it("keeps bots out of a room that the lobby is filling", async () => {
    const node = await start()
    expect(await (await node.join("a", "rpsls")).ask("BOTS")).toMatch(/^ERROR full .* kept for others/)
  })
}
