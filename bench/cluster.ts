/** A cluster's failover time, and the processor time of a move. It needs PostgreSQL, and Linux for /proc. */
import { readFileSync } from "node:fs"
import { loadavg } from "node:os"
import { setTimeout as sleep } from "node:timers/promises"
import { Postgres } from "../packages/cluster/test/support/Postgres.ts"
import { Program } from "../packages/cluster/test/support/Program.ts"
import { hallOf } from "../packages/engine-cluster/src/hall/Hosting.ts"
import { type GameNode, startNode } from "../packages/engine-cluster/test/support/nodes.ts"
import { movesAt, Seat } from "../packages/engine-cluster/test/support/Seat.ts"

const [postgres, cli] = await Promise.all([Postgres.start(), Program.build("apps/cli/src/main.ts")])
const [what = "all"] = process.argv.slice(2)

const until = async (test: () => boolean | Promise<boolean>): Promise<void> => {
  const deadline = performance.now() + 60_000
  while (!(await test())) {
    if (performance.now() > deadline) throw new Error("The cluster made no progress for a minute")
    await sleep(10)
  }
}

const startCluster = async (size: number): Promise<{ database: string; nodes: Array<GameNode> }> => {
  const database = await postgres.database()
  const nodes = await Promise.all(Array.from({ length: size }, () => startNode(cli, database)))
  const shared = `SELECT count(*) = 300 AND count(DISTINCT address) = ${size} FROM cluster_locks`
  await until(async () => (await postgres.query(database, shared)) === "t")
  await sleep(2000)
  return { database, nodes }
}

/** Tic Tac Toe, match after match, with both players of a table on one node. */
const seatTables = async (rooms: ReadonlyArray<string>, portOf: (room: string) => number, thinkMillis: number) => {
  const tables = rooms.map((room) => {
    const habits = { fallback: () => portOf(room), thinkMillis: () => thinkMillis * (0.5 + Math.random()) }
    return ["x", "o"].map((name) => new Seat(portOf(room), name, "tic-tac-toe", room, habits))
  })
  await until(() => tables.every((table) => movesAt(table) > 0))
  return tables
}

const named = (prefix: string, count: number): Array<string> => Array.from({ length: count }, (_, at) => prefix + at)

const dismiss = (tables: ReadonlyArray<ReadonlyArray<Seat>>): void => {
  for (const seat of tables.flat()) seat.leave()
  const [complaint] = tables.flat().flatMap(({ complaints }) => complaints)
  if (complaint) throw new Error(complaint)
}

/** The longest that a player in any of 200 matches waits for an answer, after one node of three gets the signal. */
const failover = async (signal: NodeJS.Signals): Promise<number> => {
  const { nodes } = await startCluster(3)
  const tables = await seatTables(named("r", 200), (room) => nodes[Number(room.slice(1)) % 2]!.native, 500)
  await sleep(3000 + Math.random() * 1000)
  nodes[2]!.running.child.kill(signal)
  const signalled = performance.now()
  await sleep(3000)
  const before = tables.map(movesAt)
  await until(() => tables.every((table, at) => movesAt(table) >= before[at]! + 2))
  const waits = tables.flat().flatMap(({ slowAnswers }) => slowAnswers.filter(({ at }) => at > signalled))
  const longest = Math.max(0, ...waits.map(({ at, millis }) => Math.min(millis, at - signalled)))
  dismiss(tables)
  await cli.killAll()
  return longest
}

/** In microseconds, with that of the children that have ended. A tick is a hundredth of a second. */
const processorTime = (pid: number | string): number => {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /, "").split(" ")
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * 10_000, 0)
}

const databaseTime = (): number => {
  const [main] = readFileSync(postgres.pidFile, "utf8").split("\n")
  const children = readFileSync(`/proc/${main}/task/${main}/children`, "utf8").trim().split(" ")
  return [main!, ...children].reduce((sum, pid) => sum + processorTime(pid), 0)
}

const cost = async (title: string, nodes: ReadonlyArray<GameNode>, portOf: (room: string) => number): Promise<void> => {
  for (const thinkMillis of [1000, 250]) {
    const tables = await seatTables(named(`${title.replace(/\W/g, "")}${thinkMillis}-`, 500), portOf, thinkMillis)
    const read = () => ({
      at: performance.now(),
      moves: movesAt(tables.flat()),
      nodes: nodes.reduce((sum, { running }) => sum + processorTime(running.child.pid!), 0),
      database: databaseTime()
    })
    await sleep(6000)
    const before = read()
    await sleep(8000)
    const after = read()
    const moves = after.moves - before.moves
    const each = (key: "nodes" | "database"): string => `${((after[key] - before[key]) / moves).toFixed(0)} µs`
    const rate = ((moves / (after.at - before.at)) * 1000).toFixed(0)
    console.log(
      `${title}: at ${rate} moves a second, ${each("nodes")} in the nodes and ${each("database")} in PostgreSQL`
    )
    dismiss(tables)
  }
}

const costs = async (): Promise<void> => {
  const alone = await startNode(cli, undefined)
  await cost("No cluster", [alone], () => alone.native)
  await cli.killAll()

  const { database, nodes } = await startCluster(2)
  const scouts = await seatTables(named("scout", 1000), () => nodes[0]!.native, 1000)
  const homes = JSON.parse(await postgres.query(database, "SELECT json_object_agg(hall, node) FROM croupier_rooms"))
  dismiss(scouts)
  const home = (room: string): number => Number(homes[hallOf(`tic-tac-toe/${room}`)] === nodes[1]!.address)
  await cost("Players on their room's node", nodes, (room) => nodes[home(room)]!.native)
  await cost("Players on another node", nodes, (room) => nodes[1 - home(room)]!.native)
  await cli.killAll()
}

try {
  console.log(`Node ${process.version}; load average before the run: ${loadavg()[0]!.toFixed(1)}`)
  for (const signal of what === "cost" ? [] : (["SIGKILL", "SIGSTOP", "SIGTERM"] as const)) {
    const seconds: Array<string> = []
    for (let run = 0; run < 3; run++) seconds.push(((await failover(signal)) / 1000).toFixed(1))
    console.log(`${signal}: the longest wait for an answer was ${seconds.join(", ")} s`)
  }
  if (what !== "failover") await costs()
} finally {
  await cli.remove()
  await postgres.remove()
}
process.exit()
