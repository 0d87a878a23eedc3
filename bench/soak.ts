/**
 * Plays many matches on a real node while killing its GameServers, then checks that nobody could have noticed.
 * Arguments: [MATCHES=10000] [AT_ONCE=1000] [KILLS_PER_SECOND=50]. It fails if any check does.
 */
import { Directory, History, MatchStore, Replay } from "@croupier/engine"
import { dialects, games } from "@croupier/games"
import { Inspect, Otp, type Pid, Process } from "@croupier/otp"
import { Server } from "@croupier/server"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as Stream from "effect/Stream"
import { randomInt } from "node:crypto"
import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { node, resultOf } from "./programs.ts"
import type { Played } from "./soakPlayers.ts"

const [matches = 10_000, atOnce = 1000, killsPerSecond = 50] = process.argv.slice(2).map(Number)

/** Played before the heap is first measured, so that compiled code and caches do not count as a leak. */
const warmUpMatches = Math.ceil(matches / 10)
const heapSlack = 0.1

const heapMegabytes = (): number => {
  gc!()
  gc!()
  return Number((process.memoryUsage().heapUsed / 2 ** 20).toFixed(1))
}

const gameServers = (otp: Otp.Otp["Service"]): Array<Pid> =>
  [...Inspect.processes(otp)].filter((pid) => Inspect.summary(pid).behaviour === "GameServer")

/** Goes by the time that has passed, so that a busy node gets no fewer kills. */
const killAtRandom = Effect.fnUntraced(function* (tally: { kills: number }) {
  const otp = yield* Otp.Otp
  const began = performance.now()
  while (true) {
    yield* Effect.sleep("100 millis")
    const servers = gameServers(otp)
    while (servers.length > 0 && tally.kills < ((performance.now() - began) / 1000) * killsPerSecond) {
      Process.exitUnsafe(servers.splice(randomInt(servers.length), 1)[0]!, "kill")
      tally.kills++
    }
  }
})

const storm = Effect.fnUntraced(function* (count: number) {
  const { ports, admission } = yield* Server
  const directory = yield* Directory
  const tally = { kills: 0 }
  const killer = yield* Effect.forkChild(killAtRandom(tally))
  const began = performance.now()
  const words = [ports.native, ports["love-letter"], count, atOnce].map(String)
  const played = yield* Effect.promise(() =>
    resultOf<Played>(node(join(import.meta.dirname, "soakPlayers.js"), ...words))
  )
  const seconds = Number(((performance.now() - began) / 1000).toFixed(1))
  yield* Fiber.interrupt(killer)
  for (let wait = 0; wait < 100 && admission.open + directory.size > 0; wait++) yield* Effect.sleep("100 millis")
  // A closed room's new GameServer waits 5 s for members, and one that was killed too often is revived within 30 s.
  const store = yield* MatchStore
  const otp = yield* Otp.Otp
  const settled = Effect.map(store.live, (rooms) => rooms.length === 0 && gameServers(otp).length === 0)
  for (let wait = 0; wait < 45 && !(yield* settled); wait++) yield* Effect.sleep("1 second")
  const { processes } = Inspect.stats(otp)
  return { ...played, ...tally, seconds, processes, heap: heapMegabytes() }
})

const audit = Effect.gen(function* () {
  const tally = { finished: 0, right: 0, timeouts: 0 }
  yield* Stream.runForEach(Replay.checkAll({ games, dialects }), ({ match, verdict }) =>
    Effect.sync(() => {
      if (match.end?.status === "finished") tally.finished++
      if (verdict.status === "right") tally.right++
      else console.error(match.id, verdict.problems[0])
    })
  )
  yield* Stream.runForEach((yield* History).everything, ({ events }) =>
    Effect.sync(() => {
      for (const event of events) {
        if (event.kind === "entry" && (event.entry as { t: string }).t === "timeout") tally.timeouts++
      }
    })
  )
  return tally
})

const soak = Effect.fnUntraced(function* (data: string) {
  const ports = { native: 0, "love-letter": 0, rpsls: "off" } as const
  const { idle, warm, end } = yield* Effect.gen(function* () {
    const idle = Inspect.stats(yield* Otp.Otp)
    return { idle, warm: yield* storm(warmUpMatches), end: yield* storm(matches) }
  }).pipe(Effect.provide(Server.layer({ data, ports, repl: false })), Effect.provide(Logger.layer([])))
  const { finished, right, timeouts } = yield* Effect.provide(audit, History.layer(data))

  const total = matches + warmUpMatches
  const faults = warm.errors + warm.cutShort + end.errors + end.cutShort
  console.log(
    `${matches} matches after ${warmUpMatches} to warm up, ${atOnce} at a time: ` +
      `${end.moves} moves and ${end.kills} GameServers killed in ${end.seconds} s`
  )
  const checks: ReadonlyArray<readonly [boolean, string]> = [
    [finished === total, `${finished} of ${total} matches finished`],
    [right === total, `${right} of ${total} replays check`],
    [timeouts === 0, `${timeouts} players timed out`],
    [faults === 0, `${faults} errors or lost connections`],
    [end.processes === idle.processes, `${idle.processes} processes before, ${end.processes} after`],
    [end.heap <= warm.heap * (1 + heapSlack), `${warm.heap} MB of heap before, ${end.heap} MB after`]
  ]
  for (const [holds, text] of checks) console.log(`${holds ? "ok  " : "FAIL"}  ${text}`)
  if (!checks.every(([holds]) => holds)) process.exitCode = 1
})

await Effect.runPromise(
  Effect.acquireUseRelease(
    Effect.promise(() => mkdtemp(join(tmpdir(), "croupier-soak-"))),
    soak,
    (data) => Effect.promise(() => rm(data, { recursive: true }))
  )
)
