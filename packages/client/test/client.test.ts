import { connect } from "@croupier/client"
import { on, once } from "node:events"
import { createServer } from "node:net"
import { createInterface } from "node:readline"
import { expect, it, onTestFinished } from "vitest"
import { WebSocketServer } from "ws"
import { timeWaitsForSockets } from "../../../test/support.ts"

const room = (phase: string, again = []) =>
  `ROOM ${JSON.stringify({ game: "g", room: "r", phase, players: ["Ada", "Bo"], bots: [], away: [], again, clock: 60000 })}`
const seated = (token = "t1") => `OK {"room":"r","seat":0,"token":"${token}"}`
const prompt = (turn: string) => `YOUR MOVE {"legal":["1","2"],"ms":60000,"turn":"${turn}"}`
const over = 'OVER {"match":"m","winners":["Ada"],"reason":"won"}'

/** A node whose every line the test writes. */
const scriptedNode = async (scheme = "tcp") => {
  const server =
    scheme === "tcp" ? createServer().listen(0, "127.0.0.1") : new WebSocketServer({ port: 0, host: "127.0.0.1" })
  await once(server, "listening")
  onTestFinished(() => void server.close())
  const connections = on(server, "connection")
  const accept = async (hello = "HELLO croupier 1") => {
    const [socket] = (await connections.next()).value
    const heard =
      scheme === "tcp"
        ? on(
            createInterface(socket).on("error", () => {}),
            "line"
          )
        : on(socket, "message")
    const say = (...lines) =>
      scheme === "tcp" ? socket.write(`${lines.join("\n")}\n`) : lines.forEach((line) => socket.send(line))
    const drop = () => (scheme === "tcp" ? socket.destroy() : socket.terminate())
    onTestFinished(() => void drop())
    say(hello)
    const answer = async (command, ...replies) => {
      expect(String((await heard.next()).value[0])).toBe(command)
      if (replies.length > 0) say(...replies)
    }
    return { say, drop, answer }
  }
  const welcome = async () => {
    const peer = await accept()
    await peer.answer("DETAILS", "OK")
    await peer.answer("LOGIN Ada", "OK")
    return peer
  }
  const dial = async (options = {}) => {
    const client = await connect(`${scheme}://127.0.0.1:${server.address().port}`, { name: "Ada", ...options })
    onTestFinished(client.close)
    return client
  }
  return { accept, welcome, dial, server }
}

const atTable = async ({ scheme = "tcp", phase = "playing", ...options } = {}) => {
  const node = await scriptedNode(scheme)
  const [client, peer] = await Promise.all([node.dial(options), node.welcome()])
  const joined = client.join("g", { room: "r", options: { bots: true } })
  await peer.answer("JOIN g r bots=yes", seated(), room(phase), 'TEXT "board"', 'STATE {"n":0}')
  await joined
  if (phase === "playing") peer.say(prompt("a"))
  await client.until((now) => (phase === "playing" ? now.prompt : now.view))
  return { node, client, peer }
}

it.each(["tcp", "ws"])("plays a match over %s", async (scheme) => {
  const { client, peer } = await atTable({ scheme })
  expect(client.snapshot).toMatchObject({ seating: { seat: 0 }, text: "board", room: { players: ["Ada", "Bo"] } })
  const events = []
  client.on("event", (event, text) => events.push([event, text]))
  const views = []
  const play = async () => {
    for await (const turn of client.turns()) {
      views.push(turn.view)
      await client.move(turn.legal[0])
    }
  }
  const played = play()
  await peer.answer("PLAY a 1", "OK", 'TEXT "Ada played 1."', 'EVENT {"e":1}', 'STATE {"n":1}', prompt("b"))
  await peer.answer("PLAY b 1", "OK", 'STATE {"n":2}', over)
  await played
  expect(views).toEqual([{ n: 0 }, { n: 1 }])
  expect(events).toEqual([[{ e: 1 }, "Ada played 1."]])
  expect(client.snapshot.outcome.winners).toEqual(["Ada"])
})

it("keeps the turn after a refused move", async () => {
  const { client, peer } = await atTable()
  const move = client.move(9)
  await peer.answer("PLAY a 9", "ERROR illegal There is no cell 9.")
  await expect(move).rejects.toMatchObject({ code: "illegal", message: "There is no cell 9." })
  expect(client.snapshot.prompt.turn).toBe("a")
})

