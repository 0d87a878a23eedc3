import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Formatter from "effect/Formatter"
import { printable } from "../printable.ts"
import * as Reason from "../Reason.ts"
import type { Actor } from "./actor.ts"
import type { EventOf, Message } from "./events.ts"
import type { Suspect } from "./stalls.ts"

const suspectsNamed = 5

export const show = (value: unknown): string => printable(Formatter.formatDiagnostic(value, { maxLength: 2000 }))

export const log = (actor: Actor, entry: Effect.Effect<void>, annotations?: Record<string, unknown>): void => {
  Effect.runForkWith(actor.alive ? actor.context : actor.runtime.context)(
    Effect.annotateLogs(entry, { pid: actor.toString(), process: printable(actor.label), ...annotations })
  )
}

export const formatMessage = ({ kind, name, body }: Message): string => {
  if (kind === "call" || kind === "cast") return `${kind} ${name}(${(body as Array<unknown>).map(show).join(", ")})`
  if (kind === "system") return `system ${name}`
  // The argument of `init` is left out: it often holds configuration, secrets included.
  return kind === "timeout" || kind === "init" ? kind : `${kind === "continue" ? name : kind} ${show(body)}`
}

const isPrintable = (error: unknown): boolean =>
  !(error instanceof Error) ||
  (printable(error.name + error.message) === error.name + error.message && isPrintable(error.cause))

/** Lines after the first are indented, so that none can pass for a log entry. */
const indented = (text: string): string => text.split("\n").map(printable).join("\n  ")

const printableError = ({ name, message, stack, cause }: Error): Error => {
  const error = new Error(indented(message), cause instanceof Error ? { cause: printableError(cause) } : undefined)
  return Object.assign(error, { name: printable(name), stack: indented(stack ?? "") })
}

/** An error's message may quote a stranger, and loggers print it as it is. Any other cause reaches them untouched. */
const printableCause = (cause: Cause.Cause<unknown>): Cause.Cause<unknown> => {
  const errors = Cause.prettyErrors(cause)
  if (errors.every(isPrintable)) return cause
  return Cause.fromReasons(errors.map((error) => Cause.makeDieReason(printableError(error))))
}

export const reportCrash = (actor: Actor, crash: Omit<EventOf<"Crashed">, "_tag" | "pid">, sensitive = false): void => {
  const { reason, lastMessage, state } = crash
  const headline = printable(`${actor.label} ${actor} crashed:`)
  const summary = printable(Reason.format(reason))
  // Also for an error that Effect cannot print, such as one whose getter throws.
  const brief = Effect.logError(`${headline} ${summary}`)
  log(
    actor,
    Reason.isCrash(reason)
      ? Effect.suspend(() => Effect.logError(headline, printableCause(reason.cause))).pipe(
          Effect.catchDefect(() => brief)
        )
      : brief,
    {
      reason: summary,
      ...(lastMessage && !sensitive && { lastMessage: formatMessage(lastMessage), state: show(state) })
    }
  )
  actor.runtime.events.emit({ _tag: "Crashed", pid: actor, ...crash })
}

export const reportUnhandled = (actor: Actor, message: Message): void =>
  log(actor, Effect.logWarning(printable(`${actor.label} ${actor} has no handler for ${formatMessage(message)}`)))

export const reportGiveUp = (supervisor: Actor, child: string, reason: Reason.Reason): void => {
  const why = `it cannot be restarted again (last exit: ${Reason.format(reason)})`
  log(supervisor, Effect.logError(printable(`${supervisor.label} ${supervisor} gave up on ${child}: ${why}`)))
  supervisor.runtime.events.emit({ _tag: "GaveUp", supervisor, child, reason })
}

export const reportStall = (suspects: ReadonlyArray<Suspect>, millis: number): void => {
  const { actor } = suspects[0]!
  const names = suspects.slice(0, suspectsNamed).map((it) => `${it.handler} of ${it.actor.label} ${it.actor}`)
  if (suspects.length > suspectsNamed) names.push(`one of ${suspects.length - suspectsNamed} others`)
  log(actor, Effect.logWarning(printable(`${names.join(" or ")} held the event loop for ${Math.round(millis)} ms`)))
  actor.runtime.events.emit({
    _tag: "Stalled",
    suspects: suspects.map((it) => ({ pid: it.actor, handler: it.handler })),
    millis
  })
}
