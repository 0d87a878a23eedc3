import { GenServer, Process, Supervisor } from "@croupier/otp"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Tracer } from "effect"
import { inProcess, settled } from "./support.ts"

const Runner = GenServer.make("Runner", {
  init: () => 0,
  calls: { run: (state, callback) => GenServer.reply(callback(), state) },
  info: (state, callback) => (callback(), GenServer.next(state))
})

/** Ends the run queue's slice, so that what follows comes from outside it, as a socket's data does. */
const outsideTheQueue = Effect.promise(() => new Promise(setImmediate))

describe("work that never ends holds up a hundred arrivals no longer than it holds up one", () => {
  const sendsToItself = function* (count) {
    const server = yield* Runner.start()
    const again = () => (count(), Process.sendUnsafe(server, again))
    again()
    return server
  }
  const callsInALoop = function* (count) {
    const server = yield* Runner.start()
    return yield* Process.spawn(function* () {
      while (true) yield* server.run(count)
    })
  }

  it.effect.each([[sendsToItself], [callsInALoop]])("%#", ([keepBusy]) =>
    inProcess(function* () {
      const servers = yield* Effect.replicateEffect(Runner.start(), 100)
      let steps = 0
      const busy = yield* keepBusy(() => steps++)
      yield* outsideTheQueue
      const seen = yield* Effect.forEach(servers, (server) => server.run(() => steps), { concurrency: "unbounded" })
      yield* Process.exit(busy, "kill")
      expect(seen[0]).toBeGreaterThan(0)
      expect(seen.at(-1)).toBe(seen[0])
    })
  )
})

it.effect("the finalizers of children killed together begin before their successors' init", () =>
  inProcess(function* () {
    const events = []
    const Holder = GenServer.make("Holder", {
      init: (name) =>
        Effect.acquireRelease(
          Effect.sync(() => events.push(`take ${name}`)),
          () => Effect.sync(() => events.push(`free ${name}`))
        )
    })
    const names = ["a", "b"]
    yield* Supervisor.startLink({ strategy: "oneForOne", children: names.map((name) => Holder.child(name, { name })) })
    yield* outsideTheQueue
    for (const name of names) yield* Process.exit(yield* Process.whereis(name), "kill")
    yield* settled
    expect(events.slice(2, 6)).toEqual(["free a", "free b", "take a", "take b"])
  })
)

it.effect("a tracer's span is still active after a call", () =>
  inProcess(function* () {
    let active
    const tracer = Tracer.make({
      span: (options) => new Tracer.NativeSpan(options),
      context: (primitive, fiber) => {
        const outer = active
        active = fiber.cache.span?.name
        try {
          return primitive["~effect/Effect/evaluate"](fiber)
        } finally {
          active = outer
        }
      }
    })
    const server = yield* Runner.start()
    const afterCall = Process.run(function* () {
      yield* server.run(() => 0)
      return active
    })
    expect(yield* afterCall.pipe(Effect.withSpan("request"), Effect.withTracer(tracer))).toBe("request")
  })
)
