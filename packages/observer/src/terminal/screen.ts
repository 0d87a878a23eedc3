import * as Effect from "effect/Effect"
import { emitKeypressEvents, type Key } from "node:readline"
import type * as Report from "../Report.ts"
import type { Connection } from "./connection.ts"
import { clip, hasColours, type Line, paint, widthOf } from "./text.ts"
import * as views from "./views.ts"

export type Live = "watch" | "top"

interface Viewport {
  readonly rows: number
  readonly columns: number
  /** The first row of the tree that is in sight. Drawing keeps it within the tree. */
  scroll: number
  ranking: "busiest" | "fullest"
}

const ranking = (sample: Report.Sample, which: Viewport["ranking"], most: number): Array<Line> => [
  [[which === "busiest" ? "Busiest" : "Fullest mailboxes", "cyan"]],
  ...(sample[which].length > 0
    ? views.loads(sample[which].slice(0, most))
    : [
        [
          [
            which === "busiest" ? "No process has had a message since the last look." : "Every mailbox is empty.",
            "dim"
          ] as const
        ]
      ])
]

/** One sample in full, for output that is not a terminal. */
export const still = (view: Live, sample: Report.Sample): Array<Line> => [
  ...views.headline(sample),
  [],
  ...views.tree(sample.tree),
  ...(view === "top" ? [[], ...ranking(sample, "busiest", 10)] : [])
]

const frame = (title: string, view: Live, sample: Report.Sample, port: Viewport): Array<Line> => {
  const head: Array<Line> = [[[title, "bold"]], ...views.headline(sample), []]
  const [columns, ...tree] = views.tree(sample.tree)
  const free = Math.max(1, port.rows - head.length - 2)
  // The ranking has up to half of the screen, or all that the tree leaves.
  const rankingRows = view === "top" ? Math.max(Math.min(Math.floor(free / 2), 13), free - tree.length) : 0
  const treeRows = free - rankingRows
  port.scroll = Math.max(0, Math.min(port.scroll, tree.length - treeRows))
  const body = [
    ...head,
    columns!,
    ...tree.slice(port.scroll, port.scroll + treeRows),
    ...(rankingRows > 3 ? [[], ...ranking(sample, port.ranking, rankingRows - 3)] : [])
  ]
  const keys = [
    " q leave",
    tree.length > treeRows && `↑ ↓ scroll (${port.scroll + 1}-${port.scroll + treeRows} of ${tree.length})`,
    view === "top" && `s show ${port.ranking === "busiest" ? "fullest mailboxes" : "busiest"}`
  ]
    .filter(Boolean)
    .join("   ")
  const footer: Line = [[keys + " ".repeat(Math.max(0, port.columns - widthOf([keys]))), "inverse"]]
  return [...Array.from({ length: port.rows - 1 }, (_, row) => body[row] ?? []), footer]
}

// The alternate screen, with no cursor, and no wrapping, should the terminal think a character wider than we do.
const enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
const leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"

/** Runs a `watch` or `top` line on the whole terminal, until the user leaves it. */
export const fullScreen = Effect.fnUntraced(function* (connection: Connection, line: string) {
  const { stdin, stdout } = process
  const place = { scroll: 0, ranking: "busiest" as Viewport["ranking"] }
  let latest: readonly [Live, Report.Sample] | undefined

  const draw = (): void => {
    if (latest === undefined) return
    const port: Viewport = { ...place, rows: stdout.rows || 24, columns: stdout.columns || 80 }
    const lines = frame(`${connection.node.name}  ${connection.node.folder}`, ...latest, port)
    place.scroll = port.scroll
    stdout.write(
      `\x1b[H${lines.map((line) => `\x1b[2K${paint(clip(line, port.columns), hasColours(stdout))}`).join("\r\n")}`
    )
  }

  const readKeys = Effect.callback<void>((resume) => {
    const page = Math.floor((stdout.rows || 24) / 2)
    const steps: Record<string, number> = {
      up: -1,
      k: -1,
      down: 1,
      j: 1,
      pageup: -page,
      pagedown: page,
      space: page,
      home: -Infinity,
      end: Infinity
    }
    const onKey = (_: string, { name = "", ctrl }: Key): void => {
      if (name === "q" || name === "escape" || (ctrl && (name === "c" || name === "d"))) {
        stdin.off("keypress", onKey)
        return resume(Effect.void)
      }
      if (name === "s") place.ranking = place.ranking === "busiest" ? "fullest" : "busiest"
      place.scroll += steps[name] ?? 0
      draw()
    }
    stdin.on("keypress", onKey)
    return Effect.sync(() => stdin.off("keypress", onKey))
  })

  yield* Effect.acquireRelease(
    Effect.sync(() => {
      emitKeypressEvents(stdin)
      stdin.setRawMode(true).resume()
      stdout.on("resize", draw).write(enterScreen)
    }),
    () =>
      Effect.sync(() => {
        stdout.off("resize", draw).write(leaveScreen)
        stdin.setRawMode(false).pause()
      })
  )
  const samples = connection.ask({ type: "run", line, json: false, interactive: true }, (output) => {
    if (output.view !== "watch" && output.view !== "top") return
    latest = [output.view, output.data]
    draw()
  })
  yield* Effect.raceFirst(samples, readKeys)
}, Effect.scoped)
