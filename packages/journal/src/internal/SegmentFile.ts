import { closeSync, openSync, rmSync } from "node:fs"
import type { Disk } from "../Disk.ts"
import { type Folder, ownerOnlyFile, syncFolder } from "./Folder.ts"

/** The segment being written, and the bytes that the disk has not taken yet. */
export class SegmentFile {
  readonly #folder: Folder
  readonly #disk: Disk
  #fd: number
  #queue: Array<Uint8Array> = []
  /** Earlier segments, kept open until they are synced. */
  #retired: Array<number> = []
  #unsynced = true
  segment: number
  size: number
  queuedBytes = 0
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
    const bytes = Buffer.from(text)
    this.#queue.push(bytes)
    this.queuedBytes += bytes.length
  }

  /** Writes the queue. If it throws, the next call carries on from the byte where this one stopped. */
  drain(): void {
    if (this.#queue.length > 1) this.#queue = [Buffer.concat(this.#queue)]
    for (let bytes = this.#queue[0]; bytes; bytes = this.#queue[0]) {
      const written = this.#disk.write(this.#fd, bytes, this.size)
      this.#unsynced = true
      this.size += written
      this.queuedBytes -= written
      if (written === bytes.length) this.#queue.pop()
      else this.#queue[0] = bytes.subarray(written)
    }
  }

  /** Begins the next segment. The queue must be empty. If it throws, the current segment is still the one in use. */
  rotate(checkpoint: string): void {
    const path = this.#folder.plain(this.segment + 1)
    const bytes = Buffer.from(checkpoint)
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
  }

  /** Not to be called again until it settles. */
  async sync(): Promise<void> {
    if (!this.#unsynced) return
    this.#unsynced = false
    const { segment } = this
    const retired = this.#retired.length
    try {
      for (const fd of [...this.#retired, this.#fd]) await this.#disk.sync(fd)
      if (segment !== this.durableSegment) await syncFolder(this.#folder.journal)
    } catch (error) {
      this.#unsynced = true
      throw error
    }
    for (const fd of this.#retired.splice(0, retired)) closeSync(fd)
    this.durableSegment = segment
  }

  close(): void {
    for (const fd of [...this.#retired, this.#fd]) closeSync(fd)
  }
}
