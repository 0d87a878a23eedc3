/** Compresses and indexes finished segments, and reads them back. */
import * as Schema from "effect/Schema"
import { readFile, rm } from "node:fs/promises"
import { setImmediate as nextTick } from "node:timers/promises"
import { promisify } from "node:util"
import { gunzip, gzip } from "node:zlib"
import { JournalError } from "../JournalError.ts"
import { type Folder, readIfPresent, syncFolder, writeWhole } from "./Folder.ts"
import { type Ending, formatVersion, Index, type IndexedMatch, LaterEndings } from "./format.ts"
import { lastTime, pieces, readHeader, scan, wholeLength } from "./scan.ts"

const MiB = 1024 * 1024

/** Zlib works on the thread pool, and comes back to the event loop once per chunk. */
const compress = (contents: Uint8Array | string): Promise<Buffer> =>
  promisify(gzip)(contents, { level: 1, chunkSize: MiB })

/** A gzip file ends with its inflated size. Inflating into one chunk of that size saves a copy, and half the time. */
const inflate = async (bytes: Buffer): Promise<Buffer> =>
  promisify(gunzip)(bytes, { chunkSize: Math.min(bytes.readUInt32LE(bytes.length - 4), 64 * MiB) + 1024 })

const damaged = (path: string, cause: unknown): JournalError =>
  new JournalError({ message: `${path} is damaged: restore it from a backup, or move it out of the folder.`, cause })

const readCompressed = async (path: string): Promise<Buffer | undefined> => {
  const bytes = await readIfPresent(path)
  return bytes && inflate(bytes).catch((cause) => Promise.reject(damaged(path, cause)))
}

const readJson = async <A>(path: string, is: (value: unknown) => value is A): Promise<A | undefined> => {
  const bytes = await readCompressed(path)
  try {
    const value: unknown = bytes && JSON.parse(bytes.toString())
    if (value === undefined || is(value)) return value
    throw new Error(`It is not an index of format ${formatVersion}`)
  } catch (cause) {
    throw damaged(path, cause)
  }
}

const isIndex = Schema.is(Index)
const isLaterEndings = Schema.is(LaterEndings)

export const readIndex = (folder: Folder, segment: number): Promise<typeof Index.Type | undefined> =>
  readJson(folder.index(segment), isIndex)

export const readLaterEndings = async (folder: Folder, segment: number): Promise<Readonly<Record<string, Ending>>> =>
  (await readJson(folder.laterEndings(segment), isLaterEndings))?.endings ?? {}

/** A segment's whole ticks. The plain file goes only once the compressed one is there, so one of the two is found. */
export const readSegment = async (folder: Folder, segment: number): Promise<Buffer | undefined> => {
  const plain = await readIfPresent(folder.plain(segment))
  const bytes = plain ?? (await readCompressed(folder.compressed(segment)))
  if (!bytes?.includes("\n")) return undefined
  readHeader(bytes, plain ? folder.plain(segment) : folder.compressed(segment))
  return bytes.subarray(0, wholeLength(bytes))
}

export interface Summary {
  readonly until: number
  readonly matches: ReadonlyArray<IndexedMatch>
  /** The endings of matches from earlier segments: by segment, then by id. */
  readonly earlier: ReadonlyMap<number, Readonly<Record<string, Ending>>>
}

/** Which matches start and end in a segment. It gives way to the event loop as it goes. */
export const summarise = async (bytes: Buffer, segment: number): Promise<Summary> => {
  const matches = new Map<string, IndexedMatch>()
  const earlier = new Map<number, Record<string, Ending>>()
  for (const piece of pieces(bytes)) {
    scan(piece, { subjects: [0], kinds: ["start", "end"] }, (record, at) => {
      if (record[1] === "start") matches.set(record[2].id, { ...record[2], at, segment })
      if (record[1] !== "end") return
      const { id, status, winners, reason, seq, segment: startedIn } = record[2]
      const end: Ending = { status, winners, reason, seq, at, segment }
      const match = matches.get(id)
      if (match) matches.set(id, { ...match, end })
      else earlier.set(startedIn, Object.assign(earlier.get(startedIn) ?? {}, { [id]: end }))
    })
    await nextTick()
  }
  return { until: lastTime(bytes), matches: [...matches.values()], earlier }
}

/** Every step can be done again, and the plain file goes last, so a crash at any point costs only the work. */
export const archive = async (folder: Folder, segment: number): Promise<void> => {
  const bytes = await readFile(folder.plain(segment))
  const { until, matches, earlier } = await summarise(bytes.subarray(0, wholeLength(bytes)), segment)
  const writeJson = async (path: string, fields: object): Promise<void> =>
    writeWhole(path, await compress(JSON.stringify({ version: formatVersion, ...fields })))

  for (const [startedIn, endings] of earlier) {
    const known = await readLaterEndings(folder, startedIn)
    await writeJson(folder.laterEndings(startedIn), { endings: { ...known, ...endings } })
  }
  await writeJson(folder.index(segment), { until, matches })
  await writeWhole(folder.compressed(segment), await compress(bytes))
  await syncFolder(folder.archive)
  await rm(folder.plain(segment))
}
