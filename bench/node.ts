/** `npm run bench:node [-- tables | crowd | observe | startup]`: the shipped node, through each of its interfaces. */
import { setTimeout as sleep } from "node:timers/promises"
import { parseArgs } from "node:util"
import { percentile } from "./measure.ts"
import {
  type Command,
  croupierStart,
  freePort,
  node,
  outputOf,
  pinned,
  type Running,
  withProgram,
  withServer
} from "./programs.ts"
import type { TableLoad } from "./tableLoad.ts"

type Transport = "tcp" | "ws"

interface Node {
  readonly dashboard: URL
  readonly repl: (line: string) => Promise<string>
  readonly load: (transport: Transport, game: string, connections: number, seconds: number, thinkMs: number) => Command
}

const withNode = async <Result>(use: (running: Node) => Promise<Result>): Promise<Result> => {
  const ports = { tcp: await freePort(), ws: await freePort() }
  const start = (folder: string): Command => {
    const [program, ...args] = croupierStart(folder, { port: ports.tcp, "web-port": ports.ws })
    return pinned(0, [program, "--expose-gc", ...args])
  }
  return withServer(start, async ({ pid, printed }, folder) =>
    use({
      dashboard: new URL((await printed(/http\S+token=\S+/))[0]),
      repl: (line) => outputOf(pinned(1, node("dist/cli.js", "repl", "--data", folder, "-e", line))),
      load: (transport, ...shape) =>
        pinned(1, node("bench/dist/tableLoad.js", transport, `${ports[transport]}`, `${pid}`, ...shape.map(String)))
    })
  )
}

const millisOf = async (work: () => Promise<unknown>): Promise<number> => {
  const began = performance.now()
  await work()
  return Math.round(performance.now() - began)
}

const reportOf = async ({ printed }: Running): Promise<TableLoad> => JSON.parse((await printed(/^\{.*/))[0])

const show = (what: string, figures: object): void => console.log(what.padEnd(34), JSON.stringify(figures))

const tables = async (): Promise<void> => {
  for (const game of ["tic-tac-toe", "love-letter"]) {
    for (const transport of ["tcp", "ws"] as const) {
      for (const connections of [200, 2000]) {
        const load = await withNode((it) => withProgram(it.load(transport, game, connections, 4, 0), reportOf))
        show(`${game} ${transport} ${connections}`, load)
      }
    }
  }
}

/** By then each room's log has grown to its usual length. */
const settlingMillis = 45_000

/** Each connection moves once a second, so the seats of a turn-based game share the second between them. */
const crowd = async (): Promise<void> => {
  for (const [game, thinkMs] of [
    ["rpsls", 860],
    ["tic-tac-toe", 500],
    ["love-letter", 200]
  ] as const) {
    for (const transport of ["tcp", "ws"] as const) {
      const few = await withNode(({ load }) => withProgram(load(transport, game, 1500, 10, thinkMs), reportOf))
      show(`${game} ${transport} 1500`, few)
      const many = await withNode(async ({ load, repl }) => {
        const heap = async (): Promise<number> => Number.parseInt(await repl("gc(), process.memoryUsage().heapUsed"))
        const empty = await heap()
        return withProgram(load(transport, game, 15_000, 10, thinkMs), async (players) => {
          const played = await reportOf(players)
          await sleep(settlingMillis)
          return { ...played, heapEach: Math.round(((await heap()) - empty) / 15_000) }
        })
      })
      show(`${game} ${transport} 15000`, many)
    }
  }
}

const crowdOfProcesses = (count: number): string => `Effect.gen(function* () {
  const Idle = GenServer.make("Idle", { init: () => 0 })
  const supervisor = yield* DynamicSupervisor.startLink()
  yield* Process.unlink(supervisor)
  for (let i = 0; i < ${count}; i++) yield* DynamicSupervisor.startChild(supervisor, Idle.child())
})`

const observe = async (): Promise<void> => {
  for (const processes of [10_000, 100_000]) {
    const figures = await withNode(async ({ repl, load, dashboard }) => {
      const api = async (path: string): Promise<void> => {
        const url = new URL(`/observer/api/${path}&${dashboard.searchParams}`, dashboard)
        const response = await fetch(url)
        if (!response.ok) throw new Error(`${url.pathname} answered ${response.status}`)
        // The samples never end, so the first is timed.
        for await (const _ of response.body!) break
      }
      await repl(crowdOfProcesses(processes).replaceAll("\n", "; ").replace("{;", "{"))
      return withProgram(load("tcp", "tic-tac-toe", 20, 12, 10), async (players) => ({
        attachMs: await millisOf(() => repl("0")),
        treeMs: await millisOf(() => repl("tree")),
        wholeTreeMs: await millisOf(() => repl("tree --all")),
        psMs: await millisOf(() => repl("ps")),
        dashboardTreeMs: await millisOf(() => api("samples?width=20")),
        dashboardTableMs: await millisOf(() => api("processes?order=mailbox&reversed=false&filter=&offset=0&limit=50")),
        processes: JSON.parse(await repl("stats --json")).processes as number,
        worstMoveMs: (await reportOf(players)).worstMs
      }))
    })
    show(`observe ${processes}`, figures)
  }
}

const startup = async (): Promise<void> => {
  const help: Array<number> = []
  const ready: Array<number> = []
  for (let run = 0; run < 9; run++) {
    help.push(await millisOf(() => outputOf(node("dist/cli.js", "--help"))))
    const began = performance.now()
    const everyPort = { port: 0, "rpsls-port": 0, "love-letter-port": 0, "web-port": 0 }
    await withServer(
      (folder) => croupierStart(folder, everyPort),
      async () => ready.push(Math.round(performance.now() - began))
    )
  }
  show("startup", { helpMs: percentile(help, 0.5), readyMs: percentile(ready, 0.5) })
}

const parts: Readonly<Record<string, () => Promise<void>>> = { tables, crowd, observe, startup }
const { positionals } = parseArgs({ allowPositionals: true })
if (positionals.some((name) => !Object.hasOwn(parts, name))) {
  console.error(`Usage: npm run bench:node -- [${Object.keys(parts).join(" | ")}]...`)
  process.exit(2)
}
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]!()
