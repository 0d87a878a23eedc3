import type { WordHelp } from "../internal/protocol.ts"
import type * as Report from "../Report.ts"
import { type Column, count, fields, type Line, paragraph, type Span, type Style, table } from "./text.ts"

const name = ({ label, pid }: Report.Ref): string => `${label} <${pid}>`

const names = ({ count: all, first }: Report.Some<Report.Ref>, most = first.length): string =>
  all === 0 ? "none" : first.slice(0, most).map(name).join(", ") + (all > most ? ` and ${count(all - most)} more` : "")

const clockTime = (at: string): string => {
  const time = new Date(at)
  return `${time.toTimeString().slice(0, 8)}.${String(time.getMilliseconds()).padStart(3, "0")}`
}

const megabytes = (bytes: number): string => `${count(Math.round(bytes / 1e6))} MB`

const uptime = (seconds: number): string => {
  const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor)
  if (days) return `${days}d ${hours}h`
  return hours ? `${hours}h ${minutes}m` : `${minutes ? `${minutes}m ` : ""}${seconds % 60}s`
}

const statusStyles: Partial<Record<Report.TreeRow["status"], Style>> = {
  idle: "dim",
  busy: "green",
  calling: "green",
  suspended: "yellow",
  restarting: "yellow",
  stopped: "red"
}

const status = (value: Report.TreeRow["status"]): Span => [value, statusStyles[value]]

/** A figure that is 0 when all is well. */
const warning = (value: number): Span => [count(value), value === 0 ? "dim" : "yellow"]

/** The `├─` and `│` before each row. Going backwards tells whether a row has a later sibling. */
const branches = (rows: ReadonlyArray<Report.TreeRow>): Array<string> => {
  const goesOn: Array<boolean> = []
  const drawn = rows.toReversed().map(({ depth }) => {
    let trunk = ""
    for (let level = 1; level < depth; level++) trunk += goesOn[level] ? "│  " : "   "
    const branch = depth === 0 ? "" : trunk + (goesOn[depth] ? "├─ " : "└─ ")
    goesOn.length = depth
    goesOn[depth] = true
    return branch
  })
  return drawn.reverse()
}

const describe = (row: Report.TreeRow): Line => {
  if (row.folded) return [[`… ${count(row.folded)} more`, "dim"]]
  if (row.status === "heading") return [[`(${row.label})`, "dim"]]
  const kind = row.strategy ?? row.behaviour
  const telling = kind !== undefined && kind !== "Process" && !row.label.startsWith(kind)
  return [[row.label, row.behaviour?.endsWith("Supervisor") ? "cyan" : undefined], telling ? [` (${kind})`, "dim"] : ""]
}

export const tree = (rows: ReadonlyArray<Report.TreeRow>): Iterable<Line> => {
  const drawn = branches(rows)
  type Drawn = readonly [Report.TreeRow, string]
  const unlessHeading =
    (cell: (row: Report.TreeRow) => Span) =>
    ([row]: Drawn): Line =>
      row.status === "heading" ? [] : [cell(row)]
  return table<Drawn>(
    [
      { title: "PROCESS", cell: ([row, branch]) => [[branch, "dim"], ...describe(row)] },
      { title: "PID", right: true, cell: ([{ pid }]) => (pid === null ? [] : [`<${pid}>`]) },
      { title: "MAILBOX", right: true, cell: unlessHeading((row) => warning(row.mailbox)) },
      { title: "RESTARTS", right: true, cell: unlessHeading((row) => warning(row.restarts)) },
      { title: "STATUS", cell: unlessHeading((row) => (row.folded ? "" : status(row.status))) }
    ],
    rows.map((row, index) => [row, drawn[index]!])
  )
}

