import { existsSync } from "node:fs"
import { open, readdir, readFile, rename, writeFile } from "node:fs/promises"
import { join } from "node:path"

export const ownerOnlyFolder = 0o700
export const ownerOnlyFile = 0o600

const name = (segment: number): string => String(segment).padStart(8, "0")

/** Where things are in a data folder. The archive is apart so that start-up never has to list it. */
export class Folder {
  readonly data: string
  readonly journal: string
  readonly archive: string
  readonly lock: string

  constructor(data: string) {
    this.data = data
    this.journal = join(data, "journal")
    this.archive = join(this.journal, "archive")
    this.lock = join(data, "lock")
  }

  plain(segment: number): string {
    return join(this.journal, `${name(segment)}.jsonl`)
  }

  compressed(segment: number): string {
    return join(this.archive, `${name(segment)}.jsonl.gz`)
  }

  index(segment: number): string {
    return join(this.archive, `${name(segment)}.index.json.gz`)
  }

  laterEndings(segment: number): string {
    return join(this.archive, `${name(segment)}.later.json.gz`)
  }

  /** Each tournament has a data folder within the usual one, named by its date. */
  async lastDataFolderWithin(): Promise<string | undefined> {
    const names = (await readdir(this.data).catch(ifMissing)) ?? []
    const within = names.toSorted().map((entry) => new Folder(join(this.data, entry)))
    return within.findLast(({ journal }) => existsSync(journal))?.data
  }

  plainSegments(): Promise<Array<number>> {
    return numbered(this.journal, /^\d+\.jsonl$/)
  }

  archivedSegments(): Promise<Array<number>> {
    return numbered(this.archive, /^\d+\.jsonl\.gz$/)
  }
}

const numbered = async (folder: string, pattern: RegExp): Promise<Array<number>> =>
  ((await readdir(folder).catch(ifMissing)) ?? [])
    .filter((file) => pattern.test(file))
    .map((file) => Number.parseInt(file, 10))
    .toSorted((a, b) => a - b)

const ifMissing = (error: NodeJS.ErrnoException): undefined => {
  if (error.code !== "ENOENT") throw error
}

export const readIfPresent = (path: string): Promise<Buffer | undefined> => readFile(path).catch(ifMissing)

/** A reader, or a start after a crash, finds the whole file or none of it. */
export const writeWhole = async (path: string, bytes: AsyncIterable<Uint8Array>): Promise<void> => {
  const file = await open(`${path}.tmp`, "w", ownerOnlyFile)
  try {
    await writeFile(file, bytes)
    await file.datasync()
  } finally {
    await file.close()
  }
  await rename(`${path}.tmp`, path)
}

/** Makes the names in a folder outlast a power failure. Windows cannot sync a folder. */
export const syncFolder = async (path: string): Promise<void> => {
  if (process.platform === "win32") return
  const folder = await open(path, "r")
  await folder.sync().finally(() => folder.close())
}