it.each(["tcp", "ws"])("repeats an unanswered move for its own turn only, over %s", async (scheme) => {
  const { node, client, peer } = await atTable({ scheme })
  const move = client.move(1)
  await peer.answer("PLAY a 1")
  peer.drop()
  const next = await node.welcome()
  await next.answer("RESUME t1", seated(), room("playing"), 'STATE {"n":2}', prompt("b"))
  await next.answer("PLAY a 1", "OK")
  await move
  expect(client.snapshot).toMatchObject({ status: "connected", view: { n: 2 }, prompt: { turn: "b" } })
})

it("takes an overdue reply for a drop", async () => {
  timeWaitsForSockets()
  const { node, client } = await atTable({ timeout: 500 })
  const move = client.move(1)
  const next = await node.welcome()
  await next.answer("RESUME t1", seated())
  await next.answer("PLAY a 1", "OK")
  await expect(move).resolves.toBeUndefined()
})

it("joins again after a drop before the match, which frees the seat", async () => {
  const { node, client, peer } = await atTable({ phase: "waiting" })
  peer.drop()
  const next = await node.welcome()
  await next.answer("RESUME t1", "ERROR bad-token No such seat.")
  await next.answer("JOIN g r bots=yes", seated("t2"))
  expect((await client.until((now) => now.seating?.token === "t2")).seating.room).toBe("r")
})

it("says so when the seat has gone", async () => {
  const { node, client, peer } = await atTable()
  const unseated = new Promise((resolve) => client.on("unseated", resolve))
  peer.drop()
  await (await node.welcome()).answer("RESUME t1", "ERROR bad-token No such seat.")
  expect(await unseated).toMatchObject({ code: "bad-token" })
  expect(client.snapshot.seating).toBeUndefined()
})

it("announces a match's end once, though RESUME repeats it", async () => {
  const { node, client, peer } = await atTable()
  const outcomes = []
  client.on("over", (outcome) => outcomes.push(outcome))
  peer.say(room("over"), over)
  await client.until((now) => now.outcome)
  peer.drop()
  await (await node.welcome()).answer("RESUME t1", seated(), room("over"), over, 'STATE {"n":9}')
  await client.until((now) => now.view.n === 9)
  expect(outcomes).toHaveLength(1)
})

it("returns to a stored seat under the stored name, and forgets it on leaving", async () => {
  const items = new Map()
  const storage = {
    getItem: (key) => items.get(key) ?? null,
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items)
  }
  const { node, client } = await atTable({ storage })
  client.close()
  const reloading = node.dial({ storage, name: undefined })
  const peer = await node.welcome()
  await peer.answer("RESUME t1", seated())
  const reloaded = await reloading
  expect(reloaded.snapshot.seating.token).toBe("t1")
  await Promise.all([reloaded.leave(), peer.answer("LEAVE", "OK")])
  expect(items.size).toBe(0)
})

it("does not fight another connection for the seat", async () => {
  const { client, peer } = await atTable()
  peer.say("ERROR replaced The seat was resumed elsewhere.")
  expect((await client.until((now) => now.status === "closed")).error.code).toBe("replaced")
})

it("gives up, and fails a waiting move, when the node stays down", async () => {
  const { node, client, peer } = await atTable({ retryFor: 1 })
  node.server.close()
  peer.drop()
  await expect(client.move(1)).rejects.toMatchObject({ code: "unreachable", message: /Nothing is listening/ })
})

it("lets no text smuggle in a command or an option", async () => {
  const { client } = await atTable()
  await expect(client.move("1\nLEAVE")).rejects.toMatchObject({ code: "bad-command" })
  await expect(client.join("g", { room: "r clock=1ms" })).rejects.toMatchObject({ code: "bad-room" })
})

it("names a server of another protocol, and a bad address", async () => {
  const node = await scriptedNode()
  void node.accept("CONNECT")
  await expect(node.dial()).rejects.toThrow('does not speak Croupier\'s native protocol: it greets with "CONNECT"')
  await expect(connect("nonsense")).rejects.toMatchObject({ code: "bad-address" })
})