const processColumns: ReadonlyArray<Column<Report.Process>> = [
  { title: "PID", right: true, cell: ({ pid }) => [`<${pid}>`] },
  { title: "LABEL", cell: ({ label }) => [label] },
  { title: "BEHAVIOUR", cell: ({ behaviour }) => [behaviour] },
  { title: "STATUS", cell: (row) => [status(row.status)] },
  { title: "MAILBOX", right: true, cell: ({ mailbox }) => [warning(mailbox)] },
  { title: "HANDLED", right: true, cell: ({ handled }) => [count(handled)] }
]

export function* processes(rows: ReadonlyArray<Report.Process>, all: number): Generator<Line, void> {
  if (all === 0) return yield ["No process matches."]
  yield* table(processColumns, rows)
  if (all > rows.length) yield [[`… ${count(all - rows.length)} more; use a filter, --sort, --limit or --all`, "dim"]]
}

export const loads = (rows: ReadonlyArray<Report.Load>): Iterable<Line> =>
  table<Report.Load>(
    [
      ...processColumns.filter(({ title }) => title !== "BEHAVIOUR"),
      { title: "PER SECOND", right: true, cell: ({ rate }) => [count(rate)] }
    ],
    rows
  )

export const info = (process: Report.Info): Array<Line> => {
  const { waitingOn, handling, parent } = process
  const idle = process.status === "idle" ? "a message" : null
  const entries: Array<[string, Span | null]> = [
    ["behaviour", process.behaviour],
    ["name", process.name],
    ["status", status(process.status)],
    ["handling", handling],
    ["waits on", waitingOn ? `the reply to ${waitingOn.request} from ${name(waitingOn)}` : idle],
    ["mailbox", warning(process.mailbox)],
    ["handled", count(process.handled)],
    ["traps exits", process.trapsExits ? "yes" : "no"],
    ["parent", parent === null ? null : `<${parent}>`],
    ["links", names(process.links)],
    ["monitors", names(process.monitors)],
    ["monitored by", names(process.monitoredBy)]
  ]
  return [[[name(process), "bold"]], ...fields(entries.filter((entry): entry is [string, Span] => entry[1] !== null))]
}

export const mailbox = ({ count: all, first }: Report.Some<string>): Array<Line> => {
  if (all === 0) return [["The mailbox is empty."]]
  const more = all > first.length ? paragraph(`… ${count(all - first.length)} more; use --limit`, "dim") : []
  return [...first.map((message, index): Line => [[`${index + 1}`.padStart(4), "dim"], "  ", message]), ...more]
}

const traceStyles = { received: "cyan", replied: "green", state: "dim", skipped: "yellow", exited: "red" } as const

export const trace = ({ at, event, text }: Report.Trace): Array<Line> => [
  [[clockTime(at), "dim"], " ", [event.padEnd(8), traceStyles[event]], " ", text]
]

export const killed = (report: Report.Killed): Array<Line> => {
  const sequel = {
    restarted: `It was restarted as <${report.newPid}>.`,
    restarting: "Its supervisor has yet to restart it.",
    supervisorGaveUp: "That used up its restarts, so its supervisor gave up on it; see crashes.",
    notRestarted: "No supervisor restarted it."
  }[report.outcome]
  return [
    [`Killed ${name(report)}. ${sequel}`],
    ...(report.alsoExited.count > 0 ? [[`Its links brought down ${names(report.alsoExited, 8)}.`]] : []),
    ...(report.alsoRestarted.count > 0 ? [[`Also restarted: ${names(report.alsoRestarted, 8)}.`]] : [])
  ]
}

export const steered = (process: Report.Process): Array<Line> => [
  [`${name(process)} is ${process.status === "suspended" ? "suspended; its messages wait until resume" : "running"}.`]
]

const crashLine = (crash: Report.Crash): Line => [
  [clockTime(crash.at), "dim"],
  " ",
  [name(crash), "bold"],
  " ",
  [crash.reason, "red"]
]

