import { type HasPid, StateMachine, Sys } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  beat,
  fate,
  Gate,
  observe,
  outlastDefaults,
  type Scenario,
  scenario,
  see,
  timed
} from "../support/scenario.ts"
import { after } from "../support/server.ts"

const { exit, keep, next, postpone, repeat } = StateMachine

type Move = StateMachine.Transition<string, number, never, never, string, string>
type Answer = StateMachine.Transition<string, number, string>
type Entry = StateMachine.Transition<string, number, never, never, never, string>
type Timeouts = StateMachine.Actions<never, never, never, string>

interface Options {
  readonly enter?: (state: string) => Entry
  readonly beforeTerminate?: Act
}

const stay: Entry = keep(0)

/** Traces each event with the state that it meets, then looks for `"state event"`, or else `"state"`, in `rules`. */
const start = (rules: Readonly<Record<string, Move | Act<Move>>>, { enter, beforeTerminate }: Options = {}) => {
  const handle = (state: string, kind: string, event: string): Act<Move> =>
    after(observe("event", [state, kind, event]), rules[`${state} ${event}`] ?? rules[state] ?? stay)
  return StateMachine.make("Machine", {
    init: () => next("a" as string, 0),
    calls: { call: (_state, _data, answer: Act<Answer>) => answer },
    casts: { cast: (state, _data, event: string) => handle(state, "cast", event) },
    internal: (state, _data, event: string) => handle(state, "internal", event),
    timeout: (state, _data, event: string, kind) => handle(state, `${kind.split(":")[0]}_timeout`, event),
    enter: (state, data, previous): Entry | Act<Entry> =>
      enter === undefined ? keep(data) : after(observe("enter", [previous, state]), enter(state)),
    terminate: (state, _data, reason) =>
      Effect.andThen(
        beforeTerminate ?? Effect.void,
        observe("terminate", [reason === "normal" ? reason : "crash", state])
      )
  }).start()
}

type Machine = HasPid & { cast(event: string): Act }

/** The events are all queued before the machine takes the first. */
const feed = (machine: Machine, ...events: Array<string>): Act =>
  Effect.all([Sys.suspend(machine), ...events.map((event) => machine.cast(event)), Sys.resume(machine)])

const stateAfter = (machine: Machine, ...events: Array<string>): Act =>
  Effect.andThen(
    feed(machine, ...events),
    Effect.map(Sys.getState(machine), (it) => (it as StateMachine.Snapshot<string, number>).state)
  )

const endAfter = (machine: Machine, ...events: Array<string>): Act => fate(machine, feed(machine, ...events))

const alarm = (millis: number, event: string): StateMachine.Alarm<string> => ({ after: millis, event })

const eachKind = (ring: StateMachine.Alarm<string>): Array<Timeouts> => [
  { eventTimeout: ring },
  { stateTimeout: ring },
  { timeouts: { named: ring } }
]

export const stateMachine: ReadonlyArray<Scenario> = [
  scenario("postponed events replay oldest first, when the state changes and not the data", function* () {
    const machine = yield* start({
      "a new_data": keep(1),
      "a same_state": next("a", 2),
      "a go": next("b", 3),
      a: postpone
    })
    yield* see("state", stateAfter(machine, "first", "second", "new_data", "same_state", "go"))
  }),

  scenario("inserted events come first, then replayed ones, then the mailbox", function* () {
    const machine = yield* start({ "a postponed": postpone, "a go": next("b", 0, { insert: ["one", "two"] }) })
    yield* see("state", stateAfter(machine, "postponed", "go", "queued"))
  }),

  scenario("each kind of timeout fires if it is left alone", function* () {
    for (const timeout of eachKind(alarm(beat, "ring"))) {
      yield* see("ended", timed(endAfter(yield* start({ "a arm": keep(0, timeout), "a ring": exit() }), "arm")))
    }
  }),

  scenario("any event cancels the event timeout, but not the state timeout", function* () {
    const arm = keep(0, { eventTimeout: alarm(10, "idle"), stateTimeout: alarm(beat, "ring") })
    yield* endAfter(yield* start({ "a arm": arm, "a ring": exit() }), "arm", "activity")
  }),

  scenario("a change of state cancels the state timeout, but not a named one", function* () {
    const arm = keep(0, { stateTimeout: alarm(beat, "stale"), timeouts: { named: alarm(2 * beat, "ring") } })
    yield* endAfter(yield* start({ "a arm": arm, "a go": next("b", 0), b: exit() }), "arm", "go")
  }),

  scenario("arming a timeout again replaces it, and other names are left alone", function* () {
    const machine = yield* start({
      "a arm": keep(0, { timeouts: { x: alarm(beat, "replaced"), y: alarm(beat, "other") } }),
      "a again": keep(0, { timeouts: { x: alarm(2 * beat, "ring") } }),
      "a ring": exit()
    })
    yield* endAfter(machine, "arm", "again")
  }),

  scenario("a cancelled timeout is never seen, even if it was already due", function* () {
    const cancel = keep(0, { timeouts: { x: "cancel" }, stateTimeout: alarm(100, "ring") })
    const arm = keep(0, { timeouts: { x: alarm(10, "stale") } })
    yield* endAfter(
      yield* start({ "a arm": arm, "a cancel": after(Effect.sleep(100), cancel), a: exit() }),
      "arm",
      "cancel"
    )
  }),

  scenario("a timeout of 0 fires before new mail", function* () {
    for (const timeout of eachKind(alarm(0, "ring"))) {
      yield* stateAfter(yield* start({ "a arm": keep(0, timeout) }), "arm", "queued")
    }
  }),

  scenario("enter runs for the first state, each change and a repeat", function* () {
    const rules = { "a stay": next("a", 1), "a go": next("b", 0), "b repeat": repeat(0) }
    yield* see("state", stateAfter(yield* start(rules, { enter: () => stay }), "stay", "go", "repeat"))
  }),

  scenario("enter may set a timeout", function* () {
    const enter = (state: string): Entry => (state === "b" ? keep(0, { stateTimeout: alarm(10, "ring") }) : stay)
    yield* endAfter(yield* start({ "a go": next("b", 0), b: exit() }, { enter }), "go")
  }),

  scenario("enter may not change the state, postpone or insert an event", function* () {
    for (const illegal of [next("c", 0), postpone, keep(0, { insert: ["extra"] }) as never]) {
      yield* endAfter(yield* start({ a: next("b", 0) }, { enter: (state) => (state === "b" ? illegal : stay) }), "go")
    }
  }),

  scenario("a call waits as long as it takes", function* () {
    const machine = yield* start({})
    yield* see("call", timed(machine.call(after(outlastDefaults, keep(0, { reply: "at_last" })))))
  }),

  scenario("stop with a reply replies before terminate", function* () {
    const gate = new Gate()
    const machine = yield* start({}, { beforeTerminate: gate.pass })
    yield* see("reply", machine.call(Effect.succeed(exit("normal", { reply: "goodbye" }))))
    yield* see("ended", fate(machine, gate.open))
  })
]
