import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { chmod, mkdir, mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { Disk } from "./Disk.ts"
import { FileWriter } from "./internal/FileWriter.ts"
import { Folder, ownerOnlyFolder } from "./internal/Folder.ts"
import { lock } from "./internal/lock.ts"
import { recover } from "./internal/recover.ts"
import { failedTo, type JournalError } from "./JournalError.ts"
import type { Writer } from "./Writer.ts"

const MiB = 1024 * 1024

export interface JournalOptions {
  /** The data folder. It is created if need be. */
  readonly data: string
  /** The size at which a segment is rotated. Default: 8 MiB. */
  readonly segmentBytes?: number
  /** With less free space than this, the condition is `low`. Default: 256 MiB. */
  readonly reserveBytes?: number
  /** How much may wait for a full or slow disk before connections are dropped. Default: 16 MiB. */
  readonly backlogBytes?: number
}

export interface OpenJournal extends Writer {
  /** The data folder, as an absolute path. */
  readonly data: string
  readonly segment: number
  /** What is recorded and waits for the disk. */
  readonly backlogBytes: number
  /** Syncs, checks the free space, retries a failed write and archives. The Journal process calls it each second. */
  upkeep(): Promise<void>
}

const open = Effect.fnUntraced(function* (
  options: JournalOptions
): Effect.fn.Return<OpenJournal, JournalError, Scope.Scope> {
  const folder = new Folder(resolve(options.data))
  const disk = yield* Disk
  const clock = yield* Clock.Clock
  const run = Effect.runForkWith(yield* Effect.context())
  const attempt = <A>(work: () => Promise<A>): Effect.Effect<A, JournalError> =>
    Effect.tryPromise({ try: work, catch: failedTo(`open the journal in ${folder.data}`) })

  yield* Effect.acquireRelease(
    attempt(async () => {
      await mkdir(folder.archive, { recursive: true, mode: ownerOnlyFolder })
      // The data folder may be one that the user shares with other things; this one holds the hands and seeds.
      await chmod(folder.journal, ownerOnlyFolder)
      return lock(folder)
    }),
    (release) => Effect.promise(release)
  )
  const settings = {
    folder,
    disk,
    now: () => clock.currentTimeMillisUnsafe(),
    report: (level: "Info" | "Warn" | "Error", message: string) => void run(Effect.logWithLevel(level)(message)),
    segmentBytes: options.segmentBytes ?? 8 * MiB,
    reserveBytes: options.reserveBytes ?? 256 * MiB,
    backlogBytes: options.backlogBytes ?? 16 * MiB
  }
  const writer = yield* Effect.acquireRelease(
    attempt(async () => new FileWriter(settings, await recover(folder))),
    (opened) => Effect.promise(() => opened.close())
  )
  yield* Effect.promise(() => writer.checkSpace())
  return writer
})

const temporaryFolder = Effect.acquireRelease(
  Effect.promise(() => mkdtemp(join(tmpdir(), "croupier-data-"))),
  (data) => Effect.promise(() => rm(data, { recursive: true, force: true }))
)

/** A node's journal. It lives in a Layer, outside the process tree, so that no crash there can lose or reorder a record. */
export class Journal extends Context.Service<Journal, OpenJournal>()("@croupier/journal/Journal") {
  /** Locks the folder and recovers its live logs. Closing the scope writes and syncs what is pending. */
  static readonly open: (options: JournalOptions) => Effect.Effect<OpenJournal, JournalError, Scope.Scope> = open

  static readonly layer = (options: JournalOptions): Layer.Layer<Journal, JournalError> =>
    Layer.effect(Journal, open(options))

  /** A journal in a temporary folder, which is removed with the Layer. */
  static readonly layerTemporary: Layer.Layer<Journal, JournalError> = Layer.effect(
    Journal,
    Effect.flatMap(temporaryFolder, (data) => open({ data }))
  )
}
