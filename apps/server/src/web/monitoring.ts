/** For load balancers and Prometheus. Neither answer holds a name or a secret, so neither needs one. */
import { Engine } from "@croupier/engine"
import { Journal } from "@croupier/journal"
import { Source } from "@croupier/observer"
import { Health } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Response from "effect/http/HttpServerResponse"
import * as Metric from "effect/Metric"
import * as PrometheusMetrics from "effect/observability/PrometheusMetrics"
import { performance } from "node:perf_hooks"

const verdict = (status: number, words: string): Response.HttpServerResponse => Response.text(`${words}\n`, { status })

/** Checking walks the tree, and anyone may ask, so askers share an answer for a moment. */
export const health = Effect.map(Effect.cachedWithTTL(Health.check, "500 millis"), (check) =>
  Effect.zipWith(Engine, check, ({ mode, journal }, { status }) => {
    if (mode !== "running") return verdict(503, "stopping")
    if (status === "down") return verdict(503, "down")
    if (journal.holding) return verdict(503, "the journal cannot be written")
    return verdict(200, status === "healthy" && journal.condition === "ok" ? "ok" : "degraded")
  })
)

const gauge = (name: string, description: string, value: number): Effect.Effect<void> =>
  Metric.update(Metric.gauge(name, { description }), value)

const total = (name: string, description: string, value: number): Effect.Effect<void> =>
  Metric.update(Metric.counter(`${name}_total`, { description }), value)

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

/** Read at each scrape into a registry of its own, so that play pays nothing for them. */
export const metrics = Effect.gen(function* () {
  const stats = yield* (yield* Source.Source).stats
  const journal = yield* Journal
  const { user, system } = process.cpuUsage()
  const record = Effect.all([
    gauge("processes", "Living processes", stats.processes),
    gauge("timers", "Timers and timeouts that are armed", stats.timers),
    gauge("run_queue", "Processes that are ready to run", stats.runQueue),
    total("spawned", "Processes started", stats.spawned),
    total("messages", "Messages handled", stats.messages),
    total("restarts", "Restarts by supervisors", stats.restarts),
    total("crashes", "Processes that crashed", stats.crashes),
    total("stalls", "Handlers that held the event loop too long", stats.stalls),
    ...Object.entries(stats.gauges).map(([name, value]) => gauge(snakeCase(name), `The node's ${name} now`, value)),
    gauge("journal_backlog_bytes", "Records that wait for the disk", journal.backlogBytes),
    gauge("journal_ok", "1 while the disk has room and keeps up", Number(journal.condition === "ok")),
    gauge("heap_bytes", "JavaScript heap in use", stats.heapBytes),
    gauge("resident_bytes", "Resident memory", stats.rssBytes),
    total("cpu_seconds", "Processor time", (user + system) / 1e6),
    total(
      "event_loop_busy_seconds",
      "Time that the event loop was not idle",
      performance.eventLoopUtilization().active / 1000
    ),
    gauge("uptime_seconds", "Time since the start", stats.uptimeSeconds)
  ])
  const text = yield* Effect.andThen(record, PrometheusMetrics.format({ prefix: "croupier" })).pipe(
    Effect.provideService(Metric.MetricRegistry, new Map())
  )
  return Response.text(text, { contentType: "text/plain; version=0.0.4; charset=utf-8" })
})
