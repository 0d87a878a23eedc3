import { Agent, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { Recorder } from "../support/recorder.ts"
import {
  attempt,
  awaitMail,
  fate,
  Gate,
  nickname,
  observe,
  puppet,
  raise,
  type Scenario,
  scenario,
  see,
  tell
} from "../support/scenario.ts"

const start = Effect.flatMap(
  Agent.start(() => 1),
  (it) => nickname(it, "agent")
)

export const agent: ReadonlyArray<Scenario> = [
  scenario("functions run inside the agent", function* () {
    const it = yield* start
    yield* see(
      "get",
      it.get((state) => Effect.map(Process.self, (self) => [self, state]))
    )
    yield* see(
      "get_and_update",
      it.getAndUpdate((state) => Effect.map(Process.self, (self) => [self, state + 1] as const))
    )
    yield* see("state", it.get())
  }),

  scenario("update waits, cast does not, and functions take turns", function* () {
    const [it, gate, recording] = [yield* Agent.start((): Array<string> => []), new Gate(), yield* Recorder]
    const append = (word: string) => (words: Array<string>) =>
      Effect.provideService(observe(`${word} ran`, [...words, word]), Recorder, recording)
    yield* see("cast returned", attempt(it.cast((words) => Effect.andThen(gate.pass, append("cast")(words)))))
    yield* gate.reached
    yield* tell(yield* puppet("opener"), Effect.andThen(awaitMail(it, 1), gate.open))
    yield* see("update returned", attempt(it.update(append("update"))))
  }),

  scenario("a function that throws, even in get, crashes the agent and fails the caller", function* () {
    const it = yield* start
    yield* see("agent", fate(it, see("get", attempt(it.get(() => raise("broken"))))))
  }),

  scenario("get_and_update stops the agent unless it is given a pair", function* () {
    const it = yield* start
    yield* see("agent", fate(it, attempt(it.getAndUpdate(() => "nonsense" as never))))
  })
]
