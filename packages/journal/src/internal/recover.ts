import { readFile, rm, truncate } from "node:fs/promises"
import { type Folder, readIfPresent } from "./Folder.ts"
import type { RoomLog } from "./RoomLogs.ts"
import { readHeader, scan, wholeLength } from "./scan.ts"

export interface Recovered {
  readonly segment: number
  /** 0 if the segment has yet to be begun. */
  readonly size: number
  readonly nextSubject: number
  /** Whether the segment's checkpoint was finished. */
  readonly carried: boolean
  readonly logs: ReadonlyArray<RoomLog>
  /** The keys of logs that have lost an entry, and so cannot go on. */
  readonly damaged: ReadonlySet<string>
  /** The file that has the rest of an unfinished checkpoint, if it is gone. */
  readonly missing: string | undefined
}

/** What one segment says of the logs that it has a `log` record for. */
interface Rebuilt {
  readonly nextSubject: number
  readonly carried: boolean
  readonly live: ReadonlyArray<RoomLog>
  /** The subjects with a `log` or a `done` record. */
  readonly known: ReadonlySet<number>
  /** The subjects with a record that is unreadable or out of order. */
  readonly damaged: ReadonlySet<number>
}

/** Reads the last segment, and cuts off what a crash tore. It reads the one before only for an unfinished checkpoint. */
export const recover = async (folder: Folder): Promise<Recovered> => {
  for (const segment of (await folder.plainSegments()).toReversed()) {
    const path = folder.plain(segment)
    const bytes = await readFile(path)
    const firstFree = bytes.includes("\n") ? readHeader(bytes, path) : 0
    const size = wholeLength(bytes)
    if (size === 0) {
      // A rotation that never finished its first tick: the segment before it holds everything.
      await rm(path)
      continue
    }
    if (size < bytes.length) await truncate(path, size)
    const last = rebuild(bytes.subarray(0, size), segment)
    const previous = last.carried ? undefined : await rebuildFile(folder, segment - 1)
    const uncarried = previous?.live.filter(({ subject }) => !last.known.has(subject)) ?? []
    const logs = [...uncarried, ...last.live]
    const damaged = [
      ...logs.filter(({ subject }) => last.damaged.has(subject)),
      ...uncarried.filter(({ subject }) => previous?.damaged.has(subject))
    ]
    // A segment is archived only once nothing in it is needed.
    const lost =
      !last.carried && previous === undefined && segment > 1 && !(await folder.archivedSegments()).includes(segment - 1)
    return {
      segment,
      size,
      nextSubject: Math.max(firstFree, last.nextSubject),
      carried: last.carried,
      logs,
      damaged: new Set(damaged.map(({ key }) => key)),
      missing: lost ? folder.plain(segment - 1) : undefined
    }
  }
  const segment = ((await folder.archivedSegments()).at(-1) ?? 0) + 1
  return { segment, size: 0, nextSubject: 1, carried: false, logs: [], damaged: new Set(), missing: undefined }
}

const rebuildFile = async (folder: Folder, segment: number): Promise<Rebuilt | undefined> => {
  const bytes = await readIfPresent(folder.plain(segment))
  return bytes && rebuild(bytes.subarray(0, wholeLength(bytes)), segment)
}

const rebuild = (bytes: Buffer, segment: number): Rebuilt => {
  const logs = new Map<number, RoomLog>()
  const known = new Set<number>()
  const damaged = new Set<number>()
  let nextSubject = 1
  let carried = false

  scan(bytes, { kinds: ["open", "log", "done", "start", "end", "carried"] }, (record) => {
    const [subject] = record
    nextSubject = Math.max(nextSubject, subject + 1)
    if (record[1] === "log") {
      const { key, from, match, ...stored } = record[2]
      const snapshot = stored.snapshot === undefined ? undefined : JSON.stringify(stored.snapshot)
      const entries = stored.entries.map((entry) => JSON.stringify(entry))
      logs.set(subject, { subject, key, segment, epoch: Number.NaN, from, snapshot, entries, match })
      known.add(subject)
    } else if (record[1] === "done") {
      logs.delete(subject)
      known.add(subject)
    } else if (record[1] === "damaged") damaged.add(subject)
    else if (record[1] === "carried") carried = true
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
    else damaged.add(log.subject)
  })

  return { nextSubject, carried, live: [...logs.values()], known, damaged }
}
