import type { Protocol } from "@croupier/client"
import { printable, printableLines } from "@croupier/otp/printable"
import type { Style } from "../Style.ts"

export interface Page {
  readonly style: Style
  readonly columns: number
}

export const listOf = (names: ReadonlyArray<string>): string => new Intl.ListFormat("en-GB").format(names)

export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (text === "" || /[.!?]$/.test(text) ? "" : ".")

export const describeOutcome = ({ winners, reason }: Protocol.Outcome, self?: string): string => {
  const result =
    winners.length === 0 ? "A draw" : `${listOf(winners.map((name) => (name === self ? "You" : name)))} won`
  return reason === "" ? `${result}.` : `${result} (${reason.replace(/\.$/, "")}).`
}

/** Colours a game's plain text by conventions that any game can follow, since the game's code is not here. */
export const highlight = (text: string, style: Style): string =>
  printableLines(text).replace(
    /(\b[A-Z]{3,}\b|\bX\b)|(\bO\b)|(\(you\)|\b[Yy]ou\b|●+)|([\u2500-\u257f]+|·+)/g,
    (word, piece, rival, own) =>
      piece ? style.cyan(word) : rival ? style.magenta(word) : own ? style.green(word) : style.dim(word)
  )

/** Breaks a line between words. The last column of a table's row continues under itself. */
const wrapLine = (line: string, columns: number): string => {
  if (line.length < columns) return line
  const hang = /^.* {2}/.exec(line.slice(0, columns / 2))?.[0].length ?? 0
  const pieces =
    line.slice(hang).match(new RegExp(`\\S.{0,${Math.max(columns - hang - 2, 0)}}(?= |$)|\\S+`, "gu")) ?? []
  return line.slice(0, hang) + pieces.join(`\n${" ".repeat(hang)}`)
}

const wrap = (text: string, columns: number): string => text.replace(/[^\n]+/g, (line) => wrapLine(line, columns))

/** Wraps prose whose author has already broken it for another width. */
export const reflow = (text: string, columns: number): string =>
  wrap(text.replace(/(?<=[\p{L},])\n(?=\p{Ll})/gu, " "), columns)

/** A game's text view, set in from the margin. */
export const showView = (text: string, { style, columns }: Page): string =>
  highlight(wrap(text, columns - 2), style).replace(/^/gm, "  ")

const maxListed = 30

const abridge = (items: ReadonlyArray<string>, separator: string): string =>
  items.slice(0, maxListed).join(separator) + (items.length > maxListed ? `${separator}… (Tab lists all)` : "")

type Words = ReadonlyArray<string>

const groupBy = <A>(items: Iterable<A>, keyOf: (item: A) => string): ReadonlyArray<ReadonlyArray<A>> => {
  const groups = new Map<string, Array<A>>()
  for (const item of items) if (groups.get(keyOf(item))?.push(item) === undefined) groups.set(keyOf(item), [item])
  return [...groups.values()]
}

/** Moves that differ word by word, in every combination, fold into `GUARD 2|3 KING|BARON`. */
const fold = (family: ReadonlyArray<Words>): string | undefined => {
  const columns = (family[0] ?? []).map((_, column) => [...new Set(family.map((words) => words[column] as string))])
  const whole = columns.reduce((product, column) => product * column.length, 1) === family.length
  return whole ? columns.map((column) => abridge(column, "|")).join(" ") : undefined
}

/** Legal moves in few lines: one for each first word, or fewer if there are many. */
export const summariseMoves = (legal: ReadonlyArray<string>): ReadonlyArray<string> => {
  if (legal.every((move) => !move.includes(" "))) return [abridge(legal, " ")]
  const moves = [...new Set(legal)].map((move) => move.split(" "))
  const families = groupBy(moves, (words) => `${words[0]} ${words.length}`)
  const tails = (family: ReadonlyArray<Words>): string => family.map((words) => words.slice(1)).join("\n")
  const rows = families.length > 3 ? groupBy(families, tails).map((alike) => alike.flat()) : families
  const lines = rows.map(
    (row) =>
      fold(row) ??
      abridge(
        row.map((words) => words.join(" ")),
        ", "
      )
  )
  return abridge(lines, "\n").split("\n")
}

export const showMoves = (legal: ReadonlyArray<string>, style: Style): string =>
  summariseMoves(legal)
    .map((line, index) => `${style.dim(index === 0 ? "Moves:" : "      ")} ${printable(line)}`)
    .join("\n")

/** Of one width down to zero, so that the text being typed beside it stays put. */
export const countdown = (ms: number): string => {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60]
  const pad = (part: number): string => String(part).padStart(2, "0")
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`
}
