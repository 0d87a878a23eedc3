import type { Disk } from "../Disk.ts"
import { messageOf } from "../JournalError.ts"
import type { Condition, Connection, ConnectionInfo, Sink, Tapped, Writer } from "../Writer.ts"
import { archive, scanSegment } from "./archive.ts"
import { Batch } from "./Batch.ts"
import { describe } from "./describe.ts"
import type { Folder } from "./Folder.ts"
import { encodeHeader } from "./format.ts"
import { Gate } from "./Gate.ts"
import { Health, type Report } from "./Health.ts"
import { makeMatchId } from "./matchId.ts"
import type { Recovered } from "./recover.ts"
import { RoomLogs } from "./RoomLogs.ts"
import { scan } from "./scan.ts"
import { SegmentFile } from "./SegmentFile.ts"
import { Summary } from "./Summary.ts"

export interface Settings {
  readonly folder: Folder
  readonly disk: Disk
  readonly now: () => number
  readonly report: Report
  readonly segmentBytes: number
  readonly reserveBytes: number
  readonly backlogBytes: number
}

/** Rounds of upkeep, not seconds, so that a process that was suspended does not blame its disk. */
const roundsUntilSlow = 5
const roundsBetweenArchiveRetries = 30

/** However large the checkpoint, it is at most this fraction of its segment. */
const checkpointShare = 1 / 4

/** Takes each tick's batch to the file and then opens the gate; rotates, syncs and archives. */
export class FileWriter implements Writer {
  readonly logs: RoomLogs
  readonly #settings: Settings
  readonly #batch: Batch
  readonly #gate: Gate
  readonly #file: SegmentFile
  readonly #health: Health
  readonly #taps = new Set<(record: Tapped) => void>()
  /** Of the finished segments that this run wrote from their first byte, until they are archived. */
  readonly #summaries = new Map<number, Summary>()
  readonly #inherited: number | undefined
  #rotateAt: number
  #closed = false
  #syncing: Promise<void> | undefined
  #roundsSyncing = 0
  #archiving: Promise<void> | undefined
  #archivedBelow = 0
  #roundsUntilArchive = 0

