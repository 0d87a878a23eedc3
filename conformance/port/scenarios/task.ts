import { Process, Task, type TaskError } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import {
  type Act,
  attempt,
  beat,
  fate,
  finish,
  Gate,
  inside,
  kill,
  links,
  mailbox,
  nickname,
  observe,
  puppet,
  raise,
  refused,
  type Scenario,
  scenario,
  see,
  type Self,
  tell,
  timed
} from "../support/scenario.ts"
import { forgotten } from "../support/tree.ts"

type Outcome = Task.Outcome<unknown, never>

const tuple = (outcome: Outcome): unknown =>
  Result.match(outcome, { onSuccess: (value) => ["ok", value], onFailure: ({ reason }) => ["exit", reason] })

const tupleOrNil = (outcome: Option.Option<Outcome>): unknown => Option.getOrNull(Option.map(outcome, tuple))

const yieldTo = (task: Task.Task<unknown>): Act => Effect.map(Task.yield(task), tupleOrNil)

const shutdown = (task: Task.Task<unknown>, grace?: "brutalKill"): Act =>
  Effect.map(Task.shutdown(task, grace), tupleOrNil)

const collect = <R>(stream: Stream.Stream<Outcome, TaskError, R>) => Stream.runCollect(Stream.map(stream, tuple))

/** The body of a task that ignores a request to stop. */
const deaf = (gate: Gate) => Effect.andThen(Process.trapExits(), gate.pass)

