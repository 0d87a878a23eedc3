import { Inspect, Reason } from "@croupier/otp"
import * as Cause from "effect/Cause"
import type * as Report from "../Report.ts"
import { brief } from "../Value.ts"
import { ref } from "./processes.ts"

type Event = Inspect.EventOf<"Crashed" | "GaveUp">

const kept = 50

const report = (event: Event, millis: number): Report.Crash => {
  const at = new Date(millis).toISOString()
  if (event._tag === "GaveUp") {
    const reason = `gave up on ${event.child}, whose last exit was: ${Reason.format(event.reason)}`
    return { ...ref(event.supervisor), at, reason, stack: null, lastMessage: null, state: null }
  }
  const { pid, reason, lastMessage, state } = event
  return {
    ...ref(pid),
    at,
    reason: Reason.format(reason),
    stack: Reason.isCrash(reason) ? Cause.pretty(reason.cause) : null,
    lastMessage: lastMessage ? Inspect.formatMessage(lastMessage) : null,
    state: state === undefined ? null : brief(state)
  }
}

/** The latest crashes. They are put into words only when someone reads them. */
export class CrashLog {
  private readonly entries: Array<{ readonly event: Event; readonly at: number }> = []

  add(event: Event, at: number): void {
    if (this.entries.push({ event, at }) > kept) this.entries.shift()
  }

  latest(count: number): Array<Report.Crash> {
    return this.entries.slice(Math.max(0, this.entries.length - count)).map(({ event, at }) => report(event, at))
  }
}
