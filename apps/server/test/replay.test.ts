import { Replay } from "@croupier/engine"
import { dialects, games, ticTacToe } from "@croupier/games"
import { History, type MatchSummary } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Stream from "effect/Stream"
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Server } from "../src/index.ts"

const root = temporaryFolder(afterAll)
const data = join(root, "played")
const segmentIn = (folder: string) => join(folder, "journal", "00000001.jsonl")
const rules = { games, dialects }

const dial = (port: number) => {
  const socket = connect(port, "127.0.0.1").on("error", () => {})
  const lines = createInterface(socket)[Symbol.asyncIterator]()
  const heard: Array<string> = []
  const until = async (start: string): Promise<string> => {
    const { value, done } = await lines.next()
    if (done) throw new Error(`The server hung up before ${start}, after ${heard.join(" | ")}`)
    heard.push(value)
    return value.startsWith(start) ? value : until(start)
  }
  const ask = (line: string, answer = "OK") => (socket.write(`${line}\n`), until(answer))
  return { socket, heard, until, ask }
}

const node = async () => {
  const ports = { native: 0, rpsls: 0, "love-letter": 0 }
  const runtime = ManagedRuntime.make(Server.layer({ data, ports, clock: 60_000, repl: false, reserveBytes: 0 }))
  const server = await runtime.runPromise(Server.useSync((listening) => listening))
  const sit = async (name: string, table: string) => {
    const player = dial(server.ports.native!)
    await player.ask(`LOGIN ${name}`)
    return { ...player, token: JSON.parse((await player.ask(`JOIN ${table}`)).slice(3)).token as string }
  }
  return { ports: server.ports, sit, stop: () => runtime.dispose() }
}

/** Plays five matches on a real node, with a restart amid the last two. */
const play = async () => {
  const first = await node()

  const [felipe, renan] = [await first.sit("Felipe", "tic-tac-toe won"), await first.sit("Renan", "tic-tac-toe won")]
  await felipe.ask("MOVE 1")
  await renan.ask("MOVE 1", "ERROR")
  for (const [turn, cell] of [8, 0, 7, 2].entries()) await [renan, felipe][turn % 2]!.ask(`MOVE ${cell}`)

  const slow = await first.sit("Slow", "tic-tac-toe late clock=20ms")
  await first.sit("Quick", "tic-tac-toe late")
  await slow.until("OVER")
  await slow.ask("MOVE 4", "ERROR")

  const one = dial(first.ports.rpsls!)
  await one.until("Esperando")
  const two = dial(first.ports.rpsls!)
  await Promise.all([one.ask("1\n2", "Haz ganado"), two.ask("3\n2", "Empate")])
  two.socket.end()
  await one.until("Jugador 2 desconectado")

  const ana = await first.sit("Ana", "love-letter open seats=5")
  const others = await Promise.all(["Bo", "Cy", "Di", "Ed"].map((name) => first.sit(name, "love-letter open")))
  await Promise.all([ana, ...others].map((player) => player.until("EVENT")))
  await ana.ask("LIST")

  const [x, o] = [await first.sit("X", "tic-tac-toe resumed"), await first.sit("O", "tic-tac-toe resumed")]
  await x.ask("MOVE 0")
  await first.stop()

  const second = await node()
  const [x2, o2] = [dial(second.ports.native!), dial(second.ports.native!)]
  await o2.ask("DETAILS")
  await Promise.all([x2.ask(`RESUME ${x.token}`), o2.ask(`RESUME ${o.token}`)])
  for (const [turn, cell] of [3, 1, 4, 2].entries()) await [o2, x2][turn % 2]!.ask(`MOVE ${cell}`)
  await o2.until("OVER")
  await second.stop()
  return ana
}

const read = <A, E>(stream: Stream.Stream<A, E, History>, folder = data) =>
  Stream.runCollect(stream).pipe(Effect.provide(History.layer(folder)), Effect.runPromise)

let ana: Awaited<ReturnType<typeof play>>
let matches: Array<MatchSummary>
const matchOf = (name: string) => matches.find(({ players }) => players.includes(name))!

beforeAll(async () => {
  ana = await play()
  matches = await read(History.ofFolder(data).matches())
})

const shown = async (name: string) =>
  (await read(Replay.show(matchOf(name), rules))).flatMap((item) => (item._tag === "Line" ? [item] : []))

it("finds the server right in every match, one at a time and in one pass", async () => {
  const checked = await read(Replay.checkAll(rules))
  expect(checked.map(({ verdict }) => [verdict.status, verdict.problems])).toEqual(Array(5).fill(["right", []]))
  for (const one of checked) {
    expect(one.verdict.lines).toBeGreaterThan(4)
    expect((await read(Replay.show(one.match, rules))).at(-1)).toEqual(one)
  }
})

it("gives the reason for an error", async () => {
  expect(await shown("Felipe")).toContainEqual(
    expect.objectContaining({ kind: "refused", seat: 1, text: "Cell 1 is taken" })
  )
})

