import { parseCommand } from "@croupier/engine"
import { Random } from "@croupier/game-kit"
import { dialects } from "@croupier/games"
import { expect, it } from "vitest"
import { local, startNode } from "./node.ts"

const oddities = [
  "",
  " ",
  "\t",
  "\r",
  "=",
  "==",
  "-1",
  "1e9",
  "NaN",
  "__proto__",
  "constructor",
  "\0",
  "\u001b[2J",
  "\u202e",
  "é",
  "🎲",
  '"',
  "\\",
  "a/b",
  "x".repeat(70)
]

const vocabularies = {
  native: {
    starts: [
      "LOGIN",
      "login",
      "JOIN rpsls",
      "JOIN tic-tac-toe",
      "JOIN love-letter",
      "JOIN",
      "WATCH rpsls",
      "RESUME",
      "MOVE",
      "MOVE",
      "PLAY",
      "AGAIN",
      "LEAVE",
      "DETAILS"
    ],
    words: [
      "r",
      "r",
      "1",
      "2",
      "4",
      "bots=yes",
      "rounds=1",
      "clock=1m",
      "seats=2",
      "level=random",
      "GUARD",
      "tok_",
      "rpsls"
    ]
  },
  "love-letter": {
    starts: ["LOGIN", "CHOOSE", "CHOOSE GUARD", "CHOOSE BARON", "CHOOSE PRIEST", "CHOOSE PRINCE", "choose"],
    words: ["1", "2", "3", "4", "5", "6", "KING", "BARON", "GUARD", "HANDMAIDEN", "ala", "ola"]
  },
  rpsls: { starts: ["1", "2", "3", "4", "5", "6"], words: ["1", "piedra"] }
}

const lineOf = (random, { starts, words }) =>
  [
    random.pick(random.int(1, 8) === 1 ? oddities : starts),
    ...Array.from({ length: random.int(0, 2) }, () => random.pick(random.int(1, 4) === 1 ? oddities : words))
  ].join(random.pick([" ", " ", " ", "  ", ""]))

it("reads any line as a command or a refusal, and the same with stray spaces", () => {
  const random = Random.quick(Random.make("parsers"))
  const parsers = { native: parseCommand, ...Object.fromEntries(dialects.map(({ name, decode }) => [name, decode])) }
  for (const [protocol, parse] of Object.entries(parsers)) {
    for (let count = 0; count < 2000; count++) {
      const line = lineOf(random, vocabularies[protocol]).trim()
      const parsed = parse(line)
      expect(parsed._tag).toMatch(/^(Success|Failure|Login|Move|Bad)$/)
      if (protocol !== "rpsls") expect(JSON.stringify(parse(line.replaceAll(" ", "   ")))).toBe(JSON.stringify(parsed))
    }
  }
})

it.each(Object.keys(vocabularies))(
  "survives noise on the %s port, answers each line once, and leaks nothing",
  async (protocol) => {
    const node = await startNode(local)
    const before = node.stats()
    const random = Random.quick(Random.make("noise", protocol))
    const client = async () => {
      const connection = node.connect(protocol)
      const lines = Array.from({ length: 90 }, () => Buffer.from(`${lineOf(random, vocabularies[protocol])}\n`))
      for (const line of lines) if (line.length > 3 && random.int(1, 20) === 1) line[1] = 0xff
      const bytes = Buffer.concat(lines)
      for (let at = 0; at < bytes.length;) {
        connection.socket.write(bytes.subarray(at, (at += random.int(1, 60))))
        await new Promise(setImmediate)
      }
      connection.socket.end()
      const heard = await connection.toEnd()
      expect(heard.join("")).not.toMatch(/\p{Control}/u)
      if (protocol === "rpsls" || heard.some((line) => line.startsWith("FINAL"))) return
      const commands = lines.filter((line) => String(line).trim() !== "")
      expect(heard.filter((line) => /^(OK|ERROR)\b/.test(line))).toHaveLength(commands.length)
    }
    await Promise.all(Array.from({ length: 20 }, client))
    for (let step = 0; step < 12; step++) await node.advance(60_000)
    expect(node.logs).toEqual([])
    expect(node.stats()).toMatchObject({ processes: before.processes, timers: before.timers, restarts: 0 })
  }
)
