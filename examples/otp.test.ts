import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer, Logger } from "effect"
import { Application, Inspect, Otp, Process, Supervisor } from "effect-croupier/otp"
import { noLeaks, settle } from "effect-croupier/otp/testing"
import { Port } from "effect-croupier/tcp"
import { KeyValueStore } from "effect/persistence"
import { TestClock } from "effect/testing"
import { connect } from "node:net"
import { createInterface } from "node:readline"
import { vi } from "vitest"
import { tree } from "./chat/Chat.ts"
import { createJobQueue } from "./job-queue/JobQueue.ts"
import { ListCache } from "./list-cache/ListCache.ts"
import { inParallel, oneByOne } from "./parallel-sums/sums.ts"
import { Scores } from "./saved-state/Scores.ts"

const kill = (label) =>
  Otp.Otp.use((otp) => {
    const victim = [...Inspect.processes(otp)].find((pid) => pid.label === label)
    return Effect.andThen(Process.exit(victim, "kill"), settle)
  })

it.effect("ListCache adds at the end, and removes one item at most", () =>
  Effect.gen(function* () {
    const cache = yield* ListCache.start(["a", "b"])
    expect(yield* cache.add("a")).toEqual(["a", "b", "a"])
    expect(yield* cache.remove("a")).toEqual(["b", "a"])
    yield* cache.remove("missing")
    expect(yield* cache.show()).toEqual(["b", "a"])
  }).pipe(Effect.provide(Otp.layer))
)

it.effect.each([
  ["one by one take 6 s", oneByOne, 6],
  ["in parallel take 2 s", inParallel, 2]
])("three sums %s", ([, sums, seconds]) =>
  Effect.gen(function* () {
    const running = yield* Effect.forkChild(noLeaks(sums([1, 2, 3])))
    for (let second = 0; second < seconds; second++) {
      yield* settle
      expect(running.pollUnsafe()).toBeUndefined()
      yield* TestClock.adjust("1 second")
    }
    expect(yield* Fiber.join(running)).toEqual([3, 4, 5])
  }).pipe(Effect.provide(Otp.layer))
)

it.effect("scores outlive a kill and the whole application, and a damaged copy is not overwritten", () =>
  Effect.gen(function* () {
    const app = Application.layer(
      Supervisor.make({ strategy: "oneForOne", children: [Scores.child("league", { name: "scores" })] })
    )
    const scores = Scores.named("scores")
    yield* Effect.provide(Effect.all([scores.award("red"), kill("scores"), scores.award("red")]), app)
    expect(yield* Effect.provide(scores.of("red"), app)).toBe(2)

    const store = yield* KeyValueStore.KeyValueStore
    yield* store.set("league", "{")
    const start = Effect.provide(Effect.flip(Layer.build(app)), Logger.layer([]))
    expect((yield* start).origin.process).toBe("scores")
    expect(yield* store.get("league")).toBe("{")
  }).pipe(Effect.provide(KeyValueStore.layerMemory))
)

describe("the job queue", () => {
  it("runs jobs in order, and no more at once than it may", async () => {
    const queue = createJobQueue({ concurrency: 2, attempts: 1 })
    const finish = []
    const results = [0, 1, 2].map((n) => queue.run(() => new Promise((resolve) => finish.push(() => resolve(n)))))
    await vi.waitFor(() => expect(finish).toHaveLength(2), { interval: 1 })
    finish[1]()
    await vi.waitFor(() => expect(finish).toHaveLength(3), { interval: 1 })
    for (const end of finish) end()
    expect(await Promise.all(results)).toEqual([0, 1, 2])
    await queue.close()
  })

  it("tries a job again, and rejects with its last error", async () => {
    const queue = createJobQueue({ concurrency: 1, attempts: 3 })
    const failing =
      (times, attempt = 0) =>
      async () => {
        if (++attempt <= times) throw new Error(`attempt ${attempt}`)
        return attempt
      }
    await expect(queue.run(failing(5))).rejects.toThrow("attempt 3")
    expect(await queue.run(failing(2))).toBe(3)
    await queue.close()
  })

  it("aborts running jobs when it is closed, and leaves no promise open", async () => {
    const queue = createJobQueue({ concurrency: 1, attempts: 1 })
    const signals = []
    const results = Promise.allSettled([0, 1].map(() => queue.run((signal) => new Promise(() => signals.push(signal)))))
    await vi.waitFor(() => expect(signals).toHaveLength(1), { interval: 1 })
    await queue.close()
    expect(signals.map(({ aborted }) => aborted)).toEqual([true])
    expect((await results).map(({ status }) => status)).toEqual(["rejected", "rejected"])
  })
})

describe("the chat server", () => {
  const withChat = (body) =>
    Effect.gen(function* () {
      const port = yield* Port.open({ port: 0 })
      yield* Application.start(tree(port))
      const visit = Effect.fnUntraced(function* (...said) {
        const socket = connect(port.port, port.host)
        yield* Effect.addFinalizer(() => Effect.sync(() => socket.destroy()))
        const lines = createInterface({ input: socket })[Symbol.asyncIterator]()
        const hear = Effect.promise(async () => (await lines.next()).value)
        const say = (line) =>
          Effect.andThen(
            Effect.sync(() => socket.write(`${line}\r\n`)),
            hear
          )
        yield* hear
        const heard = yield* Effect.forEach(said, say)
        return { socket, hear, say, heard }
      })
      yield* body(visit)
    }).pipe(Effect.scoped, Effect.provide(Otp.layer))

  it.live("keeps names unique, rooms apart and control characters out", () =>
    withChat(
      Effect.fnUntraced(function* (visit) {
        const red = yield* visit(" Red ")
        const blue = yield* visit("RED", "two words", "blue", "/who", "/nonsense")
        expect(blue.heard).toEqual([
          "* RED is taken.",
          "* A name is up to 20 letters, digits, - or _.",
          "* You are in lobby.",
          "* In lobby: Red, blue",
          "* /join ROOM, /who, /quit"
        ])
        blue.socket.write("olá\u001b[2J\n")
        yield* blue.say("/join Attic")
        blue.socket.write("a secret\n")
        yield* blue.say("/join lobby")
        blue.socket.end()
        const [comes, leaves] = ["* blue has come in.", "* blue has left."]
        expect(yield* Effect.replicateEffect(red.hear, 5)).toEqual([comes, "blue: olá [2J", leaves, comes, leaves])
      })
    )
  )

  it.live("loses only the guest whose process is killed, and frees the name", () =>
    withChat(
      Effect.fnUntraced(function* (visit) {
        const red = yield* visit("red")
        const blue = yield* visit("blue")
        yield* red.hear
        yield* kill("guest:blue")
        expect(yield* blue.hear).toBeUndefined()
        expect(yield* red.say("/who")).toBe("* In lobby: red")
        expect((yield* visit("blue")).heard).toEqual(["* You are in lobby."])
      })
    )
  )
})
