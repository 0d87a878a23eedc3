import * as Elixir from "./Elixir.ts"
import * as Trace from "./Trace.ts"

const { version, areas } = await Elixir.run(process.argv.slice(2))
for (const [area, traces] of areas) {
  Trace.save(area, traces, version)
  console.log(`${area}: recorded ${traces.size} scenarios from ${version}`)
}
