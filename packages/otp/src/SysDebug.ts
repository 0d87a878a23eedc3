import type * as Duration from "effect/Duration"
import { debugOf, type Hook, type Statistics } from "./internal/debug.ts"
import type { TraceEvent } from "./internal/events.ts"
import { peersOf } from "./internal/links.ts"
import { ask, type Request } from "./internal/system.ts"
import { defaultTimeout } from "./internal/time.ts"
import type { Address, Pid } from "./Pid.ts"

export type { Hook, Statistics }

export interface Status {
  readonly pid: Pid
  readonly behaviour: string
  readonly status: "running" | "suspended"
  readonly parent: Pid | undefined
  readonly links: ReadonlyArray<Pid>
  /** As the server's `redact` shows it. */
  readonly state: unknown
  readonly tracing: boolean
  readonly statistics: Statistics | undefined
  readonly log: ReadonlyArray<TraceEvent>
}

export const getStatus = <To extends Address>(
  server: To,
  timeout: Duration.Input = defaultTimeout
): Request<Status, To> =>
  ask(server, "getStatus", timeout, (it): Status => {
    const { tracing, statistics, log } = debugOf(it)
    return {
      pid: it,
      behaviour: it.behaviour.name,
      status: it.suspension === undefined ? "running" : "suspended",
      parent: it.parent,
      links: peersOf(it),
      state: it.shownState,
      tracing,
      statistics,
      log
    }
  })

/** Logs each message, reply and new state of the server, or stops doing so. */
export const trace = <To extends Address>(
  server: To,
  enabled: boolean,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> => ask(server, "trace", timeout, (it) => debugOf(it).setTracing(enabled))

/** Begins counting messages from zero, or stops. */
export const statistics = <To extends Address>(
  server: To,
  enabled: boolean,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> => ask(server, "statistics", timeout, (it) => debugOf(it).setCounting(enabled))

/** Nothing, unless `statistics` is on. */
export const getStatistics = <To extends Address>(
  server: To,
  timeout: Duration.Input = defaultTimeout
): Request<Statistics | undefined, To> => ask(server, "getStatistics", timeout, (it) => debugOf(it).statistics)

/** Keeps the server's latest events: 10 for `true`, or as many as given. `false` stops, and forgets them. */
export const log = <To extends Address>(
  server: To,
  keep: boolean | number,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> => ask(server, "log", timeout, (it) => debugOf(it).setLogLength(keep === true ? 10 : Number(keep)))

/** The events that `log` has kept, oldest first. */
export const getLog = <To extends Address>(
  server: To,
  timeout: Duration.Input = defaultTimeout
): Request<ReadonlyArray<TraceEvent>, To> => ask(server, "getLog", timeout, (it) => debugOf(it).log)

/** Calls `hook` in the server for each event. One that throws is dropped. */
export const install = <To extends Address>(
  server: To,
  hook: Hook,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> => ask(server, "install", timeout, (it) => debugOf(it).install(hook))

export const remove = <To extends Address>(
  server: To,
  hook: Hook,
  timeout: Duration.Input = defaultTimeout
): Request<void, To> => ask(server, "remove", timeout, (it) => debugOf(it).remove(hook))

/** Switches off the trace, the statistics, the log and every hook. */
export const noDebug = <To extends Address>(server: To, timeout: Duration.Input = defaultTimeout): Request<void, To> =>
  ask(server, "noDebug", timeout, (it) => debugOf(it).clear())
