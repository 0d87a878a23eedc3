/**
 * `npm run bench [-- WORKLOAD...] [--runs N]`: Croupier beside Elixir and its npm peers. The sides take turns, because a
 * machine's speed drifts; each figure is the median of its runs.
 */
import { existsSync } from "node:fs"
import { cpus } from "node:os"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { type Measurement, percentile } from "./measure.ts"
import { type Command, croupierStart, freePort, isInstalled, node, pinned, resultOf, withServer } from "./programs.ts"
import type { Load } from "./rpslsLoad.ts"

type Side = "Croupier" | "Elixir" | "nact" | "XState" | "Colyseus"

interface Workload {
  readonly unit: string
  readonly lowerIsBetter: boolean
  /** A side with several setups is given the best of their medians. */
  readonly sides: Partial<Record<Side, ReadonlyArray<() => Promise<number>>>>
}

const actorWorkload = (name: string, peers: ReadonlyArray<"nact" | "XState">): Workload => {
  const value = (command: Command) => async (): Promise<number> => (await resultOf<Measurement>(command)).value
  const script = (file: string): Array<() => Promise<number>> => [value(node("--expose-gc", file, name))]
  return {
    unit: name === "memory" ? "bytes" : "ops/s",
    lowerIsBetter: name === "memory",
    sides: {
      Croupier: script("bench/dist/actors.js"),
      Elixir: [[], ["--erl", "+S 1"]].map((flags) => value(["elixir", ...flags, "bench/actors.exs", name])),
      ...Object.fromEntries(peers.map((peer) => [peer, script(`bench/peers/dist/${peer.toLowerCase()}.js`)]))
    }
  }
}

// One scheduler that never spins while idle, so that Elixir is charged only for its work.
const quietBeam = "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none"

const rpslsWorkload = (figure: "roundsPerCpuSecond" | "p99Ms", shape: ReadonlyArray<string>): Workload => {
  const play = (server: (port: number, folder: string) => Command, load: string) => [
    async (): Promise<number> => {
      const port = await freePort()
      const result = await withServer(
        (folder) => pinned(0, server(port, folder)),
        ({ pid }) => resultOf<Load>(pinned(1, node(load, `${port}`, `${pid}`, ...shape)))
      )
      // One round in five is a tie; any other share means that the server is not playing the game.
      if (result.dropped > 0 || !(Math.abs(result.tieShare - 0.2) < 0.02)) {
        throw new Error(`the run does not count: ${JSON.stringify(result)}`)
      }
      return result[figure]
    }
  ]
  const tcp = "bench/dist/rpslsTcp.js"
  const colyseus = (port: number, folder: string): Command =>
    node("bench/peers/dist/colyseusServer.js", `${port}`, join(folder, "log"))
  return {
    unit: figure === "p99Ms" ? "ms" : "rounds/CPU s",
    lowerIsBetter: figure === "p99Ms",
    sides: {
      Croupier: play((port, folder) => croupierStart(folder, { "rpsls-port": port }), tcp),
      Elixir: play(
        (port, folder) => ["elixir", "--erl", quietBeam, "bench/rpsls_server.exs", `${port}`, join(folder, "log")],
        tcp
      ),
      ...(figure === "roundsPerCpuSecond" && { Colyseus: play(colyseus, "bench/peers/dist/colyseusLoad.js") })
    }
  }
}

const workloads: Readonly<Record<string, Workload>> = {
  call: actorWorkload("call", ["nact"]),
  named_call: actorWorkload("named_call", []),
  cast: actorWorkload("cast", ["nact", "XState"]),
  ring: actorWorkload("ring", ["nact"]),
  spawn: actorWorkload("spawn", ["nact", "XState"]),
  restart: actorWorkload("restart", []),
  timer: actorWorkload("timer", []),
  memory: actorWorkload("memory", ["nact", "XState"]),
  rpsls: rpslsWorkload("roundsPerCpuSecond", ["200", "5"]),
  // A thousand matches that think for 150 ms on average offer 5,000 rounds a second.
  rpsls_p99: rpslsWorkload("p99Ms", ["1000", "5", "150"])
}

const absentSides = (): ReadonlyMap<Side, string> => {
  const absent = new Map<Side, string>()
  if (!isInstalled("elixir")) absent.set("Elixir", "elixir is not on the PATH")
  if (Number.parseInt(process.versions.node) < 22) absent.set("Colyseus", "it needs Node 22 or later")
  if (!existsSync("bench/peers/node_modules")) {
    for (const peer of ["nact", "XState", "Colyseus"] as const) absent.set(peer, "run npm ci --prefix bench/peers")
  }
  return absent
}

const measure = async (
  workload: Workload,
  runs: number,
  absent: ReadonlyMap<Side, string>
): Promise<Map<Side, number>> => {
  const setups = Object.entries(workload.sides)
    .filter(([side]) => !absent.has(side as Side))
    .flatMap(([side, ways]) => ways.map((run) => ({ side: side as Side, run, values: new Array<number>() })))
  for (let turn = 0; turn < runs; turn++) for (const setup of setups) setup.values.push(await setup.run())
  const better = workload.lowerIsBetter ? Math.min : Math.max
  const medians = new Map<Side, number>()
  for (const { side, values } of setups) {
    const median = percentile(values, 0.5)
    medians.set(side, better(median, medians.get(side) ?? median))
  }
  return medians
}

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" } }
})
const runs = Number(flags.runs)
if (!(runs >= 1) || positionals.some((name) => !Object.hasOwn(workloads, name))) {
  console.error(`Usage: npm run bench -- [--runs N] [${Object.keys(workloads).join(" | ")}]...`)
  process.exit(2)
}

const absent = absentSides()
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}; medians of ${runs}.`)
console.log("In brackets: how many times better Croupier is.")
for (const [side, why] of absent) console.log(`${side} is left out: ${why}.`)

const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 })

for (const name of positionals.length > 0 ? positionals : Object.keys(workloads)) {
  const workload = workloads[name]!
  const medians = await measure(workload, runs, absent)
  const ours = medians.get("Croupier")!
  const cells = Array.from(medians, ([side, value]) => {
    const ratio = workload.lowerIsBetter ? value / ours : ours / value
    return `${side} ${figure(value)}${side === "Croupier" ? "" : ` (${ratio.toFixed(2)})`}`.padEnd(27)
  })
  console.log(`${name.padEnd(11)}${workload.unit.padEnd(14)}${cells.join("")}`.trimEnd())
}
