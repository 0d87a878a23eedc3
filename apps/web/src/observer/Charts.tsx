import type { VNode } from "preact"
import type { Point } from "./useSamples.ts"

const charts: ReadonlyArray<{ title: string; unit: string; floor: number; of(point: Point): number }> = [
  { title: "Messages", unit: "a second", floor: 10, of: (point) => point.messagesPerSecond },
  { title: "Matches", unit: "in play", floor: 5, of: (point) => point.stats.gauges.matches ?? 0 },
  { title: "Memory", unit: "MB of heap", floor: 50, of: (point) => Math.round(point.stats.heapBytes / 1e6) },
  { title: "Event-loop delay", unit: "ms", floor: 20, of: (point) => point.longestDelayMillis }
]

/** Longer than this between two samples, and nobody was looking: the line breaks. */
const gapMillis = 5000

/** A new chart fills its width soon, and then takes in more and more time. */
const shortestSpan = 5000

const runs = (points: ReadonlyArray<Point>): Array<Array<Point>> => {
  const all: Array<Array<Point>> = []
  points.forEach((point, index) => {
    if (index === 0 || point.at - points[index - 1]!.at > gapMillis) all.push([])
    all.at(-1)!.push(point)
  })
  return all
}

/** The last minute. */
export const Charts = ({ points }: { points: ReadonlyArray<Point> }): VNode => {
  const last = points.at(-1)
  const span = Math.max(shortestSpan, last ? last.at - points[0]!.at : 0)
  return (
    <section class="charts" aria-label="The last minute">
      {charts.map((chart) => {
        const peak = Math.max(0, ...points.map((point) => chart.of(point)))
        const x = (point: Point): number => 100 - ((last!.at - point.at) / span) * 100
        const y = (point: Point): number => 30 - (chart.of(point) / Math.max(peak, chart.floor)) * 28
        return (
          <figure key={chart.title} class="panel chart">
            <figcaption>
              <span class="eyebrow">{chart.title}</span>
              <span class="muted small peak">peak {peak.toLocaleString("en")}</span>
              <span class="reading">
                <strong>{last ? chart.of(last).toLocaleString("en") : "–"}</strong>{" "}
                <span class="muted small">{chart.unit}</span>
              </span>
            </figcaption>
            <svg viewBox="0 0 100 31" preserveAspectRatio="none" aria-hidden="true">
              {runs(points).map((run, index) => {
                const line = `M${run.map((point) => `${x(point)} ${y(point)}`).join("L")}`
                return (
                  <g key={index}>
                    <path class="area" d={`${line}V31H${x(run[0]!)}z`} />
                    <path class="line" d={line} />
                  </g>
                )
              })}
            </svg>
          </figure>
        )
      })}
    </section>
  )
}
