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

/** Cuts bytes into trimmed lines, on demand, so that input which nobody has asked for stays as bytes. */
export class Framer {
  private bytes: Buffer = empty
  private offset = 0
  private readonly maxLineBytes: number

  constructor(maxLineBytes: number) {
    this.maxLineBytes = maxLineBytes
  }

  get buffered(): number {
    return this.bytes.length - this.offset
  }

  push(chunk: Buffer): void {
    this.bytes = this.buffered === 0 ? chunk : Buffer.concat([this.bytes.subarray(this.offset), chunk])
    this.offset = 0
  }

  /** The next line, or `undefined` until more bytes come. `TooLong` is final. */
  next(): string | Blank | Malformed | TooLong | undefined {
    const { bytes } = this
    let start = this.offset
    let blanks = 0
    let hasText = false
    for (let at = start; at < bytes.length && blanks < longestBlankRun; at++) {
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
    const done = offset === this.bytes.length
    if (done) this.bytes = empty
    this.offset = done ? 0 : offset
  }
}
