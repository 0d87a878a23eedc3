/** The actor workloads that nact can express. It has no timers to cancel, and restarts an actor only in place. */
import nact, { type Ref } from "nact"
import { check, runTwice, scale, stopwatch } from "../measure.ts"

type Request = { readonly replyTo: Ref<number> } | "bump"

const count = (state: number, request: Request): number => {
  if (request !== "bump") nact.dispatch(request.replyTo, state + 1)
  return state + 1
}

const startCounter = (parent: Ref<never>, name?: string): Ref<Request> =>
  nact.spawn(parent, count, name, { initialState: 0 })

const next = (counter: Ref<Request>, timeout = 5000): Promise<unknown> =>
  nact.query(counter, (replyTo: Ref<number>) => ({ replyTo }), timeout)

const startNamed = (total: number): void => {
  const system = nact.start()
  for (let i = 1; i <= total; i++) startCounter(system, `game-${i}`)
}

await runTwice({
  async call() {
    const counter = startCounter(nact.start())
    const stop = stopwatch(500_000)
    let last: unknown
    for (let i = 0; i < 500_000; i++) last = await next(counter)
    check(last, 500_000)
    return stop()
  },

  async cast() {
    const counter = startCounter(nact.start())
    const stop = stopwatch(1_000_000)
    for (let i = 0; i < 1_000_000; i++) nact.dispatch(counter, "bump")
    check(await next(counter, 60_000), 1_000_001)
    return stop()
  },

  ring: () =>
    new Promise((resolve) => {
      const system = nact.start()
      const ring: Array<Ref<number>> = Array.from({ length: 1000 }, (_, i) =>
        nact.spawn(system, (_state: undefined, token: number) => {
          if (token === 0) resolve(stop())
          else nact.dispatch(ring[(i + 1) % 1000]!, token - 1)
          return undefined
        })
      )
      const stop = stopwatch(2_000_000)
      nact.dispatch(ring[0]!, 2_000_000)
    }),

  async spawn() {
    const stop = stopwatch(100_000)
    startNamed(100_000)
    return stop()
  },

  async memory() {
    const weigh = scale(100_000)
    startNamed(100_000)
    return weigh()
  }
})
