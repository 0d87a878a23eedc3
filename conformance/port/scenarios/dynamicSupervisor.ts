import { DynamicSupervisor, GenServer, Inspect, type Pid, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  attempt,
  awaitMail,
  beat,
  begin,
  eventually,
  Gate,
  nickname,
  observe,
  outcome,
  puppet,
  refused,
  type Scenario,
  scenario,
  see,
  tell,
  timed,
  watch
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"
import { broken, child, endChild, ok, pidOf, supervise } from "../support/tree.ts"

const { countChildren, startChild, terminateChild, whichChildren } = DynamicSupervisor

const startPool = (options?: DynamicSupervisor.Options): Act<Pid> =>
  Process.trapExits().pipe(
    Effect.andThen(DynamicSupervisor.startLink(options)),
    Effect.flatMap((pid) => nickname(pid, "pool"))
  )

const pids = (pool: Pid): Act<Array<Pid>> => Effect.map(whichChildren(pool), (all) => all.map((it) => it.pid!))

const active = (pool: Pid): Act<number> => Effect.map(countChildren(pool), (counts) => counts.active)

export const dynamicSupervisor: ReadonlyArray<Scenario> = [
  scenario("ids are ignored, and children are addressed by pid", function* () {
    const pool = yield* startPool()
    const first = yield* startChild(pool, child("same"))
    yield* startChild(pool, child("same"))
    for (let n = 0; n < 2; n++) yield* see("terminate_child", outcome(terminateChild(pool, first)))
    yield* see("children", pids(pool))
  }),

  scenario("children restart alone, and the fourth restart is fatal", function* (me) {
    const pool = yield* startPool()
    const bystander = yield* startChild(pool, child("bystander"))
    yield* startChild(pool, child("a"))
    for (let n = 0; n < 4; n++)
      yield* endChild(
        pool,
        (yield* pids(pool)).find((pid) => pid !== bystander.pid)!
      )
    yield* see("received", me.receive())
  }),

  scenario("a child that needs no restart is forgotten", function* () {
    const pool = yield* startPool()
    yield* endChild(pool, yield* startChild(pool, child("a", { restart: "transient" })), "normal")
    yield* endChild(pool, yield* startChild(pool, child("b", { restart: "temporary" })), "boom")
    yield* see("counts", countChildren(pool))
  }),

  scenario("a significant child is refused", function* () {
    const start = startChild(yield* startPool(), child("a", { restart: "transient", significant: true }))
    yield* observe("started", !(yield* refused(start)))
  }),

  scenario("it comes back empty from its own restart", function* () {
    const supervisor = yield* supervise([DynamicSupervisor.make({ id: "pool" })])
    yield* startChild(yield* pidOf(supervisor, "pool"), child("a"))
    yield* endChild(supervisor, "pool")
    yield* see("children", pids(yield* pidOf(supervisor, "pool")))
  }),

  scenario("there is no limit on children unless max_children sets one", function* () {
    const unlimited = yield* startPool()
    yield* Effect.replicateEffect(startChild(unlimited, Process.child("quiet", Effect.never)), 200)
    yield* see("unlimited", active(unlimited))
    const limited = yield* startPool({ maxChildren: 1 })
    const first = yield* startChild(limited, child("a"))
    yield* see("when full", outcome(startChild(limited, child("b"))))
    yield* terminateChild(limited, first)
    yield* see("with room", outcome(startChild(limited, child("b"))))
  }),

  scenario("a restarting child still counts towards max_children", function* () {
    const [pool, gate] = [yield* startPool({ maxChildren: 1 }), new Gate()]
    const flaky = child("a", { init: (nth) => (nth === 2 ? Server.after(gate.pass, broken) : ok) })
    yield* GenServer.stop(yield* startChild(pool, flaky), "boom")
    yield* gate.reached
    const started = yield* begin(yield* puppet("starter"), outcome(startChild(pool, child("b"))))
    yield* awaitMail(pool, 1)
    yield* gate.open
    const answer = yield* started
    yield* eventually(Effect.map(active(pool), (count) => count === 1))
    yield* observe("between attempts", answer)
  }),

  scenario("a failed or ignored start stores nothing and costs no budget", function* () {
    const pool = yield* startPool({ maxRestarts: 0, maxChildren: 1 })
    yield* see("failed", outcome(startChild(pool, child("a", { init: () => broken }))))
    yield* see("ignored", outcome(startChild(pool, child("b", { init: () => GenServer.ignore }))))
    yield* see("counts", countChildren(pool))
  }),

  scenario("starts take turns", function* () {
    const [pool, gate] = [yield* startPool(), new Gate()]
    const slow = child("a", { init: () => Server.after(Effect.andThen(gate.pass, see("init ends", Process.self)), ok) })
    yield* tell(yield* puppet("first"), startChild(pool, slow))
    yield* gate.reached
    const second = yield* begin(yield* puppet("second"), startChild(pool, child("b")))
    yield* awaitMail(pool, 1)
    yield* gate.open
    yield* see("second", second)
  }),

  scenario("shutdown signals every child at once, so it takes the longest deadline", function* () {
    const pool = yield* startPool()
    const deaf = Effect.andThen(Process.trapExits(), Effect.never)
    const deaths: Array<Act> = []
    for (const shutdown of [beat, 2 * beat, beat]) {
      const pid = yield* startChild(pool, Process.child("deaf", deaf, { shutdown }))
      yield* eventually(Effect.sync(() => Inspect.info(pid).trapsExits))
      deaths.push(yield* watch(pid))
    }
    yield* see("stop", timed(attempt(DynamicSupervisor.stop(pool))))
    yield* see("reasons", Effect.all(deaths))
  })
]
