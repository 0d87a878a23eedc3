import { spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import * as Trace from "./Trace.ts"

export interface Run {
  readonly version: string
  readonly areas: ReadonlyMap<string, Trace.Traces>
}

interface Output {
  readonly elixir: string
  readonly otp: string
  readonly traces: ReadonlyArray<{ area: string; title: string; events: ReadonlyArray<[string, unknown]> }>
}

const script = fileURLToPath(new URL("elixir/run.exs", import.meta.url))

const quit = (message: string): never => {
  console.error(message)
  return process.exit(1)
}

/** Runs the named areas, or all of them, on the `elixir` that the PATH has. Ends the program if that fails. */
export const run = async (only: ReadonlyArray<string>): Promise<Run> => {
  const child = spawn("elixir", [script, ...only], { stdio: ["ignore", "pipe", "inherit"] })
  const [json, [status]] = await Promise.all([text(child.stdout), once(child, "close")]).catch((error: Error) =>
    quit(`Could not run elixir (${error.message}); put Elixir 1.19 on the PATH, or use \`npm test\`, which needs none.`)
  )
  if (status !== 0) quit("Not every scenario finished on Elixir; its errors are above.")
  const { elixir, otp, traces } = JSON.parse(json) as Output
  const areas = new Map<string, Map<string, Trace.Trace>>()
  for (const { area, title, events } of traces) {
    const trace = events.map(([label, value]) => Trace.line(label, value))
    areas.set(area, (areas.get(area) ?? new Map()).set(title, trace))
  }
  const unknown = only.find((area) => !areas.has(area))
  if (unknown !== undefined) quit(`There is no area "${unknown}"; the areas are the files in conformance/traces.`)
  return { version: `Elixir ${elixir} on Erlang/OTP ${otp}`, areas }
}
