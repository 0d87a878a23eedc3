import type { LogContents, Logs, MatchEnd, MatchStart } from "../Writer.ts"
import type { Batch } from "./Batch.ts"
import type { OpenMatch } from "./format.ts"

export interface RoomLog {
  readonly subject: number
  readonly key: string
  /** The last segment that has its `log` record. */
  segment: number
  epoch: number
  from: number
  snapshot: string | undefined
  entries: Array<string>
  match: OpenMatch | undefined
}

const encodeLog = ({ subject, key, from, snapshot, entries, match }: RoomLog): string =>
  `[${subject},"log",{"key":${JSON.stringify(key)},"from":${from},` +
  (snapshot === undefined ? "" : `"snapshot":${snapshot},`) +
  (match === undefined ? "" : `"match":${JSON.stringify(match)},`) +
  `"entries":[${entries.join(",")}]}]\n`

const nextSeq = (log: RoomLog): number => log.from + log.entries.length

const interrupted = (reason: string): MatchEnd => ({ status: "interrupted", winners: [], reason })

/** How much of a checkpoint goes into one tick. */
const stepLength = 64 * 1024

/**
 * The live logs, in memory. Every change but a trim is also a record in the batch.
 *
 * Each segment has a checkpoint: a `log` record for every live log, ahead of that log's other records there. With
 * thousands of rooms that is many megabytes, so it is written a step at a time, between moves.
 */
export class RoomLogs implements Logs {
  readonly #logs: Map<string, RoomLog>
  readonly #batch: Batch
  /** Epochs are not stored, since no owner outlives the process. They never repeat, even for a key used again. */
  #lastEpoch = 0
  /** The logs that the checkpoint has yet to look at. */
  #uncarried: Iterator<RoomLog> | undefined = undefined
  /** About how large the current segment's checkpoint is so far. */
  checkpointLength = 0

  constructor(recovered: ReadonlyArray<RoomLog>, batch: Batch) {
    this.#logs = new Map(recovered.map((log) => [log.key, log]))
    this.#batch = batch
  }

  live(): ReadonlyArray<string> {
    return [...this.#logs.keys()]
  }

  has(key: string): boolean {
    return this.#logs.has(key)
  }

  load(key: string): LogContents | undefined {
    const log = this.#logs.get(key)
    return log && { snapshot: log.snapshot, from: log.from, entries: [...log.entries] }
  }

  claim(key: string): number {
    let log = this.#logs.get(key)
    if (!log) {
      const subject = this.#batch.nextSubject++
      const segment = this.#segment
      log = { subject, key, segment, epoch: 0, from: 0, snapshot: undefined, entries: [], match: undefined }
      this.#logs.set(key, log)
      this.#batch.add(encodeLog(log))
    }
    return (log.epoch = ++this.#lastEpoch)
  }

  append(key: string, epoch: number, seq: number, entry: string): boolean {
    const log = this.#toChange(key, epoch)
    if (!log || seq !== nextSeq(log)) return false
    // Searching it also joins the pieces that it was built from, which halves what it costs to keep.
    if (entry.includes("\n")) throw new RangeError("An entry must be one line")
    log.entries.push(entry)
    this.#batch.add(`[${log.subject},"entry",${seq},${entry}]\n`)
    return true
  }

  trim(key: string, epoch: number, seq: number, snapshot?: string): boolean {
    const log = this.#toChange(key, epoch)
    if (!log || seq < log.from || seq > nextSeq(log)) return false
    log.entries = log.entries.slice(seq - log.from)
    log.from = seq
    log.snapshot = snapshot
    return true
  }

  startMatch(key: string, epoch: number, { id, game, room, players, seq }: MatchStart): boolean {
    const log = this.#toChange(key, epoch)
    if (!log) return false
    if (log.match?.id === id) return true
    this.#end(log, interrupted("another match began in its room"), seq)
    log.match = { id, segment: this.#segment }
    this.#batch.addStart({ id, game, room, players, seq, log: log.subject })
    return true
  }

  endMatch(key: string, epoch: number, end: MatchEnd): boolean {
    const log = this.#toChange(key, epoch)
    if (log) this.#end(log, end, nextSeq(log))
    return log !== undefined
  }

  close(key: string, epoch: number): boolean {
    const log = this.#toChange(key, epoch)
    if (!log) return false
    this.#end(log, interrupted("its room was closed"), nextSeq(log))
    this.#logs.delete(key)
    this.#batch.add(`[${log.subject},"done"]\n`)
    return true
  }

  /** Whether the checkpoint is unfinished, so that a start-up would need the segment before this one. */
  get carrying(): boolean {
    return this.#uncarried !== undefined
  }

  beginCheckpoint(): void {
    this.#uncarried = this.#logs.values()
    this.checkpointLength = 0
    this.continueCheckpoint()
  }

  continueCheckpoint(): void {
    for (const enough = this.checkpointLength + stepLength; this.#uncarried && this.checkpointLength < enough;) {
      const next = this.#uncarried.next()
      if (next.done) {
        this.#uncarried = undefined
        this.#batch.add('[0,"carried"]\n')
      } else this.#carry(next.value)
    }
  }

  get #segment(): number {
    return this.#batch.summary.segment
  }

  #carry(log: RoomLog): void {
    if (log.segment === this.#segment) return
    const record = encodeLog(log)
    log.segment = this.#segment
    this.checkpointLength += record.length
    this.#batch.add(record)
  }

  /** The log, if `epoch` owns it. An unfinished checkpoint carries it first, so that its next record can be recovered. */
  #toChange(key: string, epoch: number): RoomLog | undefined {
    const log = this.#logs.get(key)
    if (log?.epoch !== epoch) return undefined
    if (this.carrying) this.#carry(log)
    return log
  }

  #end(log: RoomLog, { status, winners, reason }: MatchEnd, seq: number): void {
    if (!log.match) return
    const { id, segment } = log.match
    this.#batch.addEnd({ id, status, winners, reason, seq, log: log.subject, segment })
    log.match = undefined
  }
}
