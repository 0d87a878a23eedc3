import { Inspect, Process, Timer } from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import { Clock, Effect, Option } from "effect"
import { TestClock } from "effect/testing"
import { diceFrom, seeds } from "./dice.ts"
import { inProcess, settled, stats } from "./support.ts"

const property = (title, body) =>
  it.effect(title, () =>
    Effect.forEach(seeds(30), (seed) =>
      Effect.flatMap(diceFrom(seed), (dice) => inProcess((self) => body(self, dice, `with seed ${seed}`)))
    )
  )

const upTo = (length) => Array.from({ length }, (_, index) => index)

property("an exit reaches exactly those whom a model of links says", function* (_, dice, seed) {
  const model = upTo(12).map(() => ({ traps: dice.oneIn(3), peers: new Set(), alive: true, heard: 0 }))
  const pids = yield* Effect.forEach(model, ({ traps }) =>
    Process.spawn(function* (self) {
      yield* Process.trapExits(traps)
      while (true) yield* yield* self.receive(Effect.isEffect)
    })
  )
  for (let step = 0; step < 20; step++) {
    const [one, other, linking] = [dice.below(12), dice.below(12), !dice.oneIn(4)]
    yield* Process.send(pids[one], (linking ? Process.link : Process.unlink)(pids[other]))
    yield* settled
    if (one === other) continue
    model[one].peers[linking ? "add" : "delete"](model[other])
    model[other].peers[linking ? "add" : "delete"](model[one])
  }
  const end = (process) => {
    process.alive = false
    for (const peer of process.peers) {
      peer.peers.delete(process)
      if (peer.traps) peer.heard++
      else if (peer.alive) end(peer)
    }
  }
  const victim = dice.below(12)
  end(model[victim])
  yield* Process.exit(pids[victim], "kill")

  const seen = pids.map(Inspect.info).map(({ status, mailbox, links }) => status !== "dead" && [mailbox, links.length])
  expect(seen, seed).toEqual(model.map(({ alive, heard, peers }) => alive && [heard, peers.size]))
})

property("timers fire on time and in order, but for those that were cancelled", function* (self, dice, seed) {
  const armed = []
  for (const id of upTo(60)) {
    const [now, delay] = [yield* Clock.currentTimeMillis, dice.below(200)]
    armed.push({ id, due: now + delay, timer: yield* Timer.sendAfter(self, id, delay) })
    if (dice.oneIn(3)) {
      const chosen = dice.oneOf(armed)
      const left = yield* Timer.cancel(chosen.timer)
      if (chosen.due > now && !chosen.cancelled) expect(left, seed).toBe(chosen.due - now)
      chosen.cancelled ||= left !== false
    }
    if (dice.oneIn(6) || id === 59) {
      yield* TestClock.adjust(id === 59 ? 200 : dice.below(50))
      yield* settled
      const time = yield* Clock.currentTimeMillis
      const due = armed.filter((it) => !it.cancelled && it.due <= time).toSorted((a, b) => a.due - b.due)
      expect(
        Inspect.mailbox(self, 99).map(({ body }) => body),
        seed
      ).toEqual(due.map((it) => it.id))
    }
  }
  expect((yield* stats).timers, seed).toBe(0)
})

property("selective receives agree with a list", function* (self, dice, seed) {
  const queued = []
  for (const message of upTo(200)) {
    if (dice.oneIn(2)) {
      queued.push(message)
      yield* Process.send(self, message)
      continue
    }
    const divisor = 1 + dice.below(5)
    const matches = (n) => n % divisor === 0
    const at = queued.findIndex(matches)
    const expected = at === -1 ? Option.none() : Option.some(queued.splice(at, 1)[0])
    expect(yield* self.receiveWithin(0, matches), seed).toEqual(expected)
  }
  expect(
    Inspect.mailbox(self, 200).map(({ body }) => body),
    seed
  ).toEqual(queued)
})
