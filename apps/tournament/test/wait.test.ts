import { loveLetter, loveLetterDialect, ticTacToe } from "@croupier/games"
import * as Effect from "effect/Effect"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { connect } from "node:net"
import { createInterface } from "node:readline"
import { expect, onTestFinished, test } from "vitest"
import { Client } from "../../../packages/engine/test/Client.ts"
import { Reception } from "../src/entrants/Reception.ts"
import { entrantFile, exampleFile, hold } from "./support.ts"

const start = (program: string, ...args: Array<string>) => {
  const child = spawn(program, args, { stdio: "ignore" })
  onTestFinished(() => void child.kill())
}

const waiting = (count: number, protocol, visit: (port: string) => Effect.Effect<void>) => ({
  count,
  host: "127.0.0.1",
  ports: [{ protocol, port: 0 }],
  patience: ([{ port }]) => visit(String(port))
})

test("programs that connect by themselves are known again by their logins, on either protocol", async () => {
  const patience = ([own, native]) =>
    Effect.suspend(() => {
      start("python3", exampleFile, "127.0.0.1", String(own.port), "ana")
      start(process.execPath, entrantFile, String(native.port), "Ben B", "game=love-letter")
      return Effect.never
    })
  const ports = [loveLetterDialect, "native"].map((protocol) => ({ protocol, port: 0 }))
  const wait = { count: 2, host: "127.0.0.1", ports, patience }
  const { standings, matches } = await hold(loveLetter, [], { wait, parallel: 3 })
  expect(standings.map(({ name }) => name).toSorted()).toEqual(["Ben B", "ana"])
  expect(standings).toMatchObject(Array(2).fill({ games: 4, seats: 4, forfeits: 0, illegalMoves: 0 }))
  expect(matches[0].players.filter((name) => name === "house")).toHaveLength(3)
})

test("one that does not come back is waited for once, and forfeits", async () => {
  const news = []
  const wait = waiting(1, "native", (port) => {
    start(process.execPath, entrantFile, port, "ana", "game=tic-tac-toe", "once")
    return Effect.never
  })
  const { of } = await hold(ticTacToe, ["random"], {
    wait,
    games: 500,
    connectMillis: 100,
    onNews: (text) => news.push(text)
  })
  expect(of.ana).toMatchObject({ games: 500, forfeits: 499 })
  expect(news.filter((text) => text.includes("did not come back"))).toHaveLength(1)
})

test("it can start with those who have come, and a listed entrant's name is refused", async () => {
  let answer
  const wait = waiting(5, loveLetterDialect, (port) =>
    Effect.promise(async () => {
      const socket = connect(Number(port), "127.0.0.1")
      const lines = createInterface({ input: socket })
      await once(lines, "line")
      socket.write("LOGIN Strong\n")
      ;[answer] = await once(lines, "line")
      socket.destroy()
    })
  )
  const { standings } = await hold(loveLetter, ["strong"], { wait, games: 1 })
  expect(answer).toBe("ERROR")
  expect(standings).toMatchObject([{ name: "strong", wins: 1 }])
})

test("a move aimed at a player who has just hung up is not counted as illegal, but the next such move is", async () => {
  const script = async (port: string) => {
    const clients = ["a", "b", "c", "d", "e"].map((name) => Object.assign(new Client(Number(port)), { name }))
    for (const client of clients) client.send(`LOGIN ${client.name}`)
    const ids = await Promise.all(clients.map(async (client) => (await client.until("START")).split(" ")[1]))
    const [mover, leaver] = ["1", "2"].map((id) => clients[ids.indexOf(id)])
    await mover.until("YOUR MOVE")
    leaver.socket.destroy()
    await mover.until("ELIMINATED 2")
    const answers = [await mover.ask("CHOOSE BARON 2"), await mover.ask("CHOOSE PRIEST 2")]
    for (const { socket } of clients) socket.destroy()
    return { mover: mover.name, answers }
  }
  let played
  const wait = waiting(5, loveLetterDialect, (port) => ((played = script(port)), Effect.never))
  const { of } = await hold(loveLetter, [], { wait, games: 1 })
  const { mover, answers } = await played
  expect(answers).toEqual(["ERROR", "ERROR"])
  expect(of[mover].illegalMoves).toBe(1)
  expect(of[mover].incidents[0].detail).toContain("CHOOSE PRIEST 2")
})

test("a name is kept for whoever entered it", () => {
  const reception = new Reception(2, ["strong"], { connectMillis: 1, tell: () => {} })
  const call = (login: string, address: string) => {
    const caller = { login, connection: { peer: `${address}:1`, spent: false }, refusal: undefined }
    reception.receive({ ...caller, refuse: (reason) => (caller.refusal = reason) })
    return caller
  }
  const first = [call("ana", "192.0.2.1"), call("ben::secret", "192.0.2.2")]
  expect(call("ana", "192.0.2.1").refusal).toMatch(/connected already/)
  for (const { connection } of first) connection.spent = true

  expect(call("ANA", "192.0.2.9").refusal).toMatch(/another address/)
  expect(call("ben", "192.0.2.2").refusal).toMatch(/another password/)
  expect(call("strong+2", "192.0.2.9").refusal).toMatch(/Another entrant/)
  expect(call("eve", "192.0.2.9").refusal).toMatch(/full/)
  expect(call("ana", "192.0.2.1").refusal).toBeUndefined()
  expect(call("ben::secret", "192.0.2.7").refusal).toBeUndefined()
  expect(reception.close().map(({ name }) => name)).toEqual(["ana", "ben"])
})
