import { BadReturnValue, type HasPid, type Pid, Process, type Reason, StartError } from "@croupier/otp"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as Predicate from "effect/Predicate"
import * as Trace from "../../Trace.ts"

/** What one scenario has observed and logged. */
export class Recording {
  readonly events: Array<readonly [label: string, value: unknown]> = []
  readonly names = new Map<Pid, string>()
  readonly logs: Array<string> = []
  /** Measured times are rounded down to a multiple of this. */
  readonly resolution: number

  constructor(resolution: number) {
    this.resolution = resolution
  }

  readonly logger: Logger.Logger<unknown, void> = Logger.map(Logger.formatSimple, (text) => void this.logs.push(text))

  get trace(): Trace.Trace {
    return this.events.map(([label, value]) => Trace.line(label, this.plain(value)))
  }

  /** Spells a value as Elixir's side spells its counterpart. */
  private plain(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value ?? null
    if (Array.isArray(value)) return value.map((item) => this.plain(item))
    if (Process.isExit(value)) return this.plain(["EXIT", value.from, value.reason])
    if (Process.isDown(value)) return this.plain(["DOWN", value.pid, value.reason])
    if (Predicate.isTagged(value, "Shutdown")) return ["shutdown", this.plain((value as Reason.Shutdown).detail)]
    if (Predicate.isTagged(value, "Crash")) return this.plain(Cause.squash((value as Reason.Crash).cause))
    if (Predicate.isTagged(value, "NoProcess")) return "noproc"
    if (value instanceof BadReturnValue) return "bad_return_value"
    if (value instanceof StartError) return this.plain([value.process, value.reason])
    if (value instanceof Error) return ["raised", value.message]
    if ("pid" in value) return this.names.get((value as HasPid).pid) ?? "<pid>"
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.plain(item)]))
  }
}

export class Recorder extends Context.Service<Recorder, Recording>()("conformance/Recorder") {}

/** Adds an event to the trace, and returns the value. */
export const observe = <A>(label: string, value: A): Effect.Effect<A, never, Recorder> =>
  Recorder.useSync(({ events }) => {
    events.push([label, value])
    return value
  })

/** Says how the trace writes a process. The second one to take the name `a` is written `<a 2>`. */
export const nickname = <P extends HasPid>(process: P, name: string): Effect.Effect<P, never, Recorder> =>
  Recorder.useSync(({ names }) => {
    const earlier = [...names.values()].filter((other) => other.split(/[<> ]/)[1] === name).length
    names.set(process.pid, earlier === 0 ? `<${name}>` : `<${name} ${earlier + 1}>`)
    return process
  })

/** Takes the text of what the scenario's processes have logged. */
export const logs: Effect.Effect<ReadonlyArray<string>, never, Recorder> = Recorder.useSync((it) => it.logs.splice(0))