export const task: ReadonlyArray<Scenario> = [
  scenario("async runs in a linked process, and await leaves nothing behind", function* (me) {
    const gate = new Gate()
    const it = yield* nickname(yield* Task.async(Effect.andThen(gate.pass, Process.self)), "task")
    yield* observe("links", links(me))
    yield* gate.open
    yield* see("await", Task.await(it))
    yield* Process.awaitExit(it)
    yield* see("mailbox", mailbox(me))
  }),

  scenario("a task's crash kills its owner, and the owner's kills the task", function* () {
    const first = yield* puppet("owner")
    yield* see("owner", fate(first, tell(first, Task.async(Process.stop("boom")))))
    const second = yield* puppet("owner")
    yield* see("task", fate(yield* inside(second, Task.async(Effect.never)), finish(second, "bang")))
  }),

  scenario("await fails with the reason of a task that crashed", function* () {
    yield* Process.trapExits()
    yield* see("await", attempt(Task.await(yield* Task.async(Effect.sync(() => raise("broken"))))))
  }),

  scenario("only the owner may await, and only once", function* () {
    const it = yield* Task.async(Effect.succeed(42))
    yield* see("stranger refused", inside(yield* puppet("stranger"), refused(Task.await(it))))
    yield* see("first", Task.await(it))
    yield* see("second", attempt(Task.await(it, 50)))
  }),

  scenario("await gives up after 5 s, spares the task and drops its late result", function* (me) {
    const gate = new Gate()
    const it = yield* Task.async(gate.pass)
    yield* see("await", timed(attempt(Task.await(it))))
    yield* see("task", fate(it, gate.open))
    yield* see("mailbox", mailbox(me))
  }),

  scenario("yield gives nothing after 5 s, and can be repeated", function* () {
    const gate = new Gate()
    const it = yield* Task.async(Effect.as(gate.pass, 42))
    yield* see("first", timed(yieldTo(it)))
    yield* gate.open
    yield* see("second", yieldTo(it))
  }),

  scenario("yield gives the reason of a task that crashed", function* () {
    yield* Process.trapExits()
    yield* see("yield", yieldTo(yield* Task.async(Process.stop("boom"))))
  }),

  scenario("shutdown stops a task without harming its owner", function* () {
    for (const grace of [undefined, "brutalKill"] as const) {
      const it = yield* Task.async(Effect.never)
      yield* see("task", fate(it, see("shutdown", shutdown(it, grace))))
    }
  }),

  scenario("shutdown kills a task that is still there after 5 s", function* () {
    const gate = new Gate()
    const it = yield* Task.async(deaf(gate))
    yield* gate.reached
    yield* see("task", fate(it, see("shutdown", timed(shutdown(it)))))
  }),

  scenario("shutdown returns a result that came first, or raced in", function* () {
    const finished = yield* Task.async(Effect.succeed("early"))
    yield* Process.awaitExit(finished)
    yield* see("came first", shutdown(finished))
    const gate = new Gate()
    yield* gate.open
    const racing = yield* Task.async((self: Self) => Effect.as(Effect.andThen(deaf(gate), self.receive()), "last_gasp"))
    yield* gate.reached
    yield* see("raced in", shutdown(racing))
  }),

  scenario("await_many keeps the order of its input", function* () {
    const gate = new Gate()
    const [slow, fast] = [yield* Task.async(Effect.as(gate.pass, "slow")), yield* Task.async(Effect.succeed("fast"))]
    yield* Process.awaitExit(fast)
    yield* gate.open
    yield* see("results", Task.awaitMany([slow, fast]))
  }),

  scenario("await_many has one deadline of 5 s for all", function* () {
    const tasks = [yield* Task.async(Effect.sleep(beat)), yield* Task.async(Effect.never)]
    yield* see("await_many", timed(attempt(Task.awaitMany(tasks))))
  }),

  scenario("await_many fails at the first crash", function* () {
    yield* Process.trapExits()
    const tasks = [yield* Task.async(Effect.never), yield* Task.async(Process.stop("boom"))]
    yield* see("await_many", timed(attempt(Task.awaitMany(tasks))))
  }),

  scenario("yield_many reports on each task, and leaves stragglers running", function* () {
    yield* Process.trapExits()
    const gate = new Gate()
    const bodies: Array<Act<number, never>> = [Effect.succeed(1), Effect.as(gate.pass, 2), Process.stop("boom")]
    const tasks = yield* Effect.forEach(bodies, (body) => Task.async(body))
    yield* see("yield_many", timed(Effect.map(Task.yieldMany(tasks), (all) => all.map(tupleOrNil))))
    yield* gate.open
    yield* see("straggler", Task.await(tasks[1]!))
  }),

  scenario("a stream is lazy, and keeps the order of its input", function* (me) {
    const gate = new Gate()
    const work = function* (item: string) {
      yield* item === "slow" ? gate.pass : gate.reached
      yield* observe("done", item)
      yield* gate.open
      return item
    }
    const stream = Task.asyncStream(["slow", "fast"], work, { concurrency: 2 })
    yield* Effect.sleep(50)
    yield* observe("consumed by", me)
    yield* see("results", collect(stream))
  }),

  scenario("a stream runs no more than max_concurrency items at once", function* () {
    const work = (n: number) => Effect.as(Effect.sleep(beat), n)
    yield* see("results", timed(collect(Task.asyncStream([1, 2, 3, 4], work, { concurrency: 2, timeout: Infinity }))))
  }),

  scenario("a stream item has 5 s, and then fails the consumer", function* () {
    yield* see("stream", timed(attempt(collect(Task.asyncStream([1], () => Effect.never)))))
  }),

  scenario("with kill_task, a slow item is killed and the stream goes on", function* () {
    const work = (n: number) => (n === 2 ? Effect.never : Effect.succeed(n))
    yield* see("results", collect(Task.asyncStream([1, 2, 3], work, { timeout: beat, onTimeout: "killTask" })))
  }),

  scenario("a stream stops its leftovers when the consumer quits", function* () {
    const gate = new Gate()
    const work = (n: number) => Effect.as(n === 1 ? gate.reached : gate.pass, n)
    yield* see("taken", collect(Stream.take(Task.asyncStream([1, 2], work, { concurrency: 2 }), 1)))
    yield* see("leftover alive", Process.isAlive(yield* gate.reached))
  }),

  scenario("a supervised task is temporary", function* () {
    const supervisor = yield* Task.Supervisor.startLink()
    const pid = yield* nickname(yield* Task.Supervisor.startChild(supervisor, Effect.never), "task")
    yield* see("children", Task.Supervisor.children(supervisor))
    yield* kill(pid)
    yield* forgotten(supervisor, pid)
    yield* see("children", Task.Supervisor.children(supervisor))
  }),

  scenario("a supervised task has 5 s to stop", function* () {
    const [supervisor, gate] = [yield* Task.Supervisor.startLink(), new Gate()]
    const pid = yield* Task.Supervisor.startChild(supervisor, deaf(gate))
    yield* gate.reached
    yield* see("task", timed(fate(pid, Task.Supervisor.stop(supervisor))))
  }),

  scenario("async_nolink sends the result and then DOWN, or only DOWN, and spares the caller", function* (me) {
    const supervisor = yield* Task.Supervisor.startLink()
    yield* nickname(yield* Task.Supervisor.asyncNolink(supervisor, Effect.succeed(42)), "task")
    const { result } = (yield* me.receive()) as Task.Finished
    yield* observe("received", ["result", Result.getOrThrow(result)])
    yield* see("received", me.receive())
    yield* nickname(yield* Task.Supervisor.asyncNolink(supervisor, Process.stop("boom")), "task")
    yield* see("received", me.receive())
  })
]
