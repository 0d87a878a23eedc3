/** Compresses and indexes finished segments, and reads them back. */
import * as Schema from "effect/Schema"
import { createReadStream } from "node:fs"
import { rm } from "node:fs/promises"
import { pipeline } from "node:stream/promises"
import { promisify } from "node:util"
import { createGzip, gunzip } from "node:zlib"
import { JournalError } from "../JournalError.ts"
import { type Folder, readIfPresent, syncFolder, writeWhole } from "./Folder.ts"
import { type Ending, formatVersion, Index, LaterEndings } from "./format.ts"
import { readHeader, wholeLength } from "./scan.ts"
import { Summary } from "./Summary.ts"

const MiB = 1024 * 1024
const chunkBytes = MiB / 4

/** A chunk at a time: on a node with one core, the thread pool's work holds moves up for as long as it lasts. */
const writeCompressed = (path: string, contents: AsyncIterable<Uint8Array> | ReadonlyArray<string>): Promise<void> =>
  pipeline(contents, createGzip({ level: 1, chunkSize: chunkBytes }), (bytes) => writeWhole(path, bytes))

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

export const scanSegment = async (folder: Folder, segment: number): Promise<Summary> =>
  Summary.scan((await readSegment(folder, segment)) ?? Buffer.alloc(0), segment)

/** Every step can be done again, and the plain file goes last, so a crash at any point costs only the work. */
export const archive = async (folder: Folder, { segment, until, matches, earlier }: Summary): Promise<void> => {
  const writeJson = (path: string, fields: object): Promise<void> =>
    writeCompressed(path, [JSON.stringify({ version: formatVersion, ...fields })])

  for (const [startedIn, endings] of earlier) {
    const known = await readLaterEndings(folder, startedIn)
    await writeJson(folder.laterEndings(startedIn), { endings: { ...known, ...endings } })
  }
  await writeJson(folder.index(segment), { until, matches })
  await writeCompressed(
    folder.compressed(segment),
    createReadStream(folder.plain(segment), { highWaterMark: chunkBytes })
  )
  await syncFolder(folder.archive)
  await rm(folder.plain(segment))
}
