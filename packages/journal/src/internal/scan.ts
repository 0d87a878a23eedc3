/** Finds records in a segment's bytes without parsing the others. */
import { JournalError } from "../JournalError.ts"
import { decodeRecord, formatVersion, type Kind, type StoredRecord, tickPrefix } from "./format.ts"

const LF = 10
const tickStart = Buffer.from(`\n${tickPrefix}`)

/** The length up to the end of the last whole tick: what follows was torn, and none of it was ever spoken. */
export const wholeLength = (bytes: Buffer): number => {
  const tick = bytes.lastIndexOf(tickStart) + 1
  if (tick === 0) return 0
  const lines = bytes.toString("latin1", tick).split("\n")
  const count = Number(/,(\d+)\]\s*$/.exec(lines[0] ?? "")?.[1])
  if (lines.length - 2 >= count) return bytes.lastIndexOf(LF) + 1
  return bytes.indexOf(tickStart) + 1 === tick ? 0 : tick
}

export const lastTime = (bytes: Buffer): number => {
  const time = bytes.lastIndexOf(tickStart) + tickStart.length
  return Number.parseFloat(bytes.toString("latin1", time, time + 32)) || 0
}

/** Checks a segment's first line, and returns the first subject number that was free when it began. */
export const readHeader = (bytes: Buffer, path: string): number => {
  const line = bytes.toString("utf8", 0, bytes.indexOf(LF))
  const version = Number(/^\[0,"journal",\{"version":(\d+)/.exec(line)?.[1])
  if (version > formatVersion) {
    throw new JournalError({
      message: `${path} is in journal format ${version} and this Croupier reads format ${formatVersion}: upgrade it.`
    })
  }
  const record = decodeRecord(line)
  if (record[1] === "journal") return record[2].next
  throw new JournalError({ message: `${path} does not begin like a journal segment: move it out of the folder.` })
}

const pieceBytes = 64 * 1024

/** Cuts a segment between ticks, into pieces that are cheap to make into strings and quick to scan. */
export function* pieces(bytes: Buffer): Generator<Buffer> {
  for (let from = 0; from < bytes.length;) {
    const to = bytes.indexOf(tickStart, from + pieceBytes) + 1 || bytes.length
    yield bytes.subarray(from, to)
    from = to
  }
}

export interface Selection {
  readonly subjects?: Iterable<number>
  readonly kinds?: ReadonlyArray<Kind>
  /** Only records whose first field is this string. */
  readonly about?: string
  /** The node's own records of these kinds as well. */
  readonly orNode?: ReadonlyArray<Kind>
}

type Visit = (record: StoredRecord, at: number) => void

/** Visits the selected records in order, each with its time. */
export const scan = (bytes: Buffer, selection: Selection, visit: Visit): void => {
  const subject = selection.subjects ? [...selection.subjects].join("|") : "\\d+"
  const kind = selection.kinds ? `"(?:${selection.kinds.join("|")})"` : ""
  const named = selection.about === undefined ? "" : `,${JSON.stringify(selection.about)}`
  const node = (selection.orNode ?? []).map((name) => `|0,"${name}"`).join("")
  const pattern = new RegExp(`^\\[(?:0,"tick",${node}|(?:${subject}),${kind}${literally(named)})`, "gm")
  for (const piece of pieces(bytes)) if (node !== "" || piece.includes(named)) scanPiece(piece, pattern, visit)
}

const scanPiece = (bytes: Buffer, pattern: RegExp, visit: Visit): void => {
  // In Latin-1 a character is a byte, so a position in the text is one in the buffer, and only LF and CR end a line.
  const text = bytes.toString("latin1")
  let tick = 0
  let at: number | undefined
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    if (found[0] === tickPrefix) {
      tick = pattern.lastIndex
      at = undefined
      continue
    }
    at ??= Number.parseFloat(text.slice(tick, tick + 32)) || 0
    const end = text.indexOf("\n", found.index)
    visit(decodeRecord(bytes.toString("utf8", found.index, end < 0 ? text.length : end)), at)
  }
}

const literally = (text: string): string => Buffer.from(text).toString("hex").replace(/../g, "\\x$&")
