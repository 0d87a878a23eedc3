import * as Effect from "effect/Effect"
import * as Formatter from "effect/Formatter"
import * as Reason from "../Reason.ts"
import type { Actor } from "./actor.ts"
import type { EventOf, Message } from "./events.ts"
import type { Suspect } from "./stalls.ts"

const suspectsNamed = 5

export const show = (value: unknown): string => Formatter.formatDiagnostic(value, { maxLength: 2000 })

export const log = (actor: Actor, entry: Effect.Effect<void>, annotations?: Record<string, unknown>): void => {
  Effect.runForkWith(actor.alive ? actor.context : actor.runtime.context)(
    Effect.annotateLogs(entry, { pid: actor.toString(), process: actor.label, ...annotations })
  )
}

export const formatMessage = ({ kind, name, body }: Message): string => {
  if (kind === "call" || kind === "cast") return `${kind} ${name}(${(body as Array<unknown>).map(show).join(", ")})`
  if (kind === "system") return `system ${name}`
  // The argument of `init` is left out: it often holds configuration, secrets included.
  return kind === "timeout" || kind === "init" ? kind : `${kind === "continue" ? name : kind} ${show(body)}`
}

export const reportCrash = (actor: Actor, crash: Omit<EventOf<"Crashed">, "_tag" | "pid">): void => {
  const { reason, lastMessage, state } = crash
  const headline = `${actor.label} ${actor} crashed:`
  log(
    actor,
    Reason.isCrash(reason)
      ? Effect.logError(headline, reason.cause)
      : Effect.logError(`${headline} ${Reason.format(reason)}`),
    lastMessage && { lastMessage: formatMessage(lastMessage), state: show(state) }
  )
  actor.runtime.events.emit({ _tag: "Crashed", pid: actor, ...crash })
}

export const reportUnhandled = (actor: Actor, message: Message): void =>
  log(actor, Effect.logWarning(`${actor.label} ${actor} has no handler for ${formatMessage(message)}`))

export const reportGiveUp = (supervisor: Actor, child: string, reason: Reason.Reason): void => {
  const why = `it cannot be restarted again (last exit: ${Reason.format(reason)})`
  log(supervisor, Effect.logError(`${supervisor.label} ${supervisor} gave up on ${child}: ${why}`))
  supervisor.runtime.events.emit({ _tag: "GaveUp", supervisor, child, reason })
}

export const reportStall = (suspects: ReadonlyArray<Suspect>, millis: number): void => {
  const { actor } = suspects[0]!
  const names = suspects.slice(0, suspectsNamed).map((it) => `${it.handler} of ${it.actor.label} ${it.actor}`)
  if (suspects.length > suspectsNamed) names.push(`one of ${suspects.length - suspectsNamed} others`)
  log(actor, Effect.logWarning(`${names.join(" or ")} held the event loop for ${Math.round(millis)} ms`))
  actor.runtime.events.emit({
    _tag: "Stalled",
    suspects: suspects.map((it) => ({ pid: it.actor, handler: it.handler })),
    millis
  })
}
