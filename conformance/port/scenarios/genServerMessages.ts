import { GenServer, type HasPid, Inspect, Process, Registry, Sys } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  attempt,
  awaitMail,
  beat,
  begin,
  deadPid,
  fate,
  Gate,
  inside,
  kill,
  logs,
  mailbox,
  observe,
  outlastDefaults,
  puppet,
  type Scenario,
  scenario,
  see,
  tell,
  timed
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"
import * as Tree from "../support/tree.ts"

const answer = (value: unknown) => (state: number) => GenServer.reply(value, state)

const count = (label: string) => (state: number) => Server.becomes(observe(label, state + 1))

// The compiler refuses a continue step that has no handler, so the step's type is hidden from it.
const Bare = GenServer.make("Bare", { init: (step: Server.Next) => step as GenServer.Step<number> })

export const genServerMessages: ReadonlyArray<Scenario> = [
  scenario("one callback runs at a time, and all kinds of message share one order", function* () {
    const server = yield* Server.start()
    const gate = yield* Server.hold(server, (state) => Server.becomes(observe("held callback ends", state)))
    yield* Server.cast(server, count("cast"))
    const call = yield* begin(
      yield* puppet("caller"),
      Server.call(server, (n) => Server.after(observe("call", n + 1), GenServer.reply(n, n + 1)))
    )
    yield* awaitMail(server, 2)
    yield* Process.send(server, "plain")
    yield* Server.cast(server, count("cast"))
    yield* gate.open
    yield* call
    yield* see("state", Server.get(server))
  }),

  scenario("a call gives up after 5 s, and the server still handles it", function* () {
    const server = yield* Server.start()
    const gate = yield* Server.hold(server)
    yield* see("call", timed(attempt(Server.call(server, (n) => GenServer.reply(n, n + 1)))))
    yield* gate.open
    yield* see("state", Server.get(server))
  }),

  scenario("a late reply reaches neither the mailbox nor a later call", function* (me) {
    const server = yield* Server.start()
    const gate = yield* Server.hold(server)
    yield* see("first", attempt(Server.call(server, answer("late"), 50)))
    yield* tell(yield* puppet("opener"), Effect.andThen(awaitMail(server, 2), gate.open))
    yield* see("second", Server.call(server, answer("fresh")))
    yield* see("mailbox", mailbox(me))
  }),

  scenario("a call to a missing server fails at once with noproc", function* () {
    for (const server of [yield* deadPid, "nobody"]) yield* see("call", timed(attempt(Server.get(server))))
  }),

  scenario("running and queued calls fail with the reason of a server that dies, even normal", function* () {
    for (const reason of ["normal", "boom"]) {
      const [server, gate] = [yield* Server.start(), new Gate()]
      const stop = () => Server.after(gate.pass, GenServer.exit(reason))
      const running = yield* begin(yield* puppet("first"), attempt(Server.call(server, stop, Infinity)))
      yield* gate.reached
      const queued = yield* begin(yield* puppet("second"), attempt(Server.call(server, answer(1), Infinity)))
      yield* awaitMail(server, 1)
      yield* gate.open
      yield* see("running", running)
      yield* see("queued", queued)
    }
  }),

  scenario("a server cannot call or stop itself, by pid or by name", function* () {
    const server = yield* Server.start({ name: "name" })
    for (const target of [server, "name"]) {
      for (const request of [Server.get(target), GenServer.stop(target)]) {
        yield* see(
          "outcome",
          Server.call(server, (n) => Effect.map(attempt(request), (it) => GenServer.reply(it, n)))
        )
      }
    }
  }),

  scenario("a finished call leaves no monitor or DOWN, and other mail as it was", function* (me) {
    const server = yield* Server.start()
    yield* Process.send(me, "before")
    yield* see(
      "reply",
      Server.call(server, (n) => Server.after(Process.send(me, "during"), answer("during")(n)))
    )
    yield* observe("monitors", Inspect.info(me).monitors)
    yield* kill(server)
    yield* see("mailbox", mailbox(me))
  }),

  scenario("a server is not told that its caller died", function* () {
    const [server, caller, gate] = [yield* Server.start({ trap: true }), yield* puppet("caller"), new Gate()]
    yield* tell(
      caller,
      Server.call(server, (n) => Server.after(gate.pass, GenServer.reply(n, n + 1)), Infinity)
    )
    yield* gate.reached
    yield* kill(caller)
    yield* gate.open
    yield* see("state", Server.get(server))
  }),

  scenario("any process may give a deferred reply, and only the first one counts", function* () {
    const [server, helper] = [yield* Server.start(), yield* puppet("helper")]
    const delegate = (state: number) =>
      GenServer.defer((from: GenServer.From<string>) => {
        const replies = Effect.forEach(["first", "second"], (reply) => GenServer.replyTo(from, reply))
        return Server.after(tell(helper, replies), GenServer.next(state))
      })
    yield* see("reply", Server.call(server, delegate))
    yield* inside(helper, Process.self)
    yield* see("next call", Server.call(server, answer("own")))
  }),

  scenario("a server goes on serving while a reply is deferred", function* () {
    const [server, gate] = [yield* Server.start(), new Gate()]
    let kept: GenServer.From<string>
    const keep = (state: number) =>
      GenServer.defer((from: GenServer.From<string>) => {
        kept = from
        return Server.after(gate.pass, GenServer.next(state))
      })
    const waiting = yield* begin(yield* puppet("caller"), Server.call(server, keep, Infinity))
    yield* gate.reached
    yield* gate.open
    yield* see("meanwhile", attempt(Server.call(server, (state) => GenServer.next(state), 50)))
    yield* Server.cast(server, (state) => Server.after(GenServer.replyTo(kept, "at_last"), GenServer.next(state)))
    yield* see("deferred", waiting)
  }),

  scenario("a cast succeeds whether or not anyone is there", function* () {
    yield* Server.start({ name: "no registry" })
    const [missing, broken] = [Registry.make("missing").via("key"), Registry.make("no registry").via("key")]
    for (const server of [yield* deadPid, "nobody", missing, broken]) yield* see("cast", attempt(Server.put(server, 1)))
  }),

  scenario("continue runs before any queued message", function* () {
    const server = yield* Server.start()
    const first = (n: number) =>
      Server.after(observe("first continue", n + 1), GenServer.next(n + 1, { continue: count("second continue") }))
    const gate = yield* Server.hold(server, (state) => GenServer.next(state, { continue: first }))
    yield* Process.send(server, "queued")
    yield* gate.open
    yield* see("state", Server.get(server))
  }),

  scenario("a continue from init runs after start returns, so it may call its supervisor", function* () {
    let saw: unknown
    const ask = () =>
      Server.after(
        Effect.map(Tree.children("name"), (all) => (saw = all)),
        Tree.ok
      )
    const a = Tree.child("a", { init: () => GenServer.next(0, { continue: ask }) })
    const supervisor = yield* Tree.supervise([a, Tree.child("b")], { name: "name" })
    yield* see(
      "a saw",
      Server.call(yield* Tree.pidOf(supervisor, "a"), (state) => GenServer.reply(saw, state))
    )
  }),

  scenario("the idle timeout fires once, unless it is asked for again", function* () {
    const gate = new Gate()
    yield* gate.open
    const init = Effect.succeed(GenServer.next(0, { timeout: beat }))
    const start = Server.start({ init, info: Server.after(gate.pass, GenServer.next(1)) })
    const [elapsed, server] = yield* timed(Effect.andThen(start, gate.reached))
    yield* observe("fired after", elapsed)
    yield* Effect.sleep(2 * beat)
    yield* see("state", Server.get(server))
  }),

  scenario("any message clears the idle timeout", function* () {
    const server = yield* Server.start()
    const gate = yield* Server.hold(server, (state) => GenServer.next(state, { timeout: 50 }))
    yield* Process.send(server, "activity")
    yield* gate.open
    yield* outlastDefaults
    yield* see("state", Server.get(server))
  }),

  scenario("an idle timeout of 0 loses to waiting mail", function* () {
    const done = new Gate()
    const server = yield* Server.start({ info: Server.after(done.pass, Tree.ok) })
    const gate = yield* Server.hold(server, (state) => GenServer.next(state, { timeout: 0 }))
    const cast = Server.cast(server, (n) => Server.after(observe("cast", n + 1), GenServer.next(n + 1, { timeout: 0 })))
    yield* Effect.replicateEffect(cast, 2)
    yield* gate.open
    yield* done.reached
  }),

  scenario("a call, cast or continue with no handler crashes the server", function* () {
    const provocations: Array<(server: HasPid) => Act> = [(it) => attempt(Server.get(it)), (it) => Server.put(it, 1)]
    for (const provoke of provocations) {
      const server = yield* Bare.start(Tree.ok)
      yield* fate(server, provoke(server))
      yield* observe("crash reports", (yield* logs).length)
    }
    yield* Process.awaitExit(yield* Bare.start(GenServer.next(0, { continue: () => Tree.ok })))
    yield* observe("crash reports", (yield* logs).length)
  }),

  scenario("a plain message with no handler is only logged", function* () {
    const server = yield* Bare.start(GenServer.next(5), { name: "name" })
    yield* Process.send("name", "stray letter")
    yield* see("state", Sys.getState(server))
    yield* observe("logs that mention it", (yield* logs).filter((text) => text.includes("stray letter")).length)
  }),

  scenario("a callback that returns nonsense crashes the server", function* () {
    const server = yield* Server.start()
    yield* see(
      "ended",
      fate(
        server,
        Server.cast(server, () => "nonsense" as never)
      )
    )
  })
]
