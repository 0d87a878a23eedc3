/** The workloads of actors.exs, line for line, through the public API with default options. */
import { DynamicSupervisor, GenServer, type Otp, type Pid, Process, Registry, Supervisor, Timer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { check, type Measurement, scale, stopwatch } from "./measure.ts"

type Note = Pid | "done" | "late"
type Self = Process.Self<Note>
type Services = Otp.Otp | Process.Current | Scope.Scope
export type Workload = (self: Self) => Generator<Effect.Effect<unknown, unknown, Services>, Measurement, never>

const Counter = GenServer.make("Counter", {
  init: (notify: Pid<Note> | undefined, self) => {
    if (notify !== undefined) Process.sendUnsafe(notify, self)
    return 0
  },
  calls: { next: (count) => GenServer.reply(count + 1, count + 1) },
  casts: { bump: (count) => GenServer.next(count + 1) }
})

const rate = <E, R>(
  count: number,
  work: (count: number) => Generator<Effect.Effect<unknown, E, R>, unknown, never>
): Effect.Effect<Measurement, E, R> =>
  Effect.suspend(() => {
    const stop = stopwatch(count)
    return Effect.map(
      Effect.gen(() => work(count)),
      stop
    )
  }) as Effect.Effect<Measurement, E, R>

const startTree = Effect.gen(function* () {
  const names = Registry.make(`names${crypto.randomUUID()}`)
  yield* names.start
  const supervisor = yield* DynamicSupervisor.startLink()
  const via = (i: number) => names.via(`game-${i}`)
  return {
    via,
    startNamed: (i: number) => DynamicSupervisor.startChild(supervisor, Counter.child(undefined, { name: via(i) }))
  }
})

function* relay(self: Process.Self<number | Pid<number>>, next: Pid<number>, owner: Pid<Note>) {
  while (true) {
    const token = (yield* self.receive()) as number
    yield* token === 0 ? Process.send(owner, "done") : Process.send(next, token - 1)
  }
}

export const workloads: Readonly<Record<string, Workload>> = {
  *call() {
    const server = yield* Counter.startLink()
    return yield* rate(500_000, function* (n) {
      let last = 0
      for (let i = 0; i < n; i++) last = yield* server.next()
      check(last, n)
    })
  },

  *cast() {
    const server = yield* Counter.startLink()
    return yield* rate(1_000_000, function* (n) {
      for (let i = 0; i < n; i++) yield* server.bump()
      check(yield* Counter.at(server, { timeout: 60_000 }).next(), n + 1)
    })
  },

  *ring(owner) {
    type Relay = Process.Self<number | Pid<number>>
    const first = yield* Process.spawnLink(function* (self: Relay) {
      yield* relay(self, (yield* self.receive()) as Pid<number>, owner)
    })
    let last = first
    for (let i = 2; i <= 1000; i++) {
      const next = last
      last = yield* Process.spawnLink((self: Relay) => relay(self, next, owner))
    }
    yield* Process.send(first, last)
    return yield* rate(2_000_000, function* (n) {
      yield* Process.send(last, n)
      check(yield* owner.receive(), "done")
    })
  },

  *named_call() {
    const tree = yield* startTree
    for (let i = 1; i <= 10_000; i++) yield* tree.startNamed(i)
    return yield* rate(500_000, function* (n) {
      const callers = Array.from({ length: 100 }, (_, caller) =>
        Process.run(function* () {
          for (let i = 1; i <= n / 100; i++)
            yield* Counter.named(tree.via((((caller + 1) * 7919 + i) % 10_000) + 1)).next()
        })
      )
      yield* Effect.all(callers, { concurrency: "unbounded" })
    })
  },

  *spawn() {
    const tree = yield* startTree
    return yield* rate(100_000, function* (n) {
      for (let i = 1; i <= n; i++) yield* tree.startNamed(i)
    })
  },

  *restart(self) {
    const children: Array<Pid> = []
    for (let i = 0; i < 5000; i++) {
      yield* Supervisor.startLink({ strategy: "oneForOne", maxRestarts: 100, children: [Counter.child(self)] })
      children.push((yield* self.receive()) as Pid)
    }
    return yield* rate(100_000, function* () {
      for (let pid of children) {
        for (let i = 0; i < 20; i++) {
          yield* Process.exit(pid, "kill")
          pid = (yield* self.receive()) as Pid
        }
      }
    })
  },

  *timer(self) {
    for (let i = 0; i < 10_000; i++) yield* Timer.sendAfter(self, "late", 60_000)
    return yield* rate(1_000_000, function* (n) {
      for (let i = 0; i < n; i++) yield* Timer.cancel(yield* Timer.sendAfter(self, "late", 2000))
    })
  },

  *memory() {
    const tree = yield* startTree
    const weigh = scale(100_000)
    for (let i = 1; i <= 100_000; i++) yield* tree.startNamed(i)
    return weigh()
  }
}
