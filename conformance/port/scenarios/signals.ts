import { type Down, Inspect, type Monitor, Process, Reason } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  awaitMail,
  begin,
  deadPid,
  eventually,
  fate,
  finish,
  Gate,
  inside,
  links,
  mailbox,
  nickname,
  observe,
  type Puppet,
  puppet,
  refused,
  type Scenario,
  scenario,
  see,
  tell
} from "../support/scenario.ts"

export const signals: ReadonlyArray<Scenario> = [
  scenario("a sender's messages keep their order, and come before its DOWN", function* (me) {
    const { pid } = yield* Process.spawnMonitor(Effect.forEach([1, 2, 3], (n) => Process.send(me, n)))
    yield* nickname(pid, "sender")
    for (let n = 0; n < 4; n++) yield* see("received", me.receive())
  }),

  scenario("a sender's last message comes before its EXIT", function* (me) {
    yield* Process.trapExits()
    const sender = yield* Process.spawnLink(Effect.andThen(Process.send(me, "last_words"), Process.stop("boom")))
    yield* nickname(sender, "sender")
    for (let n = 0; n < 2; n++) yield* see("received", me.receive())
  }),

  // Elixir needs a gate to hold the receiver back. Here a send that cannot yield must not even have begun it.
  scenario("send returns without waiting for the receiver's code", function* (me) {
    const receiver = yield* puppet("receiver")
    const handled = yield* begin(receiver, (self) => see("handled", self.receive()))
    yield* eventually(Effect.sync(() => Inspect.summary(receiver).handled === 1))
    Process.sendUnsafe(receiver, "work")
    yield* observe("send returned in", me)
    yield* handled
  }),

  scenario("receive takes the oldest match and leaves the rest in order", function* (me) {
    for (let n = 1; n <= 6; n++) yield* Process.send(me, n)
    const even = me.receive((n) => Number(n) % 2 === 0)
    for (let n = 0; n < 2; n++) yield* see("even", even)
    yield* see("left", mailbox(me))
  }),

  scenario("sending to a dead pid is silent, and to an unknown name fails in the sender", function* () {
    yield* see("dead pid refused", refused(Process.send(yield* deadPid, "hello")))
    yield* see("unknown name refused", refused(Process.send("nobody", "hello")))
  }),

  scenario("a link works in both directions", function* () {
    for (const victim of ["linker", "linked"]) {
      const [linker, linked] = [yield* puppet("linker"), yield* puppet("linked")]
      yield* inside(linker, Process.link(linked))
      const [first, second] = victim === "linker" ? [linker, linked] : [linked, linker]
      yield* observe("follows", [second, yield* fate(second, finish(first, "boom"))])
    }
  }),

  scenario("a pair has at most one link, and nothing links to itself", function* (me) {
    const peer = yield* puppet("peer")
    for (const pid of [peer, peer, me]) yield* Process.link(pid)
    yield* observe("links", links(me))
    yield* Process.unlink(peer)
    yield* observe("links after one unlink", [links(me), links(peer)])
  }),

  scenario("spawn_link links before the new process can run", function* (me) {
    yield* Process.trapExits()
    yield* nickname(yield* Process.spawnLink(Process.stop("at_once")), "child")
    yield* see("received", me.receive())
  }),

  scenario("a linked child outlives a parent that returns", function* () {
    const gate = new Gate()
    const parent = yield* Process.spawn(function* () {
      yield* Process.link(yield* puppet("child"))
      yield* gate.pass
    })
    yield* gate.reached
    const child = links(parent)[0] as Puppet
    yield* see("parent", fate(parent, gate.open))
    yield* see("child answers", inside(child, Process.self))
  }),

  scenario("any other reason spreads unchanged along a chain of links", function* () {
    for (const reason of ["boom", "shutdown", Reason.shutdown("done")]) {
      const [a, b, c] = [yield* puppet("a"), yield* puppet("b"), yield* puppet("c")]
      yield* inside(b, Effect.forEach([a, c], Process.link))
      yield* see("far end", fate(c, finish(a, reason)))
    }
  }),

  scenario("a trapped exit joins the back of the mailbox, even for normal", function* (me) {
    yield* Process.trapExits()
    const peer = yield* puppet("peer")
    yield* Process.link(peer)
    yield* Process.send(me, "earlier")
    yield* finish(peer, "normal")
    yield* see("mailbox", mailbox(me))
  }),

  scenario("trapping is off at first, and is read when the signal arrives", function* () {
    const [peer, other, target] = [yield* puppet("peer"), yield* puppet("other"), yield* puppet("target")]
    yield* inside(target, Effect.forEach([peer, other], Process.link))
    yield* see("was trapping", inside(target, Process.trapExits(true)))
    yield* finish(peer, "first")
    yield* see("trapped", inside(target, mailbox))
    yield* see("was trapping", inside(target, Process.trapExits(false)))
    yield* see("target", fate(target, finish(other, "second")))
  }),

  scenario("kill cannot be trapped, and others see a killed that can", function* (me) {
    yield* Process.trapExits()
    const victim = yield* puppet("victim", { trap: true })
    yield* Process.link(victim)
    yield* Process.exit(victim, "kill")
    yield* see("received", me.receive())
  }),

  scenario("a process that ends itself with kill sends an ordinary, trappable kill", function* (me) {
    yield* Process.trapExits()
    const [source, bystander] = [yield* puppet("source"), yield* puppet("bystander")]
    yield* Process.link(source)
    yield* inside(bystander, Process.link(source))
    yield* see("bystander", fate(bystander, finish(source, "kill")))
    yield* see("received", me.receive())
  }),

  scenario("an explicit normal is ignored by another process, but ends its own sender", function* () {
    const [plain, trapping] = [yield* puppet("plain"), yield* puppet("trapping", { trap: true })]
    for (const pid of [plain, trapping]) yield* Process.exit(pid, "normal")
    for (const pid of [plain, trapping]) yield* observe("mailbox", [pid, yield* inside(pid, mailbox)])
    yield* see("aimed at itself", fate(plain, tell(plain, Process.exit(plain, "normal"))))
  }),

  scenario("an explicit exit signal needs no link, and names its sender when trapped", function* () {
    const [plain, trapping] = [yield* puppet("plain"), yield* puppet("trapping", { trap: true })]
    yield* see("plain", fate(plain, Process.exit(plain, "boom")))
    yield* Process.exit(trapping, "boom")
    yield* see("trapping", inside(trapping, mailbox))
  }),

  scenario("linking to a dead process gives noproc", function* (me) {
    const [dead, plain] = [yield* deadPid, yield* puppet("plain")]
    yield* see("not trapping", fate(plain, tell(plain, Process.link(dead))))
    yield* Process.trapExits()
    yield* Process.link(dead)
    yield* see("trapping", me.receive())
  }),

  scenario("unlink stops a future exit, and leaves one that is already queued", function* (me) {
    yield* Process.trapExits()
    const [early, late] = [yield* puppet("early"), yield* puppet("late")]
    for (const pid of [early, late]) yield* Process.link(pid)
    yield* finish(early, "boom")
    for (const pid of [early, late]) yield* Process.unlink(pid)
    yield* finish(late, "boom")
    yield* see("mailbox", mailbox(me))
  }),

  scenario("monitors stack, each with its own reference", function* (me) {
    const target = yield* puppet("target")
    const monitors = yield* Effect.replicateEffect(Process.monitor(target), 3)
    yield* observe("distinct references", new Set(monitors).size)
    yield* Process.exit(target, "boom")
    const downOf = (monitor: Monitor) => me.receive((it): it is Down => Process.isDown(it) && it.monitor === monitor)
    const downs = yield* Effect.forEach(monitors, downOf)
    yield* observe(
      "reasons",
      downs.map((down) => down.reason)
    )
    yield* see("left", mailbox(me))
  }),

  scenario("a monitor is one-way", function* () {
    const [watcher, target] = [yield* puppet("watcher"), yield* puppet("target", { trap: true })]
    yield* inside(watcher, Process.monitor(target))
    yield* finish(watcher, "boom")
    yield* see("target's mailbox", inside(target, mailbox))
  }),

  scenario("monitoring a dead process gives noproc, not its real reason", function* (me) {
    yield* Process.monitor(yield* deadPid)
    yield* see("received", me.receive())
  }),

  scenario("demonitor stops a future DOWN, and only flush removes a queued one", function* (me) {
    const targets = [yield* puppet("future"), yield* puppet("kept"), yield* puppet("flushed")]
    const [future, kept, flushed] = yield* Effect.forEach(targets, Process.monitor)
    yield* Process.demonitor(future!)
    for (const pid of targets) yield* finish(pid, "boom")
    yield* awaitMail(me, 2)
    yield* Process.demonitor(kept!)
    yield* Process.demonitor(flushed!, { flush: true })
    yield* see("mailbox", mailbox(me))
  }),

  scenario("a name is free by the time that its holder's DOWN or EXIT arrives", function* (me) {
    yield* Process.trapExits()
    for (const attach of [Process.monitor, Process.link]) {
      const holder = yield* puppet("holder")
      yield* Process.register(holder, "name")
      yield* attach(holder)
      yield* Process.exit(holder, "boom")
      yield* see("received", me.receive())
      yield* see("holder", Process.whereis("name"))
      yield* see("reuse refused", refused(Process.register(me, "name")))
      yield* Process.unregister("name")
    }
  }),

  scenario("register refuses a taken name, a dead pid and a second name", function* () {
    const [holder, other, dead] = [yield* puppet("holder"), yield* puppet("other"), yield* deadPid]
    yield* Process.register(holder, "name")
    yield* see("taken name", refused(Process.register(other, "name")))
    yield* see("dead pid", refused(Process.register(dead, "free")))
    yield* see("second name", refused(Process.register(holder, "second")))
    yield* see("holder", Process.whereis("name"))
  })
]
