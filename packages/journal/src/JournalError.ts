import * as Data from "effect/Data"

/** A journal that cannot be opened or read. The message is one sentence for the user. */
export class JournalError extends Data.TaggedError("JournalError")<{
  readonly message: string
  readonly cause?: unknown
}> {}

export const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause))

/** Words a failure of the file system, and lets a `JournalError` through. */
export const failedTo =
  (action: string) =>
  (cause: unknown): JournalError =>
    cause instanceof JournalError
      ? cause
      : new JournalError({ message: `Cannot ${action}: ${messageOf(cause)}.`, cause })
