import { GenServer, type Pid, Process, type StartError, Supervisor } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  attempt,
  awaitMail,
  beat,
  fate,
  finish,
  Gate,
  inside,
  kill,
  observe,
  outcome,
  outlastDefaults,
  puppet,
  type Scenario,
  scenario,
  see,
  tell,
  timed,
  watch
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"
import { branch, broken, child, children, endChild, ok, pidOf, stubborn, supervise } from "../support/tree.ts"

const stop = (supervisor: Pid): Act => attempt(Supervisor.stop(supervisor))

const slowly = (label: string): Act => Effect.andThen(Effect.sleep(20), see(label, Process.self))

/** Starts to watch the children, and returns a wait for their reasons, newest child first. */
const watchChildren = (supervisor: Pid): Act<Act<Array<unknown>>> =>
  Supervisor.whichChildren(supervisor).pipe(
    Effect.flatMap(Effect.forEach((it) => watch(it.pid!))),
    Effect.map((deaths) => Effect.all(deaths))
  )

export const supervisorChildren: ReadonlyArray<Scenario> = [
  scenario("children start one at a time in order, and are listed newest first", function* () {
    const specs = ["a", "b", "c"].map((id) => child(id, { init: () => Server.after(slowly("init ends"), ok) }))
    yield* see("children", children(yield* supervise(specs)))
  }),

  scenario("a duplicate id starts nothing", function* () {
    const error = yield* Effect.flip(supervise([child("a"), child("b"), child("a")]))
    const { process, reason } = (error as StartError).origin
    yield* observe("duplicate", reason === "duplicateId" && process)
  }),

  scenario("a failed first start stops earlier children in reverse, and names the child", function* () {
    yield* see("start", outcome(supervise([child("a"), child("b"), child("c", { init: () => broken }), child("d")])))
  }),

  scenario("a child that answers ignore keeps its place, unless it is temporary", function* () {
    const init = () => GenServer.ignore
    const supervisor = yield* supervise([child("a", { init }), child("b", { init, restart: "temporary" }), child("c")])
    yield* see("children", children(supervisor))
  }),

  scenario("shutdown goes in reverse, waiting for each child", function* () {
    const specs = ["a", "b", "c"].map((id) => child(id, { terminate: slowly("terminate ends") }))
    yield* see("stop", stop(yield* supervise(specs)))
  }),

  scenario("each child has its own deadline, and is killed when it passes", function* () {
    const supervisor = yield* supervise([stubborn("a", { shutdown: beat }), stubborn("b", { shutdown: beat })])
    const reasons = yield* watchChildren(supervisor)
    yield* see("stop", timed(stop(supervisor)))
    yield* see("reasons", reasons)
  }),

  scenario("a worker has 5 s to stop by default", function* () {
    yield* see("stop", timed(stop(yield* supervise([stubborn("a")]))))
  }),

  scenario("a supervisor has as long as it needs to stop by default", function* () {
    const slow = child("a", { terminate: outlastDefaults, shutdown: Infinity })
    const supervisor = yield* supervise([branch("inner", [slow])])
    yield* see("inner", timed(fate(yield* pidOf(supervisor, "inner"), stop(supervisor))))
  }),

  scenario("terminate is skipped by brutal_kill, and by a child that does not trap", function* () {
    const supervisor = yield* supervise([child("a", { shutdown: "brutalKill" }), child("b", { trap: false })])
    const reasons = yield* watchChildren(supervisor)
    yield* stop(supervisor)
    yield* see("reasons", reasons)
  }),

  scenario("a child that unlinked itself cannot hang shutdown", function* () {
    const supervisor = yield* supervise([child("a", { shutdown: Infinity })])
    const a = yield* pidOf(supervisor, "a")
    yield* Server.call(a, (n) => Server.after(Process.unlink(supervisor), GenServer.reply(true, n)))
    yield* see("stop", stop(supervisor))
  }),

  scenario("a child that dies during shutdown neither hangs it nor is restarted", function* (me) {
    const gate = new Gate()
    const specs = [child("a", { shutdown: Infinity }), child("b", { terminate: gate.pass, shutdown: Infinity })]
    const supervisor = yield* supervise(specs)
    const a = yield* pidOf(supervisor, "a")
    yield* Process.exit(supervisor, "shutdown")
    yield* gate.reached
    yield* kill(a)
    yield* gate.open
    yield* see("received", me.receive())
  }),

  scenario("a supervisor stops when its parent ends, even with normal", function* () {
    const parent = yield* puppet("parent")
    const supervisor = yield* inside(parent, supervise([child("a"), child("b")]))
    yield* see("supervisor", fate(supervisor, finish(parent, "normal")))
  }),

  scenario("the children of a killed supervisor get killed through their links", function* () {
    const supervisor = yield* supervise([child("a", { trap: false }), child("b")])
    const reasons = yield* watchChildren(supervisor)
    yield* kill(supervisor)
    yield* see("reasons", reasons)
  }),

  scenario("terminate_child costs no budget, and keeps all but a temporary child's place", function* () {
    const supervisor = yield* supervise([child("a"), child("b", { restart: "temporary" })], { maxRestarts: 0 })
    for (const id of ["a", "b", "unknown"]) {
      yield* see("terminate_child", outcome(Supervisor.terminateChild(supervisor, id)))
    }
    yield* see("children", children(supervisor))
    yield* see("counts", Supervisor.countChildren(supervisor))
  }),

  scenario("restart_child and delete_child work only on a stopped child", function* () {
    const supervisor = yield* supervise([child("a"), child("b")], { maxRestarts: 0 })
    for (const id of ["a", "unknown"]) {
      yield* see("restart_child", outcome(Supervisor.restartChild(supervisor, id)))
      yield* see("delete_child", outcome(Supervisor.deleteChild(supervisor, id)))
    }
    for (const id of ["a", "b"]) yield* Supervisor.terminateChild(supervisor, id)
    yield* see("restart_child", outcome(Supervisor.restartChild(supervisor, "a")))
    yield* see("delete_child", outcome(Supervisor.deleteChild(supervisor, "b")))
    yield* see("children", children(supervisor))
  }),

  scenario("start_child appends, so the newcomer stops first", function* () {
    const supervisor = yield* supervise([child("a"), child("b")])
    yield* see("start_child", outcome(Supervisor.startChild(supervisor, child("c"))))
    yield* stop(supervisor)
  }),

  scenario("start_child refuses an id that is known", function* () {
    const supervisor = yield* supervise([child("a")])
    yield* see("running", outcome(Supervisor.startChild(supervisor, child("a"))))
    yield* Supervisor.terminateChild(supervisor, "a")
    yield* see("stopped", outcome(Supervisor.startChild(supervisor, child("a"))))
  }),

  scenario("an added child is forgotten when its supervisor restarts", function* () {
    const supervisor = yield* supervise([branch("inner", [child("a")])])
    yield* Supervisor.startChild(yield* pidOf(supervisor, "inner"), child("added"))
    yield* endChild(supervisor, "inner")
    yield* see("children", children(yield* pidOf(supervisor, "inner")))
  }),

  scenario("requests to a busy supervisor wait as long as it takes", function* () {
    const [supervisor, gate] = [yield* supervise([]), new Gate()]
    const slow = child("a", { init: () => Server.after(outlastDefaults, ok) })
    const held = child("b", { init: () => Server.after(gate.pass, ok) })
    yield* see("start_child", timed(outcome(Supervisor.startChild(supervisor, slow))))
    yield* tell(yield* puppet("starter"), Supervisor.startChild(supervisor, held))
    yield* gate.reached
    yield* tell(yield* puppet("opener"), Effect.all([awaitMail(supervisor, 1), outlastDefaults, gate.open]))
    yield* see("children", timed(children(supervisor)))
  })
]
