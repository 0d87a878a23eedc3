/**
 * Fills a journal by playing on a real node over loopback, then times the built command on it.
 *
 *     npm run bench:journal -- [--megabytes 1024] [--data DIR]
 *
 * A folder given with --data is kept, and is filled only as far as it falls short.
 */
import { History, Journal } from "@croupier/journal"
import { Server } from "@croupier/server"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { spawnSync } from "node:child_process"
import { mkdtempSync, rmSync } from "node:fs"
import { connect, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { fileURLToPath } from "node:url"
import { parseArgs } from "node:util"

const { values } = parseArgs({ options: { megabytes: { type: "string", default: "1024" }, data: { type: "string" } } })
const data = values.data ?? mkdtempSync(join(tmpdir(), "croupier-bench-"))
const segmentMegabytes = 8
const lastSegment = Math.ceil(Number(values.megabytes) / segmentMegabytes) + 1

const pick = <A>(choices: ReadonlyArray<A>): A => choices[Math.floor(Math.random() * choices.length)]!

const player = (port: number, first: string, answer: (line: string) => string | undefined): Socket => {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true })
  socket.write(first)
  createInterface(socket).on("line", (line) => {
    const reply = answer(line)
    if (reply !== undefined && socket.writable) socket.write(`${reply}\n`)
  })
  return socket
}

const nativeAnswer = (line: string): string | undefined => {
  if (line.startsWith("YOUR MOVE ")) return `MOVE ${pick(JSON.parse(line.slice("YOUR MOVE ".length)).legal)}`
  return line.startsWith("OVER ") ? "AGAIN" : undefined
}

const rpslsAnswer = (line: string): string | undefined =>
  line.startsWith("Ingrese") ? pick(["1", "2", "3", "4", "5"]) : undefined

const fill = Effect.gen(function* () {
  const { ports } = yield* Server
  const journal = yield* Journal
  const native = (game: string, length: number): Array<Socket> =>
    Array.from({ length }, (_, n) => player(ports.native!, `LOGIN ${game}-${n}\nJOIN ${game}\n`, nativeAnswer))
  if (journal.segment >= lastSegment) return
  const sockets = [
    ...native("love-letter", 50),
    ...native("tic-tac-toe", 100),
    ...Array.from({ length: 100 }, () => player(ports.rpsls!, "", rpslsAnswer))
  ]
  while (journal.segment < lastSegment) yield* Effect.sleep("100 millis")
  for (const socket of sockets) socket.end()
  // Two rounds of upkeep, in which the last full segment is archived.
  yield* Effect.sleep("2500 millis")
}).pipe(
  Effect.provide(
    Server.layer({ data, clock: 60_000, repl: false, ports: { native: 0, rpsls: 0, "love-letter": "off" } })
  ),
  Effect.timeout("20 minutes")
)

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url))
const reportMemory = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`

const time = (label: string, args: ReadonlyArray<string>, runs = 5): void => {
  const samples = Array.from({ length: runs }, () => {
    const started = performance.now()
    // Through a shell, because on Linux a child's peak memory starts at its parent's.
    const line = [process.execPath, "--import", reportMemory, cli, ...args, "--data", data]
    const { status, stderr } = spawnSync("sh", ["-c", '"$@"; exit $?', "sh", ...line], {
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8"
    })
    if (status !== 0) throw new Error(`croupier ${args.join(" ")} ended with status ${status}: ${stderr}`)
    return { ms: Math.round(performance.now() - started), peakMegabytes: Math.round(Number(stderr) / 1024) }
  })
  console.log(JSON.stringify({ workload: label, ...samples.toSorted((a, b) => a.ms - b.ms)[runs >> 1] }))
}

const measure = Effect.gen(function* () {
  const ids = new Map<string, Array<string>>()
  yield* Stream.runForEach(History.ofFolder(data).matches(), ({ game, id }) =>
    Effect.sync(() => (ids.get(game) ?? ids.set(game, []).get(game)!).push(id))
  )
  const matches = Object.fromEntries([...ids].map(([game, { length }]) => [game, length]))
  console.log(JSON.stringify({ megabytes: (lastSegment - 1) * segmentMegabytes, matches }))

  const started = performance.now()
  const opened = yield* Effect.scoped(Effect.map(Journal.open({ data }), () => performance.now()))
  console.log(JSON.stringify({ workload: "open the journal", ms: Math.round(opened - started) }))
  time("matches --last 20", ["matches", "--last", "20"])
  time("matches", ["matches"], 3)
  time("matches --json", ["matches", "--json"], 3)
  for (const [game, all] of ids) time(`replay ${game}`, ["replay", all[all.length >> 1]!])
  time("replay --all", ["replay", "--all"], 1)
})

try {
  await Effect.runPromise(Effect.andThen(fill, measure))
} finally {
  if (values.data === undefined) rmSync(data, { recursive: true, force: true })
}
