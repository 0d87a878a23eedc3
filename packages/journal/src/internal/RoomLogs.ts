import type { LogContents, Logs, MatchEnd, MatchStart } from "../Writer.ts"
import type { Batch } from "./Batch.ts"
import type { OpenMatch } from "./format.ts"

export interface RoomLog {
  readonly subject: number
  readonly key: string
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

/** The live logs, in memory. Every change but a trim is also a record in the batch. */
export class RoomLogs implements Logs {
  readonly #logs: Map<string, RoomLog>
  readonly #batch: Batch
  readonly #segment: () => number
  /** Epochs are not stored, since no owner outlives the process. They never repeat, even for a key used again. */
  #lastEpoch = 0

  constructor(recovered: ReadonlyArray<RoomLog>, batch: Batch, segment: () => number) {
    this.#logs = new Map(recovered.map((log) => [log.key, log]))
    this.#batch = batch
    this.#segment = segment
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
      log = { subject, key, epoch: 0, from: 0, snapshot: undefined, entries: [], match: undefined }
      this.#logs.set(key, log)
      this.#batch.add(encodeLog(log))
    }
    return (log.epoch = ++this.#lastEpoch)
  }

  append(key: string, epoch: number, seq: number, entry: string): boolean {
    const log = this.#owned(key, epoch)
    if (!log || seq !== nextSeq(log)) return false
    log.entries.push(entry)
    this.#batch.add(`[${log.subject},"entry",${seq},${entry}]\n`)
    return true
  }

  trim(key: string, epoch: number, seq: number, snapshot?: string): boolean {
    const log = this.#owned(key, epoch)
    if (!log || seq < log.from || seq > nextSeq(log)) return false
    log.entries = log.entries.slice(seq - log.from)
    log.from = seq
    log.snapshot = snapshot
    return true
  }

  startMatch(key: string, epoch: number, { id, game, room, players, seq }: MatchStart): boolean {
    const log = this.#owned(key, epoch)
    if (!log) return false
    if (log.match?.id === id) return true
    this.#end(log, interrupted("another match began in its room"), seq)
    log.match = { id, segment: this.#segment() }
    this.#batch.add(`[0,"start",${JSON.stringify({ id, game, room, players, seq, log: log.subject })}]\n`)
    return true
  }

  endMatch(key: string, epoch: number, end: MatchEnd): boolean {
    const log = this.#owned(key, epoch)
    if (log) this.#end(log, end, nextSeq(log))
    return log !== undefined
  }

  close(key: string, epoch: number): boolean {
    const log = this.#owned(key, epoch)
    if (!log) return false
    this.#end(log, interrupted("its room was closed"), nextSeq(log))
    this.#logs.delete(key)
    this.#batch.add(`[${log.subject},"done"]\n`)
    return true
  }

  /** One record per live log, from which a start-up can carry on without the segments before it. */
  checkpoint(): Array<string> {
    return Array.from(this.#logs.values(), encodeLog)
  }

  #owned(key: string, epoch: number): RoomLog | undefined {
    const log = this.#logs.get(key)
    return log?.epoch === epoch ? log : undefined
  }

  #end(log: RoomLog, { status, winners, reason }: MatchEnd, seq: number): void {
    if (!log.match) return
    const { id, segment } = log.match
    this.#batch.add(`[0,"end",${JSON.stringify({ id, status, winners, reason, seq, log: log.subject, segment })}]\n`)
    log.match = undefined
  }
}
