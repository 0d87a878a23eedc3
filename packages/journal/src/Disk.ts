import * as Context from "effect/Context"
import { fdatasync, writeSync } from "node:fs"
import { statfs } from "node:fs/promises"
import { promisify } from "node:util"

/** The calls that a full or slow disk shows in. Provide another to test one. */
export interface Disk {
  /** Returns how many bytes it wrote, which may be fewer than it was given. */
  write(fd: number, bytes: Uint8Array, position: number): number
  sync(fd: number): Promise<void>
  freeBytes(folder: string): Promise<number>
}

export const Disk: Context.Reference<Disk> = Context.Reference<Disk>("@croupier/journal/Disk", {
  defaultValue: () => ({
    write: (fd, bytes, position) => writeSync(fd, bytes, 0, bytes.length, position),
    sync: promisify(fdatasync),
    freeBytes: (folder) => statfs(folder).then(({ bavail, bsize }) => bavail * bsize)
  })
})
