import { Process, Timer } from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { inProcess, settled } from "./support.ts"

const aimed = (owner, delay) => {
  const fiber = Effect.runFork(Effect.never)
  return { timer: Timer.interruptAfterUnsafe(owner, fiber, delay), struck: () => fiber.pollUnsafe() !== undefined }
}

const pass = (millis) => settled.pipe(Effect.andThen(TestClock.adjust(millis)), Effect.andThen(settled))

const delays = [10, 30, Infinity]
const waits = [0, 5, 10, 25]
const scripts = delays.flatMap((a) => waits.flatMap((b) => delays.flatMap((c) => waits.map((d) => [a, b, c, d]))))

it.effect("an interrupt strikes when its last restart says, and no sooner", () =>
  inProcess(function* (self) {
    for (const [first, wait, second, later] of scripts) {
      const { timer, struck } = aimed(self, 20)
      let left = 20
      const check = () => expect([struck(), Timer.readUnsafe(timer)]).toEqual(left > 0 ? [false, left] : [true, false])
      for (const [delay, millis] of [
        [undefined, 5],
        [first, wait],
        [second, later],
        [undefined, 4],
        [undefined, 1],
        [undefined, 40]
      ]) {
        if (delay !== undefined) Timer.restartUnsafe(timer, delay)
        if (delay !== undefined && left > 0) left = delay
        yield* pass(millis)
        left -= millis
        check()
      }
      Timer.cancelUnsafe(timer)
    }
  })
)

it.effect.each([0, 10_000])("a restart in answer to a message that came in time, behind %i others, wins", (others) =>
  inProcess(function* () {
    const owner = yield* Process.spawnLink(function* (self) {
      while ((yield* self.receive()) !== "just in time");
      Timer.restartUnsafe(timer, 10)
      yield* self.receive()
    })
    for (let i = 0; i < others; i++) yield* Timer.sendAfter(owner, "other", 10)
    yield* Timer.sendAfter(owner, "just in time", 10)
    const { timer, struck } = aimed(owner, 10)
    yield* pass(10)
    expect(struck()).toBe(false)
    yield* pass(10)
    expect(struck()).toBe(true)
  })
)

it.effect("an interrupt that is set for Infinity reads as held", () =>
  inProcess((self) => Effect.sync(() => expect(Timer.readUnsafe(aimed(self, Infinity).timer)).toBe(Infinity)))
)

it.effect("a restart does not revive an interrupt that was cancelled", () =>
  inProcess(function* (self) {
    const { timer, struck } = aimed(self, 10)
    Timer.restartUnsafe(timer, Infinity)
    Timer.cancelUnsafe(timer)
    Timer.restartUnsafe(timer, 10)
    yield* pass(100)
    expect([struck(), Timer.readUnsafe(timer)]).toEqual([false, false])
  })
)
