import * as Trace from "./Trace.ts"

/** The traces of a whole suite, by area. */
export type Suite = ReadonlyMap<string, Trace.Traces>

export interface Verdict {
  readonly failed: number
  readonly lines: ReadonlyArray<string>
}

/** Holds each of the `others` to Elixir's traces. A scenario that only one side has fails. */
export const judge = (elixir: Suite, others: Readonly<Record<string, Suite>>): Verdict => {
  const suites = [elixir, ...Object.values(others)]
  const lines: Array<string> = []
  let [passed, failed] = [0, 0]
  for (const area of new Set(suites.flatMap((suite) => [...suite.keys()]))) {
    lines.push(area)
    for (const title of new Set(suites.flatMap((suite) => [...(suite.get(area)?.keys() ?? [])]))) {
      const differences = Object.entries(others).flatMap(
        ([side, suite]) => Trace.difference(elixir.get(area)?.get(title), suite.get(area)?.get(title), side) ?? []
      )
      if (differences.length === 0) passed++
      else failed++
      lines.push(`  ${differences.length === 0 ? "ok  " : "FAIL"} ${title}`)
      lines.push(...differences.flatMap((text) => text.split("\n")).map((text) => `       ${text}`))
    }
  }
  return { failed, lines: [...lines, `${passed} passed, ${failed} failed`] }
}
