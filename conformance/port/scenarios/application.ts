import { Application, GenServer, Inspect, Otp, Supervisor } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import { Recorder } from "../support/recorder.ts"
import { type Act, eventually, observe, type Scenario, scenario, see } from "../support/scenario.ts"

const Child = GenServer.make("Child", {
  trapExits: true,
  init: (name: string) => observe("child starts", name),
  terminate: (name) => observe("child stops", name)
})

const launch = (name: string, type: Application.Options["type"]) =>
  Application.start(Supervisor.make({ strategy: "oneForOne", name, children: [Child.child(name)] }), {
    type,
    prepStop: observe("prep_stop", name),
    stop: observe("stop", name)
  })

const running = Otp.Otp.useSync((otp) => Inspect.applications(otp).flatMap(({ name, root }) => (root ? [name] : [])))

/** Ends an application's root supervisor, and waits until the application is no longer running. */
const endRoot = (name: string, reason: string): Act =>
  Effect.andThen(Supervisor.stop(name, reason), eventually(Effect.map(running, (names) => !names.includes(name))))

/**
 * Runs a program in a fiber and a scope of its own, since an application may bring those down. What happens after a
 * program returns `"halt"` is left out of the trace, as if the machine had halted.
 */
const alone = Effect.fnUntraced(function* (program: () => Generator<Act, "halt" | "stop", never>) {
  const { events } = yield* Recorder
  let haltedAt = Infinity
  const main = Effect.map(Effect.gen(program), (end) => (haltedAt = end === "halt" ? events.length : Infinity))
  const exit = yield* Fiber.await(yield* Effect.forkChild(Effect.scoped(main)))
  events.splice(haltedAt)
  yield* observe("program failed", Exit.hasDies(exit))
})

export const application: ReadonlyArray<Scenario> = [
  scenario("stopping runs prep_stop, the tree's shutdown and stop, and never spreads", function* () {
    yield* alone(function* () {
      yield* launch("first", "permanent")
      yield* (yield* launch("second", "permanent")).stop
      yield* see("running", running)
      return "halt"
    })
  }),

  scenario("the system stops applications in the reverse order of their start", function* () {
    yield* alone(function* () {
      yield* launch("first", "permanent")
      yield* launch("second", "permanent")
      return "stop"
    })
  }),

  scenario("the death of a temporary application's root stops nothing else", function* () {
    yield* alone(function* () {
      yield* launch("first", "permanent")
      yield* launch("second", "temporary")
      yield* endRoot("second", "boom")
      yield* see("running", running)
      return "halt"
    })
  }),

  scenario("the death of a permanent application's root stops everything, even on normal", function* () {
    yield* alone(function* () {
      yield* launch("first", "temporary")
      yield* launch("second", "permanent")
      yield* Supervisor.stop("second", "normal")
      return yield* Effect.never
    })
  }),

  scenario("a transient application's root may end with normal", function* () {
    yield* alone(function* () {
      yield* launch("first", "permanent")
      yield* launch("second", "transient")
      yield* endRoot("second", "normal")
      yield* see("running", running)
      return "halt"
    })
  }),

  scenario("any other end of a transient application's root stops everything", function* () {
    yield* alone(function* () {
      yield* launch("first", "temporary")
      yield* launch("second", "transient")
      yield* Supervisor.stop("second", "shutdown")
      return yield* Effect.never
    })
  })
]
