import { readdirSync, readFileSync, writeFileSync } from "node:fs"

/** What a scenario observed, in order. Each line is a label and a JSON value. */
export type Trace = ReadonlyArray<string>

/** The traces of one area, by the title of their scenario. */
export type Traces = ReadonlyMap<string, Trace>

const sortKeys = (_key: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value

export const line = (label: string, value: unknown): string => `${label}: ${JSON.stringify(value, sortKeys)}`

/** Says where two traces first part, or nothing if they are the same. */
export const difference = (
  expected: Trace | undefined,
  actual: Trace | undefined,
  side: string
): string | undefined => {
  if (expected === undefined) return "Elixir has no scenario with this title"
  if (actual === undefined) return `${side} has no scenario with this title`
  if (expected.length === 0) return "Elixir observed nothing"
  const longer = expected.length > actual.length ? expected : actual
  const at = longer.findIndex((_, index) => expected[index] !== actual[index])
  if (at === -1) return undefined
  return `event ${at + 1} differs\n  Elixir: ${expected[at] ?? "(none)"}\n  ${side}: ${actual[at] ?? "(none)"}`
}

const recordings = new URL("traces/", import.meta.url)

const fileOf = (area: string): URL => new URL(`${area}.trace`, recordings)

export const recordedAreas = (): ReadonlyArray<string> =>
  readdirSync(recordings).flatMap((file) => (file.endsWith(".trace") ? file.replace(/\.trace$/, "") : []))

export const save = (area: string, traces: Traces, version: string): void => {
  const blocks = [...traces].map(([title, trace]) => [title, ...trace].join("\n  "))
  const header = `# Recorded from ${version} by \`npm run conformance:record\`. Do not edit.`
  writeFileSync(fileOf(area), `${[header, ...blocks].join("\n\n")}\n`)
}

export const load = (area: string): Traces => {
  const [_header, ...blocks] = readFileSync(fileOf(area), "utf8").replaceAll("\r\n", "\n").trimEnd().split("\n\n")
  return new Map(blocks.map((block) => block.split("\n  ")).map(([title, ...trace]) => [title!, trace]))
}
