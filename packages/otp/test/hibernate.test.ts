import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { DynamicSupervisor, GenServer, Otp, Process } from "../src/index.ts"

const Holder = GenServer.make("Holder", {
  *init(events: Array<string>) {
    yield* Effect.addFinalizer(() => Effect.map(Effect.yieldNow, () => void events.push("released")))
    return GenServer.next(events, { hibernate: true })
  },
  calls: {
    *fiber(events) {
      return GenServer.reply(yield* Effect.fiber, events, { hibernate: true })
    },
    *fork(events) {
      const forks = { child: yield* Effect.forkChild(Effect.never), scoped: yield* Effect.forkScoped(Effect.never) }
      return GenServer.reply(forks, events, { hibernate: true })
    },
    crash: () => GenServer.exit("shutdown")
  }
})

const inProcess = (body) => Effect.provide(Process.run(body), Otp.layer)

it.effect("a hibernating server ends its fiber and its children, and keeps its scope", () =>
  inProcess(function* () {
    const events = []
    const holder = yield* Holder.start(events)
    const first = yield* holder.fiber()
    yield* Fiber.await(first)
    expect(yield* holder.fiber()).not.toBe(first)
    const { child, scoped } = yield* holder.fork()
    yield* Fiber.await(child)
    expect(scoped.pollUnsafe()).toBeUndefined()
    expect(yield* Process.isAlive(holder)).toBe(true)
    expect(events).toEqual([])
  })
)

for (const [how, end] of Object.entries({
  "is stopped": (_, holder) => GenServer.stop(holder),
  exits: (_, holder) => Effect.flip(holder.crash()),
  "is shut down by its supervisor": (supervisor, holder) => DynamicSupervisor.terminateChild(supervisor, holder)
})) {
  it.effect(`its finalizers have run once by the time that it ${how}`, () =>
    inProcess(function* () {
      const events = []
      const supervisor = yield* DynamicSupervisor.startLink()
      const holder = yield* DynamicSupervisor.startChild(supervisor, Holder.child(events, { restart: "temporary" }))
      yield* end(supervisor, holder)
      expect(events).toEqual(["released"])
    })
  )
}
