/**
 * One feature of the OTP library at one size: `features.js FEATURE SIZE`. It prints one line of JSON; features.exs does
 * the same work on Elixir.
 */
import { DynamicSupervisor, GenServer, Otp, Process, Registry, StateMachine, Task } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { check, chosen, type Measurement, report, stopwatch } from "./measure.ts"

type Self = Process.Self<number | "done">
type Steps = Generator<Effect.Effect<unknown, unknown, Otp.Otp | Process.Current | Scope.Scope>, Measurement, never>

const Counter = GenServer.make("Counter", {
  init: () => 0,
  calls: {
    effect: (count) => Effect.sync(() => GenServer.reply(count + 1, count + 1)),
    *generator(count) {
      const next = yield* Effect.sync(() => count + 1)
      return GenServer.reply(next, next)
    }
  }
})

const Store = GenServer.make("Store", {
  init: (size: number) => new Map(Array.from({ length: size }, (_, key) => [key, 0])),
  calls: { bump: (store, key: number) => GenServer.reply(true, store.set(key, store.get(key)! + 1)) }
})

const Door = StateMachine.make("Door", {
  init: () => StateMachine.next("shut" as "shut" | "open", 0),
  calls: {
    toggle: (state, passed) =>
      StateMachine.next(state === "shut" ? "open" : "shut", passed, {
        reply: passed,
        stateTimeout: { after: 2000, event: "jammed" }
      })
  },
  casts: { pass: (state, passed) => (state === "shut" ? StateMachine.postpone : StateMachine.keep(passed + 1)) },
  timeout: (_state, passed, _event: "jammed") => StateMachine.keep(passed)
})

const Subscriber = GenServer.make("Subscriber", {
  *init(topics: Registry.DuplicateRegistry<string, void, number>) {
    yield* topics.register("news", undefined)
    return 0
  },
  calls: { heard: (heard) => GenServer.reply(heard, heard) },
  info: (heard, _message: unknown) => GenServer.next(heard + 1)
})

function* calls(handler: "effect" | "generator", size: number): Steps {
  const server = yield* Counter.startLink()
  const stop = stopwatch(size)
  for (let i = 1; i <= size; i++) check(yield* server[handler](), i)
  return stop()
}

const features: Readonly<Record<string, (self: Self, size: number) => Steps>> = {
  effect_handler: (_, size) => calls("effect", size),

  generator_handler: (_, size) => calls("generator", size),

  *large_state(_, size) {
    const store = yield* Store.startLink(size)
    const stop = stopwatch(200_000)
    for (let i = 0; i < 200_000; i++) yield* store.bump((i * 7919) % size)
    return stop()
  },

  *selective_receive(self, size) {
    for (let i = 0; i < size; i++) yield* Process.send(self, i)
    const stop = stopwatch(200)
    for (let i = 0; i < 200; i++) {
      yield* Process.send(self, "done")
      yield* self.receive((message) => message === "done")
    }
    const measurement = stop()
    for (let i = 0; i < size; i++) check(yield* self.receive(), i)
    return measurement
  },

  *task(_, size) {
    const stop = stopwatch(size)
    for (let i = 0; i < size; i++) check(yield* Task.await(yield* Task.async(Effect.sync(() => i))), i)
    return stop()
  },

  *task_stream(_, size) {
    const stop = stopwatch(size)
    const outcomes = Task.asyncStream(Stream.range(1, size), (i) => Effect.sync(() => i), { concurrency: 8 })
    check(yield* Stream.runCount(outcomes), size)
    return stop()
  },

  *state_machine(_, size) {
    const door = yield* Door.startLink()
    const stop = stopwatch(size)
    for (let i = 0; i < size; i++) yield* door.toggle()
    return stop()
  },

  *postponed(_, size) {
    const door = yield* Door.startLink()
    const stop = stopwatch(size)
    for (let i = 0; i < size; i++) yield* door.pass()
    yield* door.toggle()
    check(yield* door.toggle(), size)
    return stop()
  },

  *dispatch(_, size) {
    const topics = Registry.make<string, void, number>(`topics${crypto.randomUUID()}`, { keys: "duplicate" })
    yield* topics.start
    const supervisor = yield* DynamicSupervisor.startLink()
    let last = yield* DynamicSupervisor.startChild(supervisor, Subscriber.child(topics))
    for (let i = 1; i < size; i++) last = yield* DynamicSupervisor.startChild(supervisor, Subscriber.child(topics))
    const stop = stopwatch(size * 20)
    for (let round = 1; round <= 20; round++) {
      yield* topics.dispatch("news", (entries) =>
        Effect.forEach(entries, ({ pid }) => Process.send(pid, round), { discard: true })
      )
      check(yield* last.heard(), round)
    }
    return stop()
  },

  *stop(_, size) {
    const supervisor = yield* DynamicSupervisor.startLink()
    for (let i = 0; i < size; i++) yield* DynamicSupervisor.startChild(supervisor, Counter.child())
    const stop = stopwatch(size)
    yield* DynamicSupervisor.stop(supervisor)
    return stop()
  },

  /** The whole process's resident memory, since it is the machine's memory that a million processes must fit in. */
  *idle_servers(_, size) {
    const names = Registry.make(`names${crypto.randomUUID()}`)
    yield* names.start
    const supervisor = yield* DynamicSupervisor.startLink()
    for (let i = 0; i < size; i++) {
      yield* DynamicSupervisor.startChild(supervisor, Counter.child(undefined, { name: names.via(`game-${i}`) }))
    }
    return report({ value: process.memoryUsage.rss(), unit: "bytes" })
  },

  *idle_processes(self, size) {
    const idle = function* (own: Process.Self) {
      yield* own.receive()
    }
    for (let i = 0; i < size; i++) yield* Process.spawnLink(idle)
    yield* Process.spawnLink(Process.send(self, "done"))
    yield* self.receive()
    return report({ value: process.memoryUsage.rss(), unit: "bytes" })
  }
}

const feature = chosen(features)
const size = Number(process.argv[3])

await Process.run(function* (self: Self) {
  yield* Effect.gen(() => feature(self, size))
  report(yield* Effect.gen(() => feature(self, size)))
}).pipe(Effect.provide(Otp.layer), Effect.provideService(References.MinimumLogLevel, "None"), Effect.runPromise)
