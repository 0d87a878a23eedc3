/**
 * What every tool reads a node through. It asks nothing of the processes, so a stuck one can be read; it walks a large
 * node in slices; and while nobody reads, all it does is note crashes.
 */
import { Inspect, Otp, type Pid } from "@croupier/otp"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { getHeapStatistics } from "node:v8"
import { kill, requireServer, steer } from "./internal/actions.ts"
import { CrashLog } from "./internal/crashes.ts"
import { find, info, matching } from "./internal/processes.ts"
import { samples } from "./internal/samples.ts"
import { Best, sliced } from "./internal/slices.ts"
import { trace, type TraceOptions } from "./internal/trace.ts"
import { tree } from "./internal/tree.ts"
import type { ObserverError } from "./ObserverError.ts"
import * as Report from "./Report.ts"

export type { TraceOptions }

export interface TreeOptions {
  readonly from?: Pid | undefined
  /** How many children of a supervisor are listed before the rest are folded. The default is 20. */
  readonly width?: number | undefined
}

export class Source extends Context.Service<
  Source,
  {
    /** The process with this pid (`12` or `<12>`), label or name. */
    find(target: string): Effect.Effect<Pid, ObserverError>
    tree(options?: TreeOptions): Stream.Stream<Report.TreeRow>
    /** In pid order, those whose pid, label, behaviour or status contains `filter`. */
    processes(filter?: string): Stream.Stream<Report.Process>
    /** The first `limit` of those in another order. */
    ranking(
      order: Report.Order | ((a: Report.Process, b: Report.Process) => number),
      limit: number,
      filter?: string
    ): Effect.Effect<Report.Some<Report.Process>>
    info(pid: Pid): Effect.Effect<Report.Info>
    /** A server's state, as its `redact` shows it. See `Value` for ways to print it. */
    state(pid: Pid): Effect.Effect<unknown, ObserverError>
    mailbox(pid: Pid, limit: number): Effect.Effect<Report.Some<string>>
    trace(pid: Pid, options: TraceOptions): Stream.Stream<Report.Trace>
    /** The latest, oldest first. The last 50 are kept. */
    crashes(count: number): Effect.Effect<ReadonlyArray<Report.Crash>>
    readonly stats: Effect.Effect<Report.Stats>
    /** The totals, the tree and the busiest processes, again and again. */
    samples(every: Duration.Input, tree?: TreeOptions): Stream.Stream<Report.Sample>
    /** These three are logged. */
    kill(pid: Pid): Effect.Effect<Report.Killed>
    suspend(pid: Pid): Effect.Effect<void, ObserverError>
    resume(pid: Pid): Effect.Effect<void, ObserverError>
    /** Adds figures to `stats`, in place of any earlier ones under `name`. They are read only when someone asks. */
    addGauges(name: string, read: Effect.Effect<Readonly<Record<string, number>>>): Effect.Effect<void>
  }
>()("@croupier/observer/Source") {}

const make = Effect.gen(function* () {
  const otp = yield* Otp.Otp
  const clock = yield* Effect.clockWith(Effect.succeed)
  const startedAt = clock.currentTimeMillisUnsafe()
  const crashLog = new CrashLog()
  const counts = { crashes: 0, stalls: 0 }
  const gaugeReaders = new Map<string, Effect.Effect<Readonly<Record<string, number>>>>()

  const unsubscribe = Inspect.subscribe(otp, ["Crashed", "GaveUp", "Stalled"], (event) => {
    if (event._tag === "Stalled") return void counts.stalls++
    if (event._tag === "Crashed") counts.crashes++
    crashLog.add(event, clock.currentTimeMillisUnsafe())
  })
  yield* Effect.addFinalizer(() => Effect.sync(unsubscribe))

  const stats = Effect.gen(function* () {
    // A gauge that is broken or stuck must not hide the figures that would explain it.
    const gauges = yield* Effect.forEach(gaugeReaders.values(), (read) =>
      Effect.catchCause(Effect.timeout(read, "500 millis"), () => Effect.succeed({}))
    )
    return {
      ...Inspect.stats(otp),
      ...counts,
      uptimeSeconds: Math.floor((clock.currentTimeMillisUnsafe() - startedAt) / 1000),
      heapBytes: getHeapStatistics().used_heap_size,
      rssBytes: process.memoryUsage.rss(),
      gauges: Object.assign({}, ...gauges) as Record<string, number>
    }
  })
  const rows = (options?: TreeOptions): Stream.Stream<Report.TreeRow> =>
    sliced(() => tree(otp, options?.from, options?.width ?? 20))
  const processes = (filter = ""): Stream.Stream<Report.Process> => sliced(() => matching(otp, filter))
  const lastCrash = Effect.sync(() => crashLog.latest(1)[0] ?? null)

  return Source.of({
    find: (target) => find(otp, target),
    tree: rows,
    processes,
    ranking: Effect.fnUntraced(function* (order, limit, filter) {
      const best = new Best(limit, typeof order === "string" ? Report.orders[order] : order)
      const count = yield* processes(filter).pipe(
        Stream.map((process) => best.offer(process)),
        Stream.runCount
      )
      return { count, first: best.items }
    }),
    info: (pid) => Effect.sync(() => info(pid)),
    state: (pid) => Effect.map(requireServer(pid, "state"), () => Inspect.state(pid)),
    mailbox: (pid, limit) =>
      Effect.sync(() => ({
        count: Inspect.summary(pid).mailbox,
        first: Inspect.mailbox(pid, limit).map(Inspect.formatMessage)
      })),
    trace,
    crashes: (count) => Effect.sync(() => crashLog.latest(count)),
    stats,
    samples: (every, options) =>
      samples(otp, Effect.all({ stats, lastCrash, tree: Stream.runCollect(rows(options)) }), every),
    kill: (pid) => kill(otp, pid),
    suspend: (pid) => steer("suspend", pid),
    resume: (pid) => steer("resume", pid),
    addGauges: (name, read) => Effect.sync(() => void gaugeReaders.set(name, read))
  })
})

/** It lives outside the supervision tree, so that no crash takes the record of crashes with it. */
export const layer: Layer.Layer<Source, never, Otp.Otp> = Layer.effect(Source, make)
