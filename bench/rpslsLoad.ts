/**
 * Plays RPSLS against a server on loopback, over any transport, and prints one line of JSON.
 * Arguments: PORT SERVER_PID [MATCHES=200] [SECONDS=5] [MEAN_THINK_MS=0].
 *
 * `roundsPerCpuSecond` charges the server for its own processor time only, so it holds when the load is the bottleneck.
 * Flat out, `p99Ms` is only the depth of the queue: compare it with a think time, at one offered rate.
 */
import { setTimeout as sleep } from "node:timers/promises"
import { percentile } from "./measure.ts"
import { cpuSeconds, residentMegabytes } from "./serverUsage.ts"

export interface Seat {
  hear(line: string, say: (move: string) => void): void
  dropped(): void
}

export interface Load {
  readonly matches: number
  readonly roundsPerSecond: number
  readonly roundsPerCpuSecond: number
  readonly p99Ms: number
  readonly tieShare: number
  readonly dropped: number
  readonly rssMb: number
}

const warmUpMillis = 1500

/** `connect` resolves once the server has seated the player, so that players 2n and 2n + 1 meet. */
export const playRpsls = async (connect: (port: number, seat: Seat) => Promise<unknown>): Promise<never> => {
  const [port = 0, pid = 0, matches = 200, seconds = 5, thinkMs = 0] = process.argv.slice(2).map(Number)
  const lastMoveAt = new Float64Array(matches)
  const latencies: Array<number> = []
  let verdicts = 0
  let ties = 0
  let dropped = 0

  for (let player = 0; player < matches * 2; player++) {
    const match = player >> 1
    const move = (say: (move: string) => void): void => {
      lastMoveAt[match] = performance.now()
      say(`${1 + Math.floor(Math.random() * 5)}`)
    }
    await connect(port, {
      dropped: () => void dropped++,
      hear: (line, say) => {
        if (line.startsWith("Ingrese")) {
          if (thinkMs === 0) move(say)
          else setTimeout(move, Math.random() * 2 * thinkMs, say)
        } else if (line === "Haz ganado." || line === "Perdiste" || line === "Empate") {
          if (line === "Empate") ties++
          // An odd stride samples both seats of a match.
          if (verdicts++ % 7 === 0) latencies.push(performance.now() - lastMoveAt[match]!)
        }
      }
    })
  }

  await sleep(warmUpMillis)
  latencies.length = 0
  const start = { verdicts, cpu: cpuSeconds(pid) }
  await sleep(seconds * 1000)
  const rounds = (verdicts - start.verdicts) / 2
  const load: Load = {
    matches,
    roundsPerSecond: Math.round(rounds / seconds),
    roundsPerCpuSecond: Math.round(rounds / (cpuSeconds(pid) - start.cpu)),
    p99Ms: Number(percentile(latencies, 0.99).toFixed(2)),
    tieShare: Number((ties / verdicts).toFixed(3)),
    dropped,
    rssMb: residentMegabytes(pid)
  }
  console.log(JSON.stringify(load))
  process.exit(0)
}
