import * as Cause from "effect/Cause"
import * as Formatter from "effect/Formatter"

/** Why a process ended. Any string will do; the ones listed have a meaning of their own. */
export type Reason = "normal" | "shutdown" | "kill" | "killed" | "noproc" | (string & {}) | Shutdown | Crash

/** A deliberate end that carries a detail: Elixir's `{:shutdown, term}`. */
export interface Shutdown {
  readonly _tag: "Shutdown"
  readonly detail: unknown
}

/** An Effect that failed, or code that threw. */
export interface Crash {
  readonly _tag: "Crash"
  readonly cause: Cause.Cause<unknown>
}

export const shutdown = (detail: unknown): Shutdown => ({ _tag: "Shutdown", detail })

export const crash = (cause: Cause.Cause<unknown>): Crash => ({ _tag: "Crash", cause })

export const isCrash = (reason: Reason): reason is Crash => typeof reason === "object" && reason._tag === "Crash"

/** Whether the end was meant: such an end is not logged, and does not restart a transient child. */
export const isQuiet = (reason: Reason): boolean =>
  typeof reason === "string" ? reason === "normal" || reason === "shutdown" : reason._tag === "Shutdown"

/** The error or detail inside a reason, or the reason itself if it is a string. */
export const squash = (reason: Reason): unknown => {
  if (typeof reason === "string") return reason
  return reason._tag === "Crash" ? Cause.squash(reason.cause) : reason.detail
}

/** A tagged error often has no message, and says everything in its fields. Getters are not run: one may throw. */
const formatError = (error: Error): string => {
  const fields = Object.entries(Object.getOwnPropertyDescriptors(error))
    .filter(([key, field]) => field.enumerable && "value" in field && key !== "_tag" && key !== "name")
    .map(([key, field]) => [key, field.value])
  const text = Error.prototype.toString.call(error)
  if (error.message !== "" || fields.length === 0) return text
  return `${text} ${Formatter.formatDiagnostic(Object.fromEntries(fields))}`
}

/** One line for a person to read. */
export const format = (reason: Reason): string => {
  const inner = squash(reason)
  const text =
    typeof inner === "string" ? inner : inner instanceof Error ? formatError(inner) : Formatter.formatDiagnostic(inner)
  return typeof reason === "object" && reason._tag === "Shutdown" ? `shutdown: ${text}` : text
}
