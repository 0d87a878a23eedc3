/** The node's words reach the terminal only through `Line`s, and so only through `printable`. */
import { printable } from "@croupier/otp/printable"
import type { WriteStream } from "node:tty"

const codes = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, cyan: 36 } as const

export type Style = keyof typeof codes

export type Span = string | readonly [text: string, style: Style | undefined]

export type Line = ReadonlyArray<Span>

const graphemes = new Intl.Segmenter()
const wide = /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/u
const narrow = /^[ -~\u2500-\u257f]*$/

const textOf = (span: Span): string => printable(typeof span === "string" ? span : span[0])

const columnsOf = (text: string): number =>
  narrow.test(text)
    ? text.length
    : Array.from(graphemes.segment(text)).reduce((sum, { segment }) => sum + (wide.test(segment) ? 2 : 1), 0)

export const widthOf = (line: Line): number => line.reduce((sum, span) => sum + columnsOf(textOf(span)), 0)

export const hasColours = (stream: NodeJS.WriteStream): boolean =>
  (stream as Partial<WriteStream>).hasColors?.() ?? false

export const paint = (line: Line, colours: boolean): string =>
  line
    .map((span) =>
      colours && typeof span !== "string" && span[1] ? `\x1b[${codes[span[1]]}m${textOf(span)}\x1b[0m` : textOf(span)
    )
    .join("")
    .trimEnd()

export const print = (stream: NodeJS.WriteStream, lines: ReadonlyArray<Line>): void => {
  const colours = hasColours(stream)
  if (lines.length > 0) stream.write(`${lines.map((line) => paint(line, colours)).join("\n")}\n`)
}

export const paragraph = (text: string, style?: Style): Array<Line> =>
  text.split(/\r?\n/).map((line) => [[line, style]])

/** JSON text that is safe to print and still means the same: JSON itself escapes only the ASCII controls. */
export const safeJson = (json: string): string =>
  json.replace(/[^ -~]/gu, (character) =>
    printable(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  )

export const count = (value: number): string => String(value).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",")

export interface Column<Row> {
  readonly title: string
  readonly right?: boolean
  readonly cell: (row: Row) => Line
}

/** A cell wider than this pushes the rest of its own row along, and no other. */
const widestColumn = 64

export const table = <Row>(columns: ReadonlyArray<Column<Row>>, rows: ReadonlyArray<Row>): Array<Line> => {
  const header = columns.map(({ title }): Line => [[title, "bold"]])
  const cells = [header, ...rows.map((row) => columns.map(({ cell }) => cell(row)))]
  const widths = cells.map((row) => row.map(widthOf))
  const widest = columns.map((_, x) => widths.reduce((most, row) => Math.max(most, Math.min(row[x]!, widestColumn)), 0))
  return cells.map((row, y) => {
    const line: Array<Span> = []
    row.forEach((cell, x) => {
      const padding = " ".repeat(Math.max(0, widest[x]! - widths[y]![x]!))
      if (columns[x]!.right) line.push(padding, ...cell, "  ")
      else line.push(...cell, `${padding}  `)
    })
    return line
  })
}

/** Names and values, with the values lined up. */
export const fields = (entries: ReadonlyArray<readonly [name: string, value: Span]>): Array<Line> => {
  const width = Math.max(...entries.map(([name]) => name.length))
  return entries.map(([name, value]) => [[`${name.padEnd(width)}  `, "dim"], value])
}
