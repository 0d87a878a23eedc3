import { Inspect, type Pid, Process, Reason } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type * as Report from "../Report.ts"
import { brief } from "../Value.ts"

export interface TraceOptions {
  /** The trace ends after this many messages. */
  readonly count: number
  /** Messages beyond this many in one second are only counted. */
  readonly rate: number
  /** Whether to show the state after each message. */
  readonly states: boolean
}

export const trace = (pid: Pid, { count, rate, states }: TraceOptions): Stream.Stream<Report.Trace> =>
  Stream.callback(
    Effect.fnUntraced(function* (queue) {
      const clock = yield* Effect.clockWith(Effect.succeed)
      let left = count
      let allowance = rate
      let skipped = 0
      let showing = false

      // Put into words at once: the process may change the message or the state as soon as this returns.
      const note = (event: Report.Trace["event"], text: string): void => {
        Queue.offerUnsafe(queue, { at: new Date(clock.currentTimeMillisUnsafe()).toISOString(), event, text })
      }
      const noteSkipped = (): void => {
        if (skipped > 0) note("skipped", `${skipped} messages over the rate of ${rate} a second`)
        skipped = 0
      }
      const end = (): void => {
        noteSkipped()
        Queue.endUnsafe(queue)
      }
      const isServer = Inspect.summary(pid).behaviour !== "Process"

      const listen = (event: Inspect.TraceEvent): void => {
        if (event._tag === "Received") {
          if (left === 0) return end()
          showing = allowance > 0
          if (!showing) return void skipped++
          allowance--
          note("received", Inspect.formatMessage(event.message))
          if (--left === 0 && !isServer) end()
        } else if (showing && event._tag === "Replied") {
          note("replied", `${brief(event.value)}${event.to ? ` to ${event.to.label} ${event.to}` : ""}`)
        } else if (showing && event._tag === "Handled" && states) {
          note("state", brief(event.state))
        }
      }
      yield* Effect.acquireRelease(
        Effect.sync(() => Inspect.trace(pid, listen)),
        (stop) => Effect.sync(stop)
      )
      const renew = Effect.sync(() => {
        noteSkipped()
        allowance = rate
        // The reply to the last message has had its time.
        if (left === 0) end()
      })
      yield* Effect.forkScoped(Effect.forever(Effect.delay(renew, "1 second")))
      const reason = yield* Process.awaitExit(pid)
      noteSkipped()
      note("exited", Reason.format(reason))
      end()
    })
  )