export const crashes = (reports: ReadonlyArray<Report.Crash>): Array<Line> => {
  if (reports.length === 0) return [["No process has crashed."]]
  return reports.flatMap((crash) => {
    const frames = crash.stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? []
    const details: Array<[string, Span]> = frames.slice(0, 4).map((frame) => ["", [frame.trim(), "dim"]])
    if (crash.state !== null) details.unshift(["state", crash.state])
    if (crash.lastMessage !== null) details.unshift(["last message", crash.lastMessage])
    return [crashLine(crash), ...fields(details).map((line) => ["  ", ...line])]
  })
}

export const stats = (totals: Report.Stats): Array<Line> =>
  fields([
    ["up", uptime(totals.uptimeSeconds)],
    ...(["processes", "spawned", "messages", "restarts", "crashes", "stalls", "timers"] as const).map(
      (key) => [key, count(totals[key])] as const
    ),
    ["run queue", count(totals.runQueue)],
    ["heap", megabytes(totals.heapBytes)],
    ["resident", megabytes(totals.rssBytes)],
    ...Object.entries(totals.gauges).map(([key, value]) => [key, count(value)] as const)
  ])

/** The totals at the head of a live screen. */
export const headline = ({ stats: totals, ...sample }: Report.Sample): Array<Line> => {
  const figures = (...entries: Array<[string, Span]>): Line =>
    entries.flatMap(([key, value]): Line => [[`${key} `, "dim"], value, "   "])
  const gauges = Object.entries(totals.gauges).map(([key, value]): [string, Span] => [key, count(value)])
  return [
    figures(
      ["processes", count(totals.processes)],
      ["messages/s", count(sample.messagesPerSecond)],
      ["restarts", warning(totals.restarts)],
      ["crashes", warning(totals.crashes)]
    ),
    figures(
      ["up", uptime(totals.uptimeSeconds)],
      ["cpu", `${sample.cpuPercent}%`],
      ["heap", megabytes(totals.heapBytes)],
      ["loop delay", `${count(sample.longestDelayMillis)} ms`]
    ),
    ...(gauges.length > 0 ? [figures(...gauges)] : []),
    ...(sample.lastCrash ? [[["last crash ", "dim"] as const, ...crashLine(sample.lastCrash)]] : [])
  ]
}

export const help = (words: ReadonlyArray<WordHelp>, bindings: ReadonlyArray<string>, width: number): Array<Line> => {
  const split = words.map(({ usage, summary }) => ({
    summary,
    head: usage.replace(/ \[--.*/, ""),
    flags: usage.match(/\[--.*/)?.[0]
  }))
  const indent = Math.max(...split.map(({ head }) => head.length)) + 2
  const list = split.flatMap(({ head, summary, flags }): Array<Line> => [
    [[head.padEnd(indent), "cyan"], summary],
    ...(flags ? [[" ".repeat(indent), [flags, "dim"] as const]] : [])
  ])
  if (words.length === 1) return list
  const notes = [
    "A PROCESS is a pid or a label. Every word takes --json. Tab completes, Ctrl-C cancels, and exit or Ctrl-D leaves.",
    `Any other line is JavaScript, run on the node. An Effect is run if it is the line's value or is awaited. _ is the last value. In scope: ${bindings.join(", ")}.`
  ]
  const wrapped = new RegExp(`\\S.{0,${Math.max(20, Math.min(width, 100)) - 2}}(?=\\s|$)`, "g")
  return [...list, ...notes.flatMap((note) => [[], ...note.match(wrapped)!.map((line) => [line])])]
}

export const objects = (rows: ReadonlyArray<Readonly<Record<string, unknown>>>): Iterable<Line> =>
  table(
    [...new Set(rows.flatMap(Object.keys))].map((key) => ({
      title: key.toUpperCase(),
      right: typeof rows[0]![key] === "number",
      cell: ({ [key]: value }: (typeof rows)[number]) => [
        typeof value === "string" ? value : (JSON.stringify(value) ?? "")
      ]
    })),
    rows
  )
