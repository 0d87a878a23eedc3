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

type Run = () => Promise<number>

const valueOf =
  (command: Command): Run =>
  async () =>
    (await resultOf<Measurement>(command)).value

const onNode = (...args: Array<string>): Array<Run> => [valueOf(node("--expose-gc", ...args))]

const onElixir = (...args: Array<string>): Array<Run> =>
  [[], ["--erl", "+S 1"]].map((flags) => valueOf(["elixir", ...flags, ...args]))

const actorWorkload = (name: string, peers: ReadonlyArray<"nact" | "XState">): Workload => ({
  unit: name === "memory" ? "bytes" : "ops/s",
  lowerIsBetter: name === "memory",
  sides: {
    Croupier: onNode("bench/dist/actors.js", name),
    Elixir: onElixir("bench/actors.exs", name),
    ...Object.fromEntries(peers.map((peer) => [peer, onNode(`bench/peers/dist/${peer.toLowerCase()}.js`, name)]))
  }
})

/** Each feature at its usual size, and at ten times that. */
const features: Readonly<Record<string, Workload>> = Object.fromEntries(
  Object.entries({
    effect_handler: 100_000,
    generator_handler: 100_000,
    large_state: 100_000,
    selective_receive: 100_000,
    task: 20_000,
    task_stream: 20_000,
    state_machine: 100_000,
    postponed: 100_000,
    dispatch: 10_000,
    stop: 100_000,
    idle_servers: 100_000,
    idle_processes: 100_000
  }).flatMap(([name, usual]) =>
    [usual, usual * 10].map((size): [string, Workload] => [
      `${name}/${size}`,
      {
        unit: name.startsWith("idle") ? "bytes" : "ops/s",
        lowerIsBetter: name.startsWith("idle"),
        sides: {
          Croupier: onNode("bench/dist/features.js", name, `${size}`),
          // Elixir takes most of a minute to stop 100,000 children.
          ...(name !== "stop" && { Elixir: onElixir("bench/features.exs", name, `${size}`) })
        }
      }
    ])
  )
)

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

const headline: Readonly<Record<string, Workload>> = {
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

const workloads = { ...headline, ...features }

/** A word picks the workload of that name at every size; `features` picks them all. */
const pickedBy = (word: string): Array<string> =>
  word === "features"
    ? Object.keys(features)
    : Object.keys(workloads).filter((name) => `${name}/`.startsWith(`${word}/`))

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
if (!(runs >= 1) || positionals.some((word) => pickedBy(word).length === 0)) {
  console.error(`Usage: npm run bench -- [--runs N] [${Object.keys(headline).join(" | ")} | features]...`)
  process.exit(2)
}

const absent = absentSides()
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}; medians of ${runs}.`)
console.log("In brackets: how many times better Croupier is.")
for (const [side, why] of absent) console.log(`${side} is left out: ${why}.`)

const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 })

for (const name of positionals.length > 0 ? positionals.flatMap(pickedBy) : Object.keys(headline)) {
  const workload = workloads[name]!
  const medians = await measure(workload, runs, absent)
  const ours = medians.get("Croupier")!
  const cells = Array.from(medians, ([side, value]) => {
    const ratio = workload.lowerIsBetter ? value / ours : ours / value
    return `${side} ${figure(value)}${side === "Croupier" ? "" : ` (${ratio.toFixed(2)})`}`.padEnd(27)
  })
  console.log(`${name.padEnd(27)}${workload.unit.padEnd(14)}${cells.join("")}`.trimEnd())
}
