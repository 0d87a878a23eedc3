import { GenServer, type HasPid, Process, Reason } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  attempt,
  awaitMail,
  beat,
  begin,
  deadPid,
  fate,
  finish,
  Gate,
  inside,
  kill,
  links,
  logs,
  mailbox,
  observe,
  outcome,
  outlastDefaults,
  puppet,
  raise,
  type Scenario,
  scenario,
  see,
  tell,
  timed
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"
import { ok } from "../support/tree.ts"

const Vault = GenServer.make("Vault", {
  init: () => ({ owner: "alice", code: "s3cret" }),
  casts: { open: (_state, _tool: string) => raise("jammed") },
  redact: (state) => ({ ...state, code: "hidden" })
})

export const genServerLifecycle: ReadonlyArray<Scenario> = [
  scenario("start waits for init, however long it takes", function* () {
    const init = Server.after(Effect.andThen(outlastDefaults, see("init returns in", Process.self)), ok)
    yield* see("start", timed(outcome(Server.start({ init }))))
  }),

  scenario("an init that overruns the start timeout is killed, and the starter lives", function* () {
    const gate = new Gate()
    const death = yield* begin(yield* puppet("watcher"), Effect.flatMap(gate.reached, Process.awaitExit))
    yield* see("start", timed(outcome(Server.startLink({ init: Server.after(gate.pass, ok), timeout: beat }))))
    yield* see("server", death)
  }),

  scenario("the name is claimed before init, and a clash never runs init", function* () {
    const init = Server.after(see("holder during init", Process.whereis("name")), ok)
    yield* see("first", outcome(Server.start({ name: "name", init })))
    yield* see("second", outcome(Server.start({ name: "name", init })))
  }),

  scenario("a failed or ignored init skips terminate and leaves nothing behind", function* (me) {
    yield* Process.trapExits()
    for (const init of [() => GenServer.exit("boom"), () => raise("broken"), () => GenServer.ignore]) {
      yield* see("start", outcome(Server.startLink({ name: "name", init: Effect.sync(init) })))
      yield* observe("holder, links, mailbox", [yield* Process.whereis("name"), links(me), yield* mailbox(me)])
    }
  }),

  scenario("ignore exits normal, while a failed init takes down a linked starter", function* () {
    const [starter, gate] = [yield* puppet("starter"), new Gate()]
    const started = yield* begin(
      starter,
      outcome(Server.startLink({ init: Server.after(gate.pass, GenServer.ignore) }))
    )
    yield* see("ignored server", fate(yield* gate.reached, gate.open))
    yield* see("start", started)
    const failing = outcome(Server.startLink({ init: Effect.succeed(GenServer.exit("boom")) }))
    yield* see("starter", fate(starter, tell(starter, failing)))
  }),

  scenario("terminate runs on a stop result, a crash and an explicit stop", function* () {
    const endings: Array<(server: HasPid) => Act> = [
      (server) => Server.cast(server, (state) => GenServer.exit("done", state + 1)),
      (server) => Server.cast(server, () => raise("broken")),
      (server) => GenServer.stop(server, "asked")
    ]
    for (const end of endings) {
      const server = yield* Server.start()
      yield* Server.put(server, 7)
      yield* see("ended", fate(server, end(server)))
    }
  }),

  scenario("terminate never runs on kill, nor on a signal that is not trapped", function* () {
    yield* see("killed", kill(yield* Server.start({ trap: true })))
    const parent = yield* puppet("parent")
    const server = yield* inside(parent, Server.startLink())
    yield* see("shut down by its parent", fate(server, tell(parent, Process.exit(server, "shutdown"))))
  }),

  scenario("a trapping server ends with its parent, even on normal, after earlier mail", function* () {
    const parent = yield* puppet("parent")
    const server = yield* inside(parent, Server.startLink({ trap: true }))
    const gate = yield* Server.hold(server)
    yield* Process.send(server, "earlier")
    yield* finish(parent, "normal")
    yield* awaitMail(server, 2)
    yield* Process.send(server, "later")
    yield* see("ended", fate(server, gate.open))
  }),

  scenario("a trapping server takes any other EXIT as a plain message", function* () {
    const server = yield* Server.startLink({ trap: true })
    const stranger = yield* puppet("stranger")
    yield* see("state", inside(stranger, Effect.andThen(Process.exit(server, "boom"), Server.get(server))))
  }),

  scenario("a server started without a link has no parent", function* () {
    const server = yield* Server.start({ trap: true })
    yield* Process.exit(server, "shutdown")
    yield* see("state", Server.get(server))
  }),

  scenario("stop with a reply runs terminate, then replies, then exits", function* (me) {
    const server = yield* Server.start()
    yield* Process.monitor(server)
    yield* see(
      "reply",
      Server.call(server, () => GenServer.replyAndExit("goodbye"))
    )
    yield* see("received", me.receive())
  }),

  scenario("a crash in terminate replaces the exit reason", function* () {
    const server = yield* Server.start({ terminate: Effect.sync(() => raise("in terminate")) })
    yield* see(
      "ended",
      fate(
        server,
        Server.cast(server, () => GenServer.exit("normal"))
      )
    )
  }),

  scenario("stop says normal, and waits for the death however long it takes", function* () {
    const server = yield* Server.start({ terminate: outlastDefaults })
    yield* see("stop", timed(attempt(GenServer.stop(server))))
    yield* see("alive", Process.isAlive(server))
  }),

  scenario("stop fails for a missing server, another final reason, or its timeout", function* () {
    yield* see("missing", attempt(GenServer.stop(yield* deadPid)))
    yield* see("another reason", attempt(GenServer.stop(yield* Server.start({ terminate: Process.stop("other") }))))
    const busy = yield* Server.start()
    yield* Server.hold(busy)
    yield* see("too slow", attempt(GenServer.stop(busy, "normal", 50)))
  }),

  scenario("only normal and shutdown reasons end a server without a report", function* () {
    for (const reason of ["normal", "shutdown", Reason.shutdown("done"), "boom"]) {
      yield* GenServer.stop(yield* Server.start(), reason)
      yield* observe("reports", (yield* logs).length)
    }
  }),

  scenario("a crash report gives the name, last message, redacted state and reason", function* () {
    const vault = yield* Vault.start(undefined, { name: "bank_vault" })
    yield* fate(vault, vault.open("crowbar"))
    const [report] = yield* logs
    const words = ["bank_vault", "crowbar", "alice", "hidden", "s3cret", "jammed"]
    yield* observe(
      "mentions",
      words.filter((word) => report?.includes(word))
    )
  })
]
