/**
 * Fills tables of any game over the native protocol, plays random legal moves, and prints one line of JSON.
 * It plays on until it is killed.
 * Arguments: tcp|ws PORT SERVER_PID GAME CONNECTIONS SECONDS MEAN_THINK_MS.
 */
import { once } from "node:events"
import { connect } from "node:net"
import { setTimeout as sleep } from "node:timers/promises"
import { WebSocket } from "ws"
import { percentile } from "./measure.ts"
import { cpuSeconds } from "./serverUsage.ts"

export interface TableLoad {
  readonly movesPerSecond: number
  readonly movesPerCpuSecond: number
  /** From sending a move to its OK. */
  readonly p99Ms: number
  readonly worstMs: number
  /** Moves that were refused, which is how a player who moved in time learns that it was timed out. */
  readonly refused: number
  readonly dropped: number
}

const [transport, port, pid, game, connections, seconds, thinkMs] = process.argv.slice(2)
const latencies: Array<number> = []
let refused = 0
let dropped = 0

type Say = (line: string) => void

const overTcp = (hear: (line: string) => void): Promise<Say> => {
  const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true }).setEncoding("latin1")
  let partial = ""
  socket.on("close", () => dropped++)
  socket.on("data", (chunk: string) => {
    const lines = (partial + chunk).split("\n")
    partial = lines.pop()!
    lines.forEach(hear)
  })
  return once(socket, "data").then(() => (line) => void socket.write(`${line}\n`))
}

const overWebSocket = (hear: (line: string) => void): Promise<Say> => {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { skipUTF8Validation: true })
  socket.on("close", () => dropped++).on("message", (frame: Buffer) => hear(frame.toString("latin1")))
  return once(socket, "message").then(() => (line) => socket.send(line))
}

const logIn = async (player: number): Promise<Say> => {
  let sentAt: number | undefined
  const move = (choice: string): void => {
    sentAt = performance.now()
    say(`MOVE ${choice}`)
  }
  const say: Say = await (transport === "ws" ? overWebSocket : overTcp)((line) => {
    if (line.startsWith("YOUR MOVE")) {
      const { legal } = JSON.parse(line.slice("YOUR MOVE".length)) as { legal: Array<string> }
      const choice = legal[Math.floor(Math.random() * legal.length)]!
      if (thinkMs === "0") move(choice)
      else setTimeout(move, (0.5 + Math.random()) * Number(thinkMs), choice)
    } else if (line === "OK" && sentAt !== undefined) {
      latencies.push(performance.now() - sentAt)
      sentAt = undefined
    } else if (line.startsWith("OVER")) say("AGAIN")
    else if (line.startsWith("ERROR")) refused++
  })
  say(`LOGIN player ${player}`)
  return say
}

const players: Array<Say> = []
while (players.length < Number(connections)) players.push(await logIn(players.length))
// Spread over three seconds, so that the tables do not all move in step.
for (const [index, say] of players.entries()) setTimeout(say, (3000 * index) / players.length, `JOIN ${game}`)
await sleep(6000)
latencies.length = 0
console.log("ready")
const cpu = cpuSeconds(Number(pid))
await sleep(Number(seconds) * 1000)
const load: TableLoad = {
  movesPerSecond: Math.round(latencies.length / Number(seconds)),
  movesPerCpuSecond: Math.round(latencies.length / (cpuSeconds(Number(pid)) - cpu)),
  p99Ms: Number(percentile(latencies, 0.99).toFixed(1)),
  worstMs: Number(latencies.reduce((a, b) => Math.max(a, b), 0).toFixed(1)),
  refused,
  dropped
}
console.log(JSON.stringify(load))
