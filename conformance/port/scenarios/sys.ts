import { GenServer, type Inspect, Process, Sys } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { Recorder } from "../support/recorder.ts"
import {
  attempt,
  fate,
  finish,
  inside,
  logs,
  mailCount,
  observe,
  puppet,
  raise,
  refused,
  type Scenario,
  scenario,
  see,
  timed
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"

const Tally = GenServer.make("Tally", {
  init: () => 0,
  calls: { total: (count) => GenServer.reply(count, count) },
  casts: { add: (count, n: number) => GenServer.next(count + n) },
  codeChange: (count, extra) => (typeof extra === "number" ? count + extra : raise("broken"))
})

const add = (tally: GenServer.Of<typeof Tally>, ...numbers: Array<number>) =>
  Effect.forEach(numbers, (n) => tally.add(n))

/** The argument of the cast that an event reports, if it reports one. */
const castIn = (event: Inspect.TraceEvent): Array<unknown> =>
  event._tag === "Received" && event.message.kind === "cast" ? (event.message.body as Array<unknown>) : []

export const sys: ReadonlyArray<Scenario> = [
  scenario("get_state queues behind the caller's earlier casts", function* () {
    const tally = yield* Tally.start()
    yield* add(tally, 1, 2, 3)
    yield* see("state", Sys.getState(tally))
  }),

  scenario("a stuck callback cannot answer, and the request gives up after 5 s", function* () {
    const server = yield* Server.start()
    yield* Server.hold(server)
    yield* see("get_state", timed(attempt(Sys.getState(server))))
  }),

  scenario("a suspended server answers only system requests, and its mail waits in order", function* () {
    const server = yield* Server.start()
    yield* Sys.suspend(server)
    yield* Process.send(server, "first")
    yield* Server.cast(server, (state) => Server.becomes(observe("cast", state + 1)))
    yield* Process.send(server, "third")
    yield* observe("state and mail while suspended", [yield* Sys.getState(server), mailCount(server)])
    yield* Sys.resume(server)
    yield* see("state", Server.get(server))
  }),

  scenario("suspend and resume are not counted", function* () {
    const tally = yield* Tally.start()
    for (let n = 0; n < 2; n++) yield* Sys.suspend(tally)
    yield* Sys.resume(tally)
    yield* add(tally, 1)
    yield* see("after one resume", Sys.getState(tally))
    yield* Sys.resume(tally)
    yield* Sys.suspend(tally)
    yield* add(tally, 1)
    yield* see("after a spare resume and one suspend", Sys.getState(tally))
  }),

  scenario("a suspended server still ends with its parent", function* () {
    const parent = yield* puppet("parent")
    const server = yield* inside(parent, Server.startLink({ trap: true }))
    yield* Sys.suspend(server)
    yield* Process.send(server, "never_handled")
    yield* see("ended", fate(server, finish(parent, "shutdown")))
  }),

  scenario("a suspended server can be stopped", function* () {
    const server = yield* Server.start()
    yield* Sys.suspend(server)
    yield* see("stop", attempt(GenServer.stop(server)))
  }),

  scenario("replace_state returns the new state, and a throw fails only the caller", function* () {
    const tally = yield* Tally.start()
    yield* see(
      "replaced",
      Sys.replaceState(tally, (count) => count + 10)
    )
    yield* see("throw fails the caller", refused(Sys.replaceState(tally, () => raise("broken"))))
    yield* see("state", tally.total())
  }),

  scenario("change_code needs suspension, and keeps the old state if it fails", function* () {
    const tally = yield* Tally.start()
    const change = (extra: unknown) => Effect.all([refused(Sys.changeCode(tally, extra)), Sys.getState(tally)])
    yield* see("running: refused, and state", change(10))
    yield* Sys.suspend(tally)
    yield* see("failing: refused, and state", change("nonsense"))
    yield* see("suspended: refused, and state", change(10))
  }),

  scenario("the trace shows messages while it is switched on", function* () {
    const tally = yield* Tally.start()
    yield* add(tally, 9001)
    yield* Sys.trace(tally, true)
    yield* add(tally, 7002)
    yield* Sys.trace(tally, false)
    yield* add(tally, 7003)
    yield* tally.total()
    const shown = (yield* logs).join()
    yield* observe(
      "shown",
      [9001, 7002, 7003].filter((n) => shown.includes(`add(${n})`))
    )
  }),

  scenario("statistics count messages while they are switched on", function* () {
    const tally = yield* Tally.start()
    const counts = Effect.map(Sys.getStatistics(tally), (it) => it && [it.messagesIn, it.messagesOut])
    yield* add(tally, 1)
    yield* see("before", counts)
    yield* Sys.statistics(tally, true)
    yield* add(tally, 1, 2)
    yield* tally.total()
    yield* see("in and out", counts)
    yield* Sys.statistics(tally, false)
    yield* see("after", counts)
  }),

  scenario("the event log keeps the last 10 events while it is switched on", function* () {
    const tally = yield* Tally.start()
    const logged = Effect.map(Sys.getLog(tally), (events) => [events.length, events.flatMap(castIn)])
    yield* add(tally, 100)
    yield* Sys.log(tally, true)
    yield* add(tally, 1, 2, 3, 4, 5, 6, 7, 8)
    yield* see("events, and the casts among them", logged)
    yield* Sys.log(tally, false)
    yield* add(tally, 200)
    yield* see("after", logged)
  }),

  scenario("a debug hook sees messages until it is removed", function* () {
    const [tally, { events }] = [yield* Tally.start(), yield* Recorder]
    const hook = (event: Inspect.TraceEvent) => castIn(event).forEach((n) => events.push(["hook saw", n]))
    yield* add(tally, 1)
    yield* Sys.install(tally, hook)
    yield* add(tally, 2, 3)
    yield* Sys.remove(tally, hook)
    yield* add(tally, 4)
    yield* see("state", Sys.getState(tally))
  }),

  scenario("a debug hook that throws is dropped, and the server is unharmed", function* () {
    const [tally, { events }] = [yield* Tally.start(), yield* Recorder]
    yield* Sys.install(tally, (event) => {
      events.push(["hook saw", castIn(event)[0]])
      raise("broken")
    })
    yield* add(tally, 1, 2)
    yield* see("state", Sys.getState(tally))
  })
]
