import { GenServer, Process, Reason, Supervisor } from "@croupier/otp"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import {
  type Act,
  awaitMail,
  beat,
  begin,
  fate,
  Gate,
  inside,
  kill,
  links,
  mailbox,
  observe,
  outcome,
  puppet,
  refused,
  type Scenario,
  scenario,
  see,
  timed
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"
import {
  branch,
  broken,
  child,
  children,
  endChild,
  forgotten,
  ok,
  pidOf,
  type Spec,
  supervise
} from "../support/tree.ts"

const workers = (...ids: Array<string>): Array<Spec> => ids.map((id) => child(id))

const significant = (id: string, restart: Supervisor.Restart): Spec => child(id, { restart, significant: true })

const monotonicMillis = Effect.map(Clock.monotonicTimeNanos, (nanos) => Number(nanos / 1_000_000n))

// A trial that the machine has delayed into another second shows nothing, and is made again.
const survivesRestartsApart = (gap: number): Act<boolean> =>
  Effect.gen(function* () {
    const a = Server.define({ as: "a" }).child(undefined, { id: "a" })
    const supervisor = yield* supervise([a], { maxRestarts: 1, within: "2 seconds" })
    const restart = Effect.flatMap(pidOf(supervisor, "a"), (pid) =>
      Effect.andThen(kill(pid), forgotten(supervisor, pid))
    )
    yield* Effect.sleep(1005 - ((yield* monotonicMillis) % 1000))
    const first = Math.floor((yield* monotonicMillis) / 1000)
    yield* restart
    yield* Effect.sleep(gap)
    yield* restart
    const punctual = Math.floor((yield* monotonicMillis) / 1000) === first + Math.floor(gap / 1000)
    return yield* punctual ? Process.isAlive(supervisor) : survivesRestartsApart(gap)
  })

export const supervisorRestarts: ReadonlyArray<Scenario> = [
  scenario("a child is a permanent worker unless it says otherwise", function* () {
    const supervisor = yield* supervise([child("a"), branch("inner", [])])
    yield* see("counts", Supervisor.countChildren(supervisor))
    yield* endChild(supervisor, "a", "normal")
    yield* see("a", pidOf(supervisor, "a"))
  }),

  scenario("the restart type and the reason decide whether a child comes back", function* () {
    for (const restart of ["permanent", "transient", "temporary"] as const) {
      for (const reason of ["normal", "shutdown", Reason.shutdown("done"), "boom"]) {
        const supervisor = yield* supervise([child(restart, { restart })])
        yield* endChild(supervisor, restart, reason)
        yield* see("children", children(supervisor))
      }
    }
  }),

  scenario("a restart is an immediate, new process with nothing of the old one", function* (me) {
    const supervisor = yield* supervise([child("a", { init: () => GenServer.next(1) })])
    const [old, friend] = [yield* pidOf(supervisor, "a"), yield* puppet("friend", { trap: true })]
    yield* inside(friend, Process.link(old))
    yield* Server.put(old, 2)
    yield* Server.hold(old)
    yield* Server.put(old, 3)
    const [elapsed] = yield* timed(Effect.andThen(kill(old), forgotten(supervisor, old)))
    const fresh = yield* pidOf(supervisor, "a")
    yield* observe("restarted", [elapsed, fresh, yield* Server.get(fresh), links(fresh)])
    yield* kill(fresh)
    yield* forgotten(supervisor, fresh)
    yield* see("my mailbox", mailbox(me))
  }),

  scenario("one_for_one restarts only the child that ended", function* () {
    const supervisor = yield* supervise(workers("a", "b", "c"), { strategy: "oneForOne" })
    yield* endChild(supervisor, "b")
    yield* see("children", children(supervisor))
  }),

  scenario("rest_for_one stops later children in reverse, then starts them in order", function* () {
    const supervisor = yield* supervise(workers("a", "b", "c", "d"), { strategy: "restForOne" })
    yield* endChild(supervisor, "b")
    yield* see("children", children(supervisor))
  }),

  scenario("one_for_all stops every survivor in reverse, then starts all in order", function* () {
    const supervisor = yield* supervise(workers("a", "b", "c", "d"), { strategy: "oneForAll" })
    yield* endChild(supervisor, "b")
    yield* see("children", children(supervisor))
  }),

  scenario("an exit that needs no restart leaves the siblings alone", function* () {
    const specs = [child("a"), child("b", { restart: "transient" }), child("c", { restart: "temporary" }), child("d")]
    const supervisor = yield* supervise(specs, { strategy: "oneForAll" })
    yield* endChild(supervisor, "b", "normal")
    yield* endChild(supervisor, "c", "boom")
    yield* see("children", children(supervisor))
  }),

  scenario("a group restart drops temporary siblings and revives stopped ones", function* () {
    const specs = [child("a"), child("b", { restart: "temporary" }), child("c", { restart: "transient" }), child("d")]
    const supervisor = yield* supervise(specs, { strategy: "oneForAll" })
    yield* endChild(supervisor, "c", "normal")
    yield* Supervisor.terminateChild(supervisor, "d")
    yield* endChild(supervisor, "a")
    yield* see("children", children(supervisor))
  }),

  scenario("by default the fourth restart is fatal, whichever children they were", function* (me) {
    const supervisor = yield* supervise(workers("a", "b"))
    for (const id of ["a", "b", "a", "b"]) yield* endChild(supervisor, id)
    yield* see("received", me.receive())
  }),

  scenario("by default a restart is forgotten after 5 s", function* (me) {
    const supervisor = yield* supervise([child("a")], { maxRestarts: 1 })
    yield* endChild(supervisor, "a")
    yield* Effect.sleep(6000)
    yield* endChild(supervisor, "a")
    yield* see("alive after 6 s", Process.isAlive(supervisor))
    yield* Effect.sleep(beat)
    yield* endChild(supervisor, "a")
    yield* see("received", me.receive())
  }),

  scenario("a group restart costs one", function* (me) {
    const supervisor = yield* supervise(workers("a", "b", "c"), { strategy: "oneForAll", maxRestarts: 1 })
    yield* endChild(supervisor, "a")
    yield* see("alive", Process.isAlive(supervisor))
    yield* endChild(supervisor, "a")
    yield* see("received", me.receive())
  }),

  scenario("a budget of 0 allows no restart", function* (me) {
    yield* endChild(yield* supervise(workers("a", "b"), { maxRestarts: 0 }), "a")
    yield* see("received", me.receive())
  }),

  scenario("the window counts whole seconds, and includes its edge", function* () {
    yield* see("alive 2.01 s later, in the window's last second", survivesRestartsApart(2010))
    yield* see("alive 3 s later", survivesRestartsApart(3000))
  }),

  scenario("a supervisor that gives up exits with shutdown, so a transient one stays down", function* () {
    const supervisor = yield* supervise([branch("inner", workers("a", "b"), { maxRestarts: 0, restart: "transient" })])
    const inner = yield* pidOf(supervisor, "inner")
    yield* see("inner", fate(inner, endChild(inner, "a")))
    yield* forgotten(supervisor, inner)
    yield* see("children", children(supervisor))
  }),

  scenario("a permanent supervisor that gives up is started afresh by its own", function* () {
    const supervisor = yield* supervise([branch("inner", workers("a", "b"), { maxRestarts: 0 })])
    const inner = yield* pidOf(supervisor, "inner")
    yield* endChild(inner, "a")
    yield* forgotten(supervisor, inner)
    yield* see("children", children(yield* pidOf(supervisor, "inner")))
  }),

  scenario("each failed restart costs budget", function* (me) {
    const supervisor = yield* supervise([child("a", { init: (nth) => (nth === 1 ? ok : broken) })], { within: 60_000 })
    yield* endChild(supervisor, "a")
    yield* see("received", me.receive())
  }),

  scenario("requests are served between failed restarts", function* () {
    const gate = new Gate()
    const supervisor = yield* supervise([
      child("a", { init: (nth) => (nth === 2 ? Server.after(gate.pass, broken) : ok) })
    ])
    yield* GenServer.stop(yield* pidOf(supervisor, "a"), "boom")
    yield* gate.reached
    const waits: Array<Act> = []
    for (const request of [
      children(supervisor),
      outcome(Supervisor.restartChild(supervisor, "a")),
      outcome(Supervisor.deleteChild(supervisor, "a"))
    ]) {
      waits.push(yield* begin(yield* puppet("asker"), request))
      yield* awaitMail(supervisor, waits.length)
    }
    yield* gate.open
    const answers = yield* Effect.all(waits)
    yield* pidOf(supervisor, "a")
    yield* observe("between attempts", answers)
    yield* see("children", children(supervisor))
  }),

  scenario("a shutdown gets through between failed restarts", function* (me) {
    const gate = new Gate()
    const b = child("b", { init: (nth) => (nth === 1 ? ok : Server.after(gate.pass, broken)) })
    const supervisor = yield* supervise([child("a"), b], { maxRestarts: 1000 })
    yield* GenServer.stop(yield* pidOf(supervisor, "b"), "boom")
    yield* gate.reached
    yield* Process.exit(supervisor, "shutdown")
    yield* gate.open
    yield* see("received", me.receive())
  }),

  scenario("a group restart that fails part-way is retried from the child that failed", function* () {
    for (const strategy of ["restForOne", "oneForAll"] as const) {
      const flaky = child("b", { init: (nth) => (nth === 2 ? broken : ok) })
      const supervisor = yield* supervise([child("a"), flaky, child("c")], { strategy })
      yield* endChild(supervisor, "a")
      yield* pidOf(supervisor, "b")
      yield* see("children", children(supervisor))
    }
  }),

  scenario("a significant child ends the supervisor when it ends for good", function* (me) {
    const specs = [child("a"), significant("b", "transient"), significant("c", "transient")]
    const supervisor = yield* supervise(specs, { autoShutdown: "anySignificant" })
    yield* endChild(supervisor, "b", "boom")
    yield* endChild(supervisor, "b", "normal")
    yield* see("received", me.receive())
  }),

  scenario("all_significant waits for the last significant child", function* (me) {
    const specs = [child("a"), significant("b", "temporary"), significant("c", "transient")]
    const supervisor = yield* supervise(specs, { autoShutdown: "allSignificant" })
    yield* endChild(supervisor, "b", "boom")
    yield* see("children", children(supervisor))
    yield* endChild(supervisor, "c", "normal")
    yield* see("received", me.receive())
  }),

  scenario("significant is invalid for a permanent child, and without auto_shutdown", function* () {
    const permanent = supervise([significant("a", "permanent")], { autoShutdown: "anySignificant" })
    yield* observe("permanent", !(yield* refused(permanent)))
    yield* observe("by default", !(yield* refused(supervise([significant("a", "transient")]))))
  }),

  scenario("a significant child that the supervisor itself stops does not end it", function* () {
    const specs = [child("a"), significant("b", "temporary"), significant("c", "transient")]
    const supervisor = yield* supervise(specs, { strategy: "oneForAll", autoShutdown: "anySignificant" })
    yield* Supervisor.terminateChild(supervisor, "c")
    yield* endChild(supervisor, "a")
    yield* see("children", children(supervisor))
  })
]