  constructor(settings: Settings, recovered: Recovered) {
    const flush = (): void => this.#flush()
    this.#settings = settings
    this.#rotateAt = settings.segmentBytes
    this.#inherited = recovered.size > 0 ? recovered.segment : undefined
    this.#batch = new Batch(recovered.segment, recovered.nextSubject, settings.now, () => setImmediate(flush))
    this.#gate = new Gate(this.#batch)
    this.#health = new Health(settings.folder.data, settings.report)
    this.#file = new SegmentFile(settings.folder, settings.disk, recovered.segment, recovered.size)
    this.logs = new RoomLogs(recovered.logs, this.#batch)

    if (recovered.size === 0) this.#file.enqueue(encodeHeader(recovered.segment, recovered.nextSubject))
    this.#batch.add('[0,"boot"]\n')
    if (!recovered.carried) this.logs.beginCheckpoint()
    if (recovered.missing)
      settings.report("Error", `${recovered.missing} is missing. Rooms in play may be lost with it.`)
    for (const key of recovered.damaged) {
      const epoch = this.logs.claim(key)
      this.logs.endMatch(key, epoch, { status: "failed", winners: [], reason: "its journal is damaged" })
      this.logs.close(key, epoch)
      settings.report("Error", `The room ${JSON.stringify(key)} is closed, because its journal is damaged.`)
    }
    this.#flush()
  }

  get condition(): Condition {
    return this.#health.condition
  }

  get holding(): boolean {
    return this.condition === "full" || this.condition === "slow"
  }

  get data(): string {
    return this.#settings.folder.data
  }

  get segment(): number {
    return this.#file.segment
  }

  get backlogBytes(): number {
    return this.#file.queuedBytes
  }

  connect(info: ConnectionInfo, sink: Sink): Connection {
    return this.#gate.connect(info, sink)
  }

  newMatchId(): string {
    return makeMatchId(this.#file.segment)
  }

  afterFlush(callback: () => void): void {
    if (this.#batch.isEmpty && this.#file.queuedBytes === 0) callback()
    else this.#gate.waiting.push(callback)
  }

  onCondition(listener: (condition: Condition) => void): () => void {
    this.#health.listeners.add(listener)
    return () => void this.#health.listeners.delete(listener)
  }

  tap(listener: (record: Tapped) => void): () => void {
    this.#taps.add(listener)
    return () => void this.#taps.delete(listener)
  }

  /** One round of upkeep. It never rejects, and a round may begin before the last has settled. */
  async upkeep(): Promise<void> {
    if (this.#closed) return
    if (this.#syncing) {
      this.#health.syncHangs = ++this.#roundsSyncing >= roundsUntilSlow
      return this.#health.review(this.#onDefect)
    }
    await (this.#syncing = this.#sync())
    this.#syncing = undefined
    if (this.#closed) return
    this.#health.writeError = undefined
    this.#write()
    if (this.#archiving || --this.#roundsUntilArchive > 0) return
    await (this.#archiving = this.#archive())
    this.#archiving = undefined
  }

  async checkSpace(): Promise<void> {
    const { disk, folder, reserveBytes } = this.#settings
    // If the system cannot say, a write that fails still will.
    this.#health.lowOnSpace = (await disk.freeBytes(folder.journal).catch(() => reserveBytes)) < reserveBytes
    this.#health.review(this.#onDefect)
  }

  async close(): Promise<void> {
    await this.#syncing
    this.#health.writeError = undefined
    // After a clean stop, the last segment alone is enough to start from. So no other is begun now.
    while (this.logs.carrying) this.logs.continueCheckpoint()
    this.#rotateAt = Infinity
    this.#flush()
    if (this.#file.queuedBytes > 0) this.#write()
    this.#closed = true
    if (this.#file.queuedBytes > 0) {
      this.#settings.report("Error", "The journal's last records could not be written. No client was told of them.")
    }
    await Promise.all([this.#syncing, this.#archiving])
    await this.#sync()
    this.#file.close()
  }

  #flush(): void {
    if (this.#batch.isEmpty || this.#closed) return
    this.#enqueueBatch()
    // A shut gate is tried again by the upkeep, not on every tick.
    if (this.holding) this.#gate.overflowing = this.#file.queuedBytes > this.#settings.backlogBytes
    else this.#write()
  }

  #enqueueBatch(): void {
    this.#gate.recordBlanks()
    const tick = this.#batch.take()
    this.#file.enqueue(tick)
    if (this.#taps.size > 0) this.#showTaps(tick)
  }

  #write(): void {
    // The gate lets through every line that it holds, so their records must all be in this write.
    if (this.#drain()) {
      const { size } = this.#file
      this.#gate.overflowing = false
      const { carrying, checkpointLength } = this.logs
      if (size >= this.#rotateAt && !carrying && checkpointLength <= size * checkpointShare) this.#rotate()
      this.#gate.open(this.#onDefect)
      if (this.logs.carrying) this.logs.continueCheckpoint()
    }
    this.#health.review(this.#onDefect)
  }

  /** Says whether all that has been recorded is now on file, and notes when that completes a checkpoint. */
  #drain(): boolean {
    if (!this.#batch.isEmpty) this.#enqueueBatch()
    try {
      if (this.#health.syncError === undefined) this.#file.drain()
    } catch (error) {
      this.#health.writeError = messageOf(error)
    }
    if (this.#file.queuedBytes > 0) return false
    if (!this.logs.carrying) this.#file.carriedSegment = this.#file.segment
    return true
  }

  #rotate(): void {
    const { segmentBytes, report } = this.#settings
    try {
      this.#file.rotate(encodeHeader(this.#file.segment + 1, this.#batch.nextSubject))
    } catch (error) {
      this.#rotateAt = this.#file.size + segmentBytes / 8
      return report("Warn", `The journal cannot begin a new segment (${messageOf(error)}), and goes on with the last.`)
    }
    const { summary } = this.#batch
    if (summary.segment !== this.#inherited) this.#summaries.set(summary.segment, summary)
    this.#batch.summary = new Summary(this.#file.segment)
    this.#rotateAt = segmentBytes
    this.logs.beginCheckpoint()
    this.#drain()
  }

  async #sync(): Promise<void> {
    this.#health.syncError = await this.#file.sync().then(() => undefined, messageOf)
    await this.checkSpace()
    this.#health.syncHangs = false
    this.#roundsSyncing = 0
  }

  async #archive(): Promise<void> {
    const { folder, report } = this.#settings
    const below = this.#file.durableSegment
    if (below === this.#archivedBelow) return
    try {
      for (const segment of await folder.plainSegments()) {
        if (segment >= below || this.#closed) break
        await archive(folder, this.#summaries.get(segment) ?? (await scanSegment(folder, segment)))
        this.#summaries.delete(segment)
      }
      this.#archivedBelow = below
    } catch (error) {
      // They would pile up for as long as it fails, and a scan says the same.
      this.#summaries.clear()
      this.#roundsUntilArchive = roundsBetweenArchiveRetries
      report("Warn", `The journal cannot compress a segment (${messageOf(error)}), and will try again.`)
    }
  }

  #showTaps(tick: string): void {
    scan(Buffer.from(tick), {}, (record, at) => {
      const described = describe(record)
      const taken = record[1] === "seat" && { place: { match: record[2], seat: record[3], protocol: record[4] } }
      try {
        if (described) for (const tap of this.#taps) tap({ at, connection: record[0], ...described, ...taken })
      } catch (defect) {
        this.#onDefect(defect)
      }
    })
  }

  /** Callbacks run on the journal's stack, where a throw would end the whole program. */
  readonly #onDefect = (defect: unknown): void =>
    this.#settings.report("Error", `A callback given to the journal threw: ${messageOf(defect)}`)
}
