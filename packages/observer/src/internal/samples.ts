import { Inspect } from "@croupier/otp"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { monitorEventLoopDelay } from "node:perf_hooks"
import type * as Report from "../Report.ts"
import { living, row, type Runtime } from "./processes.ts"
import { Best, sliced } from "./slices.ts"

type Still = Pick<Report.Sample, "stats" | "tree" | "lastCrash">

const ranked = 30
const resolutionMillis = 10
/** Rates need two readings. The second comes this soon, so that a viewer has something to show. */
const firstIntervalMillis = 200

/** Each process's message count, in pid order. Typed arrays spare the garbage collector. */
interface Reading {
  readonly at: number
  readonly cpuMicros: number
  readonly messages: number
  readonly pids: Float64Array
  readonly handled: Float64Array
}

const read = Effect.fnUntraced(function* (otp: Runtime, last: Reading | undefined) {
  const { processes, messages } = Inspect.stats(otp)
  const { user, system } = process.cpuUsage()
  const at = performance.now()
  const pids = new Float64Array(processes).fill(Infinity)
  const handled = new Float64Array(processes)
  const busiest = new Best<Report.Load>(ranked, (a, b) => b.rate - a.rate || b.handled - a.handled)
  const fullest = new Best<Report.Load>(ranked, (a, b) => b.mailbox - a.mailbox)
  let index = 0
  let lastIndex = 0
  yield* Stream.runForEachArray(
    sliced(() => living(otp)),
    (slice) =>
      Effect.sync(() => {
        for (const pid of slice) {
          const now = Inspect.summary(pid)
          pids[index] = pid.id
          handled[index++] = now.handled
          if (last === undefined) continue
          while (last.pids[lastIndex]! < pid.id) lastIndex++
          const since = now.handled - (last.pids[lastIndex] === pid.id ? last.handled[lastIndex]! : 0)
          if (since === 0 && now.mailbox === 0) continue
          const load = { ...row(pid), rate: Math.ceil((since * 1000) / (at - last.at)) }
          if (since > 0) busiest.offer(load)
          if (now.mailbox > 0) fullest.offer(load)
        }
      })
  )
  const reading: Reading = { at, cpuMicros: user + system, messages, pids, handled }
  return { reading, busiest: busiest.items, fullest: fullest.items }
})

/** Measures only for as long as the stream is read. */
export const samples = (
  otp: Runtime,
  still: Effect.Effect<Still>,
  every: Duration.Input
): Stream.Stream<Report.Sample> =>
  Stream.unwrap(
    Effect.gen(function* () {
      const delays = monitorEventLoopDelay({ resolution: resolutionMillis })
      yield* Effect.acquireRelease(
        Effect.sync(() => delays.enable()),
        () => Effect.sync(() => delays.disable())
      )
      let last = (yield* read(otp, undefined)).reading
      const next = Effect.gen(function* () {
        const { reading, busiest, fullest } = yield* read(otp, last)
        const millis = reading.at - last.at
        const rates = {
          messagesPerSecond: Math.round(((reading.messages - last.messages) * 1000) / millis),
          cpuPercent: Math.round((reading.cpuMicros - last.cpuMicros) / millis / 10),
          longestDelayMillis: Math.max(0, Math.round(delays.max / 1e6 - resolutionMillis))
        }
        delays.reset()
        last = reading
        return { ...(yield* still), ...rates, busiest, fullest }
      })
      return Stream.concat(
        Stream.fromEffect(Effect.delay(next, firstIntervalMillis)),
        Stream.fromEffectRepeat(Effect.delay(next, every))
      )
    })
  )
