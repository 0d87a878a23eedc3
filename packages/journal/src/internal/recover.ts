import { readFile, rm, truncate } from "node:fs/promises"
import type { Folder } from "./Folder.ts"
import type { RoomLog } from "./RoomLogs.ts"
import { readHeader, scan, wholeLength } from "./scan.ts"

export interface Recovered {
  readonly segment: number
  /** 0 if the segment has yet to be begun. */
  readonly size: number
  readonly nextSubject: number
  readonly logs: ReadonlyArray<RoomLog>
  /** The keys of logs that have lost an entry, and so cannot go on. */
  readonly damaged: ReadonlySet<string>
}

/** Reads the last segment, and no other, and cuts off what a crash tore. */
export const recover = async (folder: Folder): Promise<Recovered> => {
  for (const segment of (await folder.plainSegments()).toReversed()) {
    const path = folder.plain(segment)
    const bytes = await readFile(path)
    const firstFree = bytes.includes("\n") ? readHeader(bytes, path) : 0
    const size = wholeLength(bytes)
    if (size > 0) {
      if (size < bytes.length) await truncate(path, size)
      return { segment, size, ...rebuild(bytes.subarray(0, size), segment, firstFree) }
    }
    // A rotation that never finished its checkpoint: the segment before it holds everything.
    await rm(path)
  }
  const segment = ((await folder.archivedSegments()).at(-1) ?? 0) + 1
  return { segment, size: 0, nextSubject: 1, logs: [], damaged: new Set() }
}

const rebuild = (bytes: Buffer, segment: number, firstFree: number): Omit<Recovered, "segment" | "size"> => {
  const logs = new Map<number, RoomLog>()
  const damaged = new Set<string>()
  let nextSubject = firstFree

  scan(bytes, { kinds: ["open", "log", "done", "start", "end"] }, (record) => {
    const [subject] = record
    nextSubject = Math.max(nextSubject, subject + 1)
    if (record[1] === "log") {
      const { key, from, match, ...stored } = record[2]
      const snapshot = stored.snapshot === undefined ? undefined : JSON.stringify(stored.snapshot)
      const entries = stored.entries.map((entry) => JSON.stringify(entry))
      logs.set(subject, { subject, key, epoch: Number.NaN, from, snapshot, entries, match })
    } else if (record[1] === "done") logs.delete(subject)
    else if (record[1] === "start" || record[1] === "end") {
      const log = logs.get(record[2].log)
      if (log) log.match = record[1] === "start" ? { id: record[2].id, segment } : undefined
    }
  })

  // Most of a segment's entries belong to logs that have since closed, so a second pass reads only the others.
  scan(bytes, { subjects: logs.keys(), kinds: ["entry"] }, (record) => {
    const log = logs.get(record[0])
    if (!log) return
    if (record[1] === "entry" && record[2] === log.from + log.entries.length)
      log.entries.push(JSON.stringify(record[3]))
    else damaged.add(log.key)
  })

  return { nextSubject, logs: [...logs.values()], damaged }
}
