import { Source } from "@croupier/observer"
import { Effect } from "effect"
import { once } from "node:events"
import { createServer } from "node:http"
import { expect, it, onTestFinished, vi } from "vitest"
import WebSocket, { WebSocketServer } from "ws"
import { Connection } from "@croupier/tcp"
import { Client } from "../../../../packages/engine/test/Client.ts"
import { connectionOver } from "../../src/web/frames.ts"
import { startWeb } from "./support.ts"

const greeted = async (node) => {
  const socket = await node.socket()
  expect(await socket.next()).toBe("HELLO croupier 1")
  return socket
}

it("seats a WebSocket beside a TCP client, a frame to a line, and outlives its acceptor", async () => {
  const node = await startWeb()
  const x = await greeted(node)
  x.send("LOGIN Zoë\r\n", "", "JOIN tic-tac-toe den")
  await x.until("STATE")
  const o = new Client(node.ports.native)
  o.send("LOGIN Renan", "JOIN tic-tac-toe den")
  expect(JSON.parse((await x.until("STATE")).slice(6))).toMatchObject({ x: "Zoë", o: "Renan" })
  await x.until("YOUR MOVE")

  const killed = await node.run(
    Source.Source.use((source) => Effect.flatMap(source.find(`acceptor:${node.port}`), source.kill))
  )
  expect(killed.outcome).toBe("restarted")
  await greeted(node)
  x.send("MOVE 4")
  expect(await x.next()).toBe("OK")
  expect((await o.json("YOUR MOVE")).legal).not.toContain("4")
  o.socket.destroy()
})

it("takes a line of 1,024 bytes, and closes on a longer one", async () => {
  const node = await startWeb()
  for (const length of [1025, 100_000]) {
    const socket = await greeted(node)
    socket.send("x".repeat(1024))
    expect(await socket.next()).toMatch(/^ERROR unknown-command/)
    socket.send("x".repeat(length), "LOGIN Ada")
    expect(await socket.rest()).toEqual([])
  }
})

it("answers a frame that is not UTF-8, and closes after the 101st bad line", async () => {
  const socket = await greeted(await startWeb())
  socket.ws.send(Buffer.of(0xff), { binary: false })
  socket.send(...Array(150).fill("NONSENSE"))
  const lines = await socket.rest()
  expect(lines[0]).toMatch(/^ERROR bad-command .*UTF-8/)
  expect(lines).toHaveLength(101)
})

it("answers a ping, and closes on a flood of them", async () => {
  const socket = await greeted(await startWeb())
  socket.ws.ping("there?")
  expect(String(await once(socket.ws, "pong"))).toBe("there?")
  for (let ping = 0; ping < 1000; ping++) socket.ws.ping()
  expect(await socket.rest()).toEqual([])
})

const pair = async () => {
  const server = createServer().listen(0, "127.0.0.1")
  await once(server, "listening")
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`).on("error", () => {})
  const [[socket, request]] = await Promise.all([
    once(new WebSocketServer({ server }), "connection"),
    once(client, "open")
  ])
  onTestFinished(() => {
    for (const end of [client, socket]) end.terminate()
    server.close()
  })
  return {
    client,
    socket,
    connection: connectionOver(socket, request.socket, { peer: "test", port: 0 })
  }
}

it("drops a client that leaves 1 MiB unread", async () => {
  const { client, connection } = await pair()
  client.pause()
  for (let lines = 0; lines < 1000 && connection.read() === undefined; lines++) {
    connection.write(`${"x".repeat(65_536)}\n`)
    await new Promise(setImmediate)
  }
  expect(connection.read()).toEqual({ _tag: "Closed", reason: expect.stringContaining("unread") })
})

it("lets go of a client that began to close and never finished", async () => {
  const { client, socket, connection } = await pair()
  client.pause()
  client.close()
  await expect.poll(() => socket.readyState).toBe(WebSocket.CLOSING)
  vi.useFakeTimers({ toFake: ["setTimeout"] })
  onTestFinished(() => void vi.useRealTimers())
  connection.end()
  vi.advanceTimersByTime(2000)
  await once(socket, "close")
  expect(socket.readyState).toBe(WebSocket.CLOSED)
})

it("holds a flood back until it is read, and loses none of it", async () => {
  const { client, socket, connection } = await pair()
  for (let line = 0; line < 300; line++) client.send(String(line).padEnd(1000, "."))
  await expect.poll(() => socket.isPaused).toBe(true)
  for (let line = 0; line < 300; line++)
    expect(parseInt(await Effect.runPromise(Connection.readLine(connection)))).toBe(line)
})
