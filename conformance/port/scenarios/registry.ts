import { Process, Registry } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  type Act,
  eventually,
  fate,
  inside,
  kill,
  links,
  mailbox,
  nickname,
  observe,
  outcome,
  puppet,
  refused,
  type Scenario,
  scenario,
  see
} from "../support/scenario.ts"
import * as Server from "../support/server.ts"

type Value = number | string

const unique = Registry.make<unknown, Value>("unique")
const duplicate = Registry.make<unknown, Value>("duplicate", { keys: "duplicate" })

const register = (key: unknown, value: Value): Act =>
  unique.register(key, value).pipe(
    Effect.as("ok"),
    Effect.catchTag("AlreadyRegistered", ({ holder }) => Effect.succeed(["error", ["already_registered", holder]]))
  )

const pairs = (entries: ReadonlyArray<Registry.Entry<unknown, Value>>): Array<unknown> =>
  entries.toSorted((a, b) => Number(a.value) - Number(b.value)).map(({ pid, value }) => [pid, value])

const lookup = (key: unknown): Act => Effect.map(unique.lookup(key), pairs)

export const registry: ReadonlyArray<Scenario> = [
  scenario("a process registers itself under any number of keys", function* (me) {
    yield* unique.start
    for (const key of ["a", "b"]) yield* see("register", register(key, `${key}!`))
    yield* observe("keys", (yield* unique.keys(me)).toSorted())
    for (const key of ["a", "b", "c"]) yield* see("lookup", lookup(key))
    yield* see("count", unique.count)
  }),

  scenario("a taken unique key names its holder, even to the holder", function* () {
    yield* unique.start
    yield* register("key", 1)
    yield* see("another", inside(yield* puppet("other"), register("key", 2)))
    yield* see("the holder", register("key", 3))
    yield* see("lookup", lookup("key"))
  }),

  scenario("keys compare by value, and strictly", function* () {
    yield* unique.start
    for (const key of [["room", 1], { game: "chess", table: 2 }]) yield* register(key, "found")
    for (const key of [["room", 1], ["room", "1"], [1, "room"], { table: 2, game: "chess" }, { game: "chess" }]) {
      yield* observe("lookup", [key, yield* lookup(key)])
    }
  }),

  scenario("only the owner changes or removes a unique entry", function* () {
    yield* unique.start
    const other = yield* puppet("other")
    yield* register("key", 1)
    const update = unique.updateValue("key", (value) => Number(value) + 1)
    yield* see("owner updates", update)
    yield* see("another updates", inside(other, update))
    yield* inside(other, unique.unregister("key"))
    yield* see("lookup", lookup("key"))
    yield* unique.unregister("key")
    yield* see("lookup", lookup("key"))
  }),

  scenario("a via name starts, finds and guards a server", function* () {
    yield* unique.start
    const name = unique.via(["room", 1])
    yield* see("first", outcome(Server.start({ name })))
    yield* see("second", outcome(Server.start({ name })))
    yield* Server.put(name, 7)
    yield* see("state", Server.get(name))
  }),

  scenario("a duplicate key takes a process twice, and unregister removes both", function* (me) {
    yield* duplicate.start
    for (const value of [1, 2]) yield* duplicate.register("topic", value)
    yield* inside(yield* puppet("other"), duplicate.register("topic", 3))
    yield* observe("lookup", pairs(yield* duplicate.lookup("topic")))
    yield* see("keys", duplicate.keys(me))
    yield* duplicate.unregister("topic")
    yield* observe("lookup", pairs(yield* duplicate.lookup("topic")))
  }),

  // The type of a duplicate registry has neither, so this reaches it under a description with unique keys.
  scenario("a duplicate registry refuses via names and update_value", function* () {
    yield* duplicate.start
    yield* duplicate.register("topic", 1)
    const mistaken = Registry.make<string, number>("duplicate")
    yield* see("via refused", refused(Server.start({ name: mistaken.via("topic") })))
    yield* see("update refused", refused(mistaken.updateValue("topic", (value) => value + 1)))
  }),

  scenario("a dead owner is hidden from via at once, and never blocks its key", function* () {
    yield* unique.start
    const owner = yield* puppet("owner")
    yield* inside(owner, Effect.all([register("reused", 1), register("left", 1)]))
    yield* Process.exit(owner, "kill")
    yield* see("via", Process.whereis(unique.via("left")))
    yield* see("register", register("reused", 2))
    yield* eventually(Effect.map(unique.count, (count) => count === 1))
    for (const key of ["reused", "left"]) yield* see("lookup", lookup(key))
  }),

  scenario("an owner is linked to the registry until its last key goes", function* () {
    yield* unique.start
    const owner = yield* puppet("owner")
    yield* inside(owner, Effect.all([register("a", 1), register("b", 1)]))
    for (const key of ["a", "b"]) {
      yield* observe("links", links(owner).length)
      yield* inside(owner, unique.unregister(key))
    }
    yield* observe("links", links(owner).length)
  }),

  scenario("a registry's crash kills the owners that do not trap", function* () {
    const keeper = yield* nickname(yield* unique.start, "registry")
    const [plain, trapping] = [yield* puppet("plain"), yield* puppet("trapping", { trap: true })]
    yield* inside(plain, register("a", 1))
    yield* inside(trapping, register("b", 1))
    yield* Process.trapExits()
    yield* see("plain", fate(plain, Process.exit(keeper, "kill")))
    yield* see("trapping", inside(trapping, mailbox))
  }),

  scenario("dispatch runs in the caller, and not at all without entries", function* () {
    yield* duplicate.start
    for (const value of [1, 2]) yield* inside(yield* puppet("member"), duplicate.register("topic", value))
    for (const key of ["topic", "empty"]) {
      yield* duplicate.dispatch(key, (entries) =>
        Effect.flatMap(Process.self, (self) => observe("dispatched", [key, self, pairs(entries)]))
      )
    }
  }),

  scenario("listeners hear register and unregister, but not a crash", function* (me) {
    yield* Process.register(me, "listener")
    yield* Registry.make("unique", { listeners: ["listener"] }).start
    const owner = yield* puppet("owner")
    yield* inside(owner, Effect.all([register("a", 1), register("b", 1), unique.unregister("a")]))
    yield* kill(owner)
    yield* eventually(Effect.map(unique.count, (count) => count === 0))
    const changes = (yield* mailbox(me)) as Array<Registry.Change>
    const heard = changes.map(({ _tag, key, pid, value }) =>
      _tag === "Register" ? ["register", key, pid, value] : ["unregister", key, pid]
    )
    yield* observe("heard", heard)
  })
]
