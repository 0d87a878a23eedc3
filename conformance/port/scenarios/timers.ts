import { Process, Timer } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  awaitMail,
  beat,
  eventually,
  inside,
  kill,
  mailbox,
  observe,
  outlastDefaults,
  puppet,
  type Scenario,
  scenario,
  see,
  timed
} from "../support/scenario.ts"

export const timers: ReadonlyArray<Scenario> = [
  scenario("timers fire in the order of their deadlines, and never early", function* (me) {
    yield* Timer.sendAfter(me, "second", 2 * beat)
    yield* see("received", timed(Effect.andThen(Timer.sendAfter(me, "first", beat), me.receive())))
    yield* see("received", me.receive())
  }),

  scenario("a timer aimed at a pid is cancelled when that process dies", function* () {
    const target = yield* puppet("target")
    const timer = yield* Timer.sendAfter(target, "tick", 600_000)
    yield* kill(target)
    yield* see("cancel", Timer.cancel(timer))
  }),

  scenario("a timer outlives the process that set it", function* (me) {
    const setter = yield* puppet("setter")
    yield* inside(setter, Timer.sendAfter(me, "tick", beat))
    yield* kill(setter)
    yield* see("received", me.receive())
  }),

  scenario("a timer aimed at a name reaches whoever holds it when it fires", function* () {
    const [first, second] = [yield* puppet("first"), yield* puppet("second")]
    yield* Process.register(first, "name")
    yield* Timer.sendAfter("name", "tick", beat)
    yield* kill(first)
    yield* Process.register(second, "name")
    yield* see(
      "second received",
      inside(second, (self) => self.receive())
    )
  }),

  scenario("a timer aimed at a name that nobody holds is dropped", function* (me) {
    const timer = yield* Timer.sendAfter("nobody", "tick", 1)
    yield* eventually(Effect.map(Timer.read(timer), (left) => left === false))
    yield* see("mailbox", mailbox(me))
  }),

  scenario("cancel returns the time left, once, and the message never comes", function* (me) {
    const timer = yield* Timer.sendAfter(me, "tick", 2 * beat)
    yield* observe("beats left", Math.round(Number(yield* Timer.cancel(timer)) / beat))
    yield* see("again", Timer.cancel(timer))
    yield* outlastDefaults
    yield* see("mailbox", mailbox(me))
  }),

  scenario("cancel is too late for a delivered message, and does not recall it", function* (me) {
    const timer = yield* Timer.sendAfter(me, "tick", 0)
    yield* awaitMail(me, 1)
    yield* see("cancel", Timer.cancel(timer))
    yield* see("mailbox", mailbox(me))
  }),

  scenario("a timer of 0 ms still comes after a message sent next", function* (me) {
    yield* Timer.sendAfter(me, "timer", 0)
    yield* Process.send(me, "direct")
    yield* observe("received", [yield* me.receive(), yield* me.receive()])
  }),

  scenario("a delay of 2^32 ms does not overflow", function* (me) {
    const timer = yield* Timer.sendAfter(me, "tick", 2 ** 32)
    const sleeper = yield* Process.spawn((self) => self.receiveWithin(2 ** 32))
    yield* Effect.sleep(100)
    yield* observe("asleep, and mailbox", [yield* Process.isAlive(sleeper), yield* mailbox(me)])
    yield* observe("whole days left", Math.floor(Number(yield* Timer.cancel(timer)) / 86_400_000))
  })
]
