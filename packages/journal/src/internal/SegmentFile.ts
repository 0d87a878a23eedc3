import { closeSync, openSync, rmSync } from "node:fs"
import type { Disk } from "../Disk.ts"
import { type Folder, ownerOnlyFile, syncFolder } from "./Folder.ts"

const usualCapacity = 512 * 1024
/** UTF-8 needs no more than this for one UTF-16 unit. */
const mostBytesPerUnit = 3

/** The segment being written, and the bytes that the disk has not taken yet. */
export class SegmentFile {
  readonly #folder: Folder
  readonly #disk: Disk
  #fd: number
  /** It holds `queuedBytes` from `#start`. */
  #queue = Buffer.allocUnsafe(usualCapacity)
  #start = 0
  /** Earlier segments, kept open until they are synced. */
  #retired: Array<number> = []
  #unsynced = true
  segment: number
  size: number
  queuedBytes = 0
  /** The last segment whose checkpoint is all on file. */
  carriedSegment = 0
  /** The segments before this one are no longer needed for recovery, even after a power failure. */
  durableSegment = 0

  constructor(folder: Folder, disk: Disk, segment: number, size: number) {
    this.#folder = folder
    this.#disk = disk
    this.#fd = openSync(folder.plain(segment), size === 0 ? "w" : "r+", ownerOnlyFile)
    this.segment = segment
    this.size = size
  }

  enqueue(text: string): void {
    const needed = this.queuedBytes + text.length * mostBytesPerUnit
    if (this.#start + needed > this.#queue.length) this.#moveTo(Buffer.allocUnsafe(needed + this.queuedBytes))
    this.queuedBytes += this.#queue.write(text, this.#start + this.queuedBytes)
  }

  /** Writes the queue. If it throws, the next call carries on from the byte where this one stopped. */
  drain(): void {
    while (this.queuedBytes > 0) {
      const written = this.#disk.write(this.#fd, this.#queued(), this.size)
      this.#unsynced = true
      this.size += written
      this.queuedBytes -= written
      this.#start += written
    }
    this.#start = 0
  }

  /** Begins the next segment. The queue must be empty. If it throws, the current segment is still the one in use. */
  rotate(header: string): void {
    const path = this.#folder.plain(this.segment + 1)
    const bytes = Buffer.from(header)
    const fd = openSync(path, "w", ownerOnlyFile)
    try {
      for (let size = 0; size < bytes.length;) size += this.#disk.write(fd, bytes.subarray(size), size)
    } catch (error) {
      closeSync(fd)
      rmSync(path)
      throw error
    }
    this.#retired.push(this.#fd)
    this.#fd = fd
    this.#unsynced = true
    this.segment += 1
    this.size = bytes.length
    if (this.#queue.length > usualCapacity) this.#moveTo(Buffer.allocUnsafe(usualCapacity))
  }

  /** Not to be called again until it settles. */
  async sync(): Promise<void> {
    if (!this.#unsynced) return
    this.#unsynced = false
    const { segment, carriedSegment } = this
    const retired = this.#retired.length
    try {
      for (const fd of [...this.#retired, this.#fd]) await this.#disk.sync(fd)
      if (segment !== this.durableSegment) await syncFolder(this.#folder.journal)
    } catch (error) {
      this.#unsynced = true
      throw error
    }
    for (const fd of this.#retired.splice(0, retired)) closeSync(fd)
    this.durableSegment = carriedSegment
  }

  close(): void {
    for (const fd of [...this.#retired, this.#fd]) closeSync(fd)
  }

  #queued(): Buffer {
    return this.#queue.subarray(this.#start, this.#start + this.queuedBytes)
  }

  #moveTo(queue: Buffer<ArrayBuffer>): void {
    this.#queued().copy(queue)
    this.#queue = queue
    this.#start = 0
  }
}
