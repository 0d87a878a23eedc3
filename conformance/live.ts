/** Runs the scenarios on Elixir and on the port, on the real clock. Arguments, if any, name the areas to run. */
import * as Effect from "effect/Effect"
import * as Elixir from "./Elixir.ts"
import * as Port from "./Port.ts"
import { areas } from "./port/areas.ts"
import * as Trace from "./Trace.ts"
import { judge, type Suite } from "./verdict.ts"

const only = process.argv.slice(2)
const isWanted = (area: string): boolean => only.length === 0 || only.includes(area)
const sideBySide = { concurrency: "unbounded" } as const

const runPort: Effect.Effect<Suite> = Effect.forEach(
  Object.entries(areas).filter(([area]) => isWanted(area)),
  ([area, scenarios]) =>
    Effect.forEach(
      scenarios,
      (it) => Effect.map(Port.runLive(it), (trace) => [it.title, trace] as const),
      sideBySide
    ).pipe(Effect.map((traces) => [area, new Map(traces)] as const)),
  sideBySide
).pipe(Effect.map((entries) => new Map(entries)))

const [elixir, port] = await Promise.all([Elixir.run(only), Effect.runPromise(runPort)])
const recording = new Map(
  Trace.recordedAreas()
    .filter(isWanted)
    .map((area) => [area, Trace.load(area)])
)
const { failed, lines } = judge(elixir.areas, { "the port": port, "the recording": recording })
console.log([elixir.version, ...lines].join("\n"))
process.exitCode = failed === 0 ? 0 : 1
