/** The node's words reach the terminal only through `Line`s, and so only through `printable`. */
import { printable } from "@croupier/otp/printable"
import type { WriteStream } from "node:tty"
import { styleText } from "node:util"

export type Style = "bold" | "dim" | "inverse" | "red" | "green" | "yellow" | "cyan"

export type Span = string | readonly [text: string, style: Style | undefined]

export type Line = ReadonlyArray<Span>

const graphemes = new Intl.Segmenter()
const wide = /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/u
const narrow = /^[ -~\u2500-\u257f]*$/

export const hasColours = (stream: NodeJS.WriteStream): boolean =>
  (stream as Partial<WriteStream>).hasColors?.() ?? false

const rawText = (line: Line): string =>
  line.reduce<string>((text, span) => text + (typeof span === "string" ? span : span[0]), "")

export const widthOf = (line: Line): number => {
  const text = rawText(line)
  return narrow.test(text)
    ? text.length
    : Array.from(graphemes.segment(printable(text))).reduce((sum, { segment }) => sum + (wide.test(segment) ? 2 : 1), 0)
}

/** As much of a line as fits in `columns`. */
export const clip = (line: Line, columns: number): Line => {
  let free = columns
  return line.map((span) => {
    const [text, style] = typeof span === "string" ? [span] : span
    let kept = ""
    for (const { segment } of graphemes.segment(printable(text))) {
      if ((free -= widthOf([segment])) < 0) break
      kept += segment
    }
    return [kept, style]
  })
}

const coloured = (span: Span): string => {
  if (typeof span === "string") return printable(span)
  return span[1] ? styleText(span[1], printable(span[0]), { validateStream: false }) : printable(span[0])
}

export const paint = (line: Line, colours: boolean): string =>
  (colours ? line.map(coloured).join("") : printable(rawText(line))).trimEnd()

/** Text that waits for the end of a long table would be copied by every collection until then. */
const longestWrite = 32 * 1024

export const print = (stream: NodeJS.WriteStream, lines: Iterable<Line>): void => {
  const colours = hasColours(stream)
  let text = ""
  for (const line of lines) {
    text += `${paint(line, colours)}\n`
    if (text.length < longestWrite) continue
    stream.write(text)
    text = ""
  }
  if (text !== "") stream.write(text)
}

export const paragraph = (text: string, style?: Style): Array<Line> =>
  text.split(/\r?\n/).map((line) => [[line, style]])

/** JSON text that is safe to print and still means the same: JSON itself escapes only the ASCII controls. */
export const safeJson = (json: string): string =>
  json.replace(/[^ -~]/gu, (character) =>
    printable(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  )

export const count = (value: number): string =>
  value < 1000 ? String(value) : String(value).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",")

export interface Column<Row> {
  readonly title: string
  readonly right?: boolean
  readonly cell: (row: Row) => Line
}

/** A cell wider than this pushes the rest of its own row along, and no other. */
const widestColumn = 64

/** Each row is drawn twice, to measure it and to print it, so that a long table is never held in memory. */
export function* table<Row>(columns: ReadonlyArray<Column<Row>>, rows: ReadonlyArray<Row>): Generator<Line, void> {
  const widths = columns.map(({ title, cell }) =>
    Math.min(
      widestColumn,
      rows.reduce((most, row) => Math.max(most, widthOf(cell(row))), title.length)
    )
  )
  const layOut = (cellOf: (column: Column<Row>) => Line): Line => {
    const line: Array<Span> = []
    columns.forEach((column, x) => {
      const cell = cellOf(column)
      const padding = " ".repeat(Math.max(0, widths[x]! - widthOf(cell)))
      if (column.right) line.push(padding, ...cell, "  ")
      else line.push(...cell, padding, "  ")
    })
    return line
  }
  yield layOut(({ title }) => [[title, "bold"]])
  for (const row of rows) yield layOut(({ cell }) => cell(row))
}

/** Names and values, with the values lined up. */
export const fields = (entries: ReadonlyArray<readonly [name: string, value: Span]>): Array<Line> => {
  const width = Math.max(...entries.map(([name]) => name.length))
  return entries.map(([name, value]) => [[`${name.padEnd(width)}  `, "dim"], value])
}