it("shows a move that came after the timeout that ended the match, and how late", async () => {
  const own = await read(Replay.transcript(matchOf("Slow"), 0))
  expect(own.map(({ kind, text }) => `${kind} ${text}`).slice(-7)).toEqual([
    "removed missed the clock",
    expect.stringMatching(/^out STATE/),
    expect.stringMatching(/^out OVER/),
    "in MOVE 4",
    expect.stringMatching(/^late \d+$/),
    expect.stringMatching(/^refused /),
    expect.stringMatching(/^out ERROR finished/)
  ])
})

it("gives a player of a match in play only the lines that they were sent", async () => {
  const own = await read(Replay.transcript(matchOf("Ana"), 0))
  const sent = own.filter(({ kind }) => kind === "out").map(({ text }) => text.replace(/sha256:\w+/, ana.token))
  expect(sent).toEqual(ana.heard)
  expect(own.filter(({ seat, transition }) => seat !== 0 || transition).map(({ text }) => text)).toEqual([
    "the node starts again"
  ])
})

it("shows the seed only once the match is over", async () => {
  const seeds = async (name: string) => (await shown(name)).filter(({ text }) => text.includes("seed"))
  expect([(await seeds("Ana")).length, (await seeds("Felipe")).length]).toEqual([0, 1])
})

it("leaves unchecked a match whose rules are missing or have changed", async () => {
  for (const others of [[], [{ ...ticTacToe, version: ticTacToe.version + 1 }]]) {
    const replay = await read(Replay.show(matchOf("Felipe"), { games: others, dialects }))
    expect(replay.length).toBeGreaterThan(20)
    expect(replay.at(-1)).toMatchObject({ verdict: { status: "unchecked" } })
  }
})

describe("an altered journal", () => {
  const early = (_: string, head: string, at: string) => `${head}${Number(at) - 5000}`
  const alterations: Array<[string, string | RegExp, string | typeof early, string]> = [
    ["the winner", /("end",.*?"winners":)\[0\]/, "$1[1]", "is recorded as finished, won by Renan"],
    ["a native line", '"out","STATE",{"board":[null,"x', '"out","STATE",{"board":[null,"o', "Felipe was sent"],
    [
      "a dialect's line",
      '"Haz ganado."',
      '"Perdiste"',
      'player 1 was sent "Perdiste", but the rules give "Haz ganado."'
    ],
    ["a line left out", /.*"out","OVER.*\n/, "", "Felipe was never sent: OVER"],
    ["a line put in", /(.*)"out","OVER.*\n/, '$&$1"out","EVENT 1"]\n', "but the rules give nothing"],
    ["a move as sent", '"in","MOVE 8"', '"in","MOVE 5"', "Renan was played the move 8, but had sent 5"],
    ["a move as typed ahead", '"in","3"', '"in","4"', "player 2 was played the move 3, but had sent 4"],
    ["a move as taken", '"move":"8"', '"move":"1"', "which the rules refuse: Cell 1 is taken"],
    ["a move left out", /.*"move":"8".*\n/, "", "An input is missing"],
    [
      "a refused move",
      /("in","MOVE )1("\]\n(?:.*"tick".*\n)?.*"refused")/,
      "$15$2",
      "Renan was refused the legal move 5"
    ],
    ["a timeout's time", /("t":"timeout","at":)(\d+)/, early, "Slow was timed out"],
    ["the seed", /("t":"start".*?"seed":")\w{8}(.*"game":"love-letter")/, "$1abcdef01$2", "but the rules give"],
    ["a record's syntax", '"out","Empate"]', '"out","Emp', "cannot be read"],
    ["an input's shape", '"move":"8"', '"move":8', "is not one that a match can have"]
  ]

  const problemsAfter = async (name: string, alter: (text: string) => string) => {
    const folder = join(root, name)
    mkdirSync(join(folder, "journal"), { recursive: true })
    writeFileSync(segmentIn(folder), alter(readFileSync(segmentIn(data), "utf8")))
    const wrong = (await read(Replay.checkAll(rules), folder)).filter(({ verdict }) => verdict.status === "wrong")
    expect(wrong).toHaveLength(1)
    return wrong[0]!.verdict.problems.map(({ text }) => text).join("\n")
  }

  it.each(alterations)("is caught by %s", async (name, from, to, problem) => {
    expect(await problemsAfter(name, (text) => text.replace(from, to as string))).toContain(problem)
  })

  it("is caught by a punctual move that was passed over", async () => {
    const problem = await problemsAfter("punctual", (text) => {
      const [, slow] = /^\[(\d+),"in","LOGIN Slow"/m.exec(text)!
      const prompt = new RegExp(`^\\[${slow},"out","YOUR MOVE.*\\n`, "m")
      const start = /"t":"start","at":(\d+).*"name":"Slow"/.exec(text)![1]
      return text.replace(prompt, `$&[0,"tick",${start},1]\n[${slow},"in","MOVE 4"]\n`)
    })
    expect(problem).toBe("Slow was timed out, but had sent the move 4 in time")
  })
})
