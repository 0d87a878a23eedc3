/** Finds records in a segment's bytes without parsing the others. */
import { open } from "node:fs/promises"
import { JournalError } from "../JournalError.ts"
import { decodeRecord, formatVersion, type Kind, type StoredRecord, tickPrefix } from "./format.ts"

const LF = 10
const tickStart = Buffer.from(`\n${tickPrefix}`)

/** Whether the last tick, which begins at `tick`, has all of its records. */
const isWhole = (bytes: Buffer, tick: number): boolean => {
  const lines = bytes.toString("latin1", tick).split("\n")
  return lines.length - 2 >= Number(/,(\d+)\]\s*$/.exec(lines[0] ?? "")?.[1])
}

/** The length up to the end of the last whole tick: what follows was torn, and none of it was ever spoken. */
export const wholeLength = (bytes: Buffer): number => {
  const tick = bytes.lastIndexOf(tickStart) + 1
  if (tick === 0) return 0
  if (isWhole(bytes, tick)) return bytes.lastIndexOf(LF) + 1
  return bytes.indexOf(tickStart) + 1 === tick ? 0 : tick
}

/** The time of the last tick in a piece, or 0 if it has none. */
export const lastTime = (bytes: Buffer): number => {
  const time = bytes.lastIndexOf(tickStart) + 1 + tickPrefix.length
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

/** The same pieces, read from a file into one buffer, so each is good only until the next. A torn tick is left out. */
export async function* piecesOfFile(path: string): AsyncGenerator<Buffer> {
  const file = await open(path)
  try {
    for (let buffer = Buffer.allocUnsafe(pieceBytes), position = 0; ;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position)
      const bytes = buffer.subarray(0, bytesRead)
      const lastTick = bytes.lastIndexOf(tickStart) + 1
      if (bytesRead < buffer.length) return yield isWhole(bytes, lastTick) ? bytes : bytes.subarray(0, lastTick)
      if (lastTick === 0) buffer = Buffer.allocUnsafe(2 * buffer.length)
      else yield bytes.subarray(0, lastTick)
      position += lastTick
    }
  } finally {
    await file.close()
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
  const about = selection.about === undefined ? "" : `,${literally(JSON.stringify(selection.about))}`
  const node = (selection.orNode ?? []).map((name) => `|0,"${name}"`).join("")
  const pattern = new RegExp(`^\\[(?:0,"tick",${node}|(?:${subject}),${kind}${about})`, "gm")
  for (const piece of pieces(bytes)) scanPiece(piece, pattern, visit)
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
