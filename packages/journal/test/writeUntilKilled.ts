// A node for crash.test.ts: it appends as fast as it can, and prints each entry's number once the gate lets it through.
import * as Effect from "effect/Effect"
import { writeSync } from "node:fs"
import { Journal } from "../src/Journal.ts"

const program = Effect.gen(function* () {
  const journal = yield* Journal.open({
    data: process.argv[2]!,
    segmentBytes: Number(process.argv[3]),
    reserveBytes: 0
  })
  const { logs } = journal
  const stdout = { write: (text: string) => void writeSync(1, text), end: () => {} }
  const connection = journal.connect({ port: 0, protocol: "test", peer: "parent" }, stdout)
  journal.onCondition((condition) => stdout.write(`${condition}\n`))
  const epoch = logs.claim("room")
  const { from, entries } = logs.load("room")!
  if (from + entries.length === 0) {
    logs.startMatch("room", epoch, { id: journal.newMatchId(), game: "count", room: "room", players: [], seq: 0 })
  }
  const step = (seq: number) => {
    logs.trim("room", epoch, seq)
    logs.append("room", epoch, seq, `${seq}`)
    connection.send(`${seq}`)
    if (seq % 100 === 0) void journal.upkeep()
    journal.afterFlush(() => step(seq + 1))
  }
  step(from + entries.length)
  return yield* Effect.never
})

Effect.runFork(Effect.scoped(program))
