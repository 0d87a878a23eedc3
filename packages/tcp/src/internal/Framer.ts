import { isUtf8 } from "node:buffer"

/** A run of lines that hold only spaces. */
export interface Blank {
  readonly _tag: "Blank"
  readonly count: number
}

/** A line that is not UTF-8. `text` has U+FFFD in place of the bad bytes. */
export interface Malformed {
  readonly _tag: "Malformed"
  readonly text: string
}

export interface TooLong {
  readonly _tag: "TooLong"
}

const LF = 0x0a
const CR = 0x0d
const SPACE = 0x20
const TAB = 0x09

/** Keeps one step over a flood of blank lines about as cheap as one step over a real line. */
const longestBlankRun = 256

const empty = Buffer.alloc(0)

type Frame = string | Blank | Malformed | TooLong

/** Cuts bytes into trimmed lines, one ahead of demand, so that input which nobody has asked for stays as bytes. */
export class Framer {
  readonly maxLineBytes: number
  private ahead: Frame | undefined = undefined
  private bytes: Buffer = empty
  private offset = 0
  private end = 0

  constructor(maxLineBytes: number) {
    this.maxLineBytes = maxLineBytes
  }

  /** The bytes that have not been cut yet. */
  get buffered(): number {
    return this.end - this.offset
  }

  get isEmpty(): boolean {
    return this.ahead === undefined && this.end === 0
  }

  /** The chunk is only lent. It is nearly always one whole line, and then nothing of it has to be copied. */
  push(chunk: Buffer, length: number): void {
    if (this.end > 0) {
      if (this.end + length > this.bytes.length) this.moveTo(Buffer.allocUnsafe(2 * (this.buffered + length)))
      this.end += chunk.copy(this.bytes, this.end, 0, length)
      return
    }
    this.bytes = chunk
    this.end = length
    this.ahead ??= this.scan()
    if (this.end > 0) this.moveTo(Buffer.allocUnsafe(this.buffered))
  }

  /** The next line, or `undefined` until more bytes come. `TooLong` is final. */
  next(): Frame | undefined {
    const { ahead } = this
    if (ahead === undefined) return this.end === 0 ? undefined : this.scan()
    this.ahead = undefined
    return ahead
  }

  private moveTo(bytes: Buffer): void {
    this.end = this.bytes.copy(bytes, 0, this.offset, this.end)
    this.offset = 0
    this.bytes = bytes
  }

  private scan(): Frame | undefined {
    const { bytes, end } = this
    let start = this.offset
    let blanks = 0
    let hasText = false
    for (let at = start; at < end && blanks < longestBlankRun; at++) {
      const byte = bytes[at]
      if (byte === LF) {
        if (hasText) return this.cut(start, at)
        blanks++
        start = at + 1
        continue
      }
      hasText ||= byte !== SPACE && byte !== CR && byte !== TAB
      const tooLong = at - start >= this.maxLineBytes + (byte === CR ? 1 : 0)
      if (blanks > 0 && (hasText || tooLong)) break
      if (tooLong) return { _tag: "TooLong" }
    }
    if (blanks === 0) return undefined
    this.skipTo(start)
    return { _tag: "Blank", count: blanks }
  }

  private cut(start: number, end: number): string | Blank | Malformed {
    const { bytes } = this
    this.skipTo(end + 1)
    const text = bytes.toString("utf8", start, end).trim()
    if (text === "") return { _tag: "Blank", count: 1 }
    return text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)) ? { _tag: "Malformed", text } : text
  }

  private skipTo(offset: number): void {
    this.offset = offset
    if (offset < this.end) return
    this.bytes = empty
    this.offset = this.end = 0
  }
}
