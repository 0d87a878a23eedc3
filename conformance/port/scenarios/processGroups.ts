import { ProcessGroup } from "@croupier/otp"
import * as Effect from "effect/Effect"
import {
  deadPid,
  eventually,
  kill,
  links,
  observe,
  outcome,
  puppet,
  type Scenario,
  scenario,
  see
} from "../support/scenario.ts"

const scope = ProcessGroup.make("scope")

const look = (group: string) => see("groups and members", Effect.all([scope.groups, scope.members(group)]))

export const processGroups: ReadonlyArray<Scenario> = [
  scenario("a group exists only while it has members", function* (me) {
    yield* scope.start
    yield* look("room")
    yield* scope.join("room", me)
    yield* look("room")
    yield* scope.leave("room", me)
    yield* look("room")
  }),

  scenario("scopes are independent", function* (me) {
    const scopes = [scope, ProcessGroup.make("other")]
    for (const each of scopes) yield* each.start
    yield* scope.join("room", me)
    for (const each of scopes) yield* see("members", each.members("room"))
  }),

  scenario("a process is listed once for each join, and must leave as often", function* (me) {
    yield* scope.start
    for (let n = 0; n < 2; n++) yield* scope.join("room", me)
    for (let n = 0; n < 3; n++) {
      yield* see("members", scope.members("room"))
      yield* observe("leave", (yield* scope.leave("room", me)) ? "ok" : "not_joined")
    }
  }),

  scenario("any process can be joined, with no link, and leaves every group when it dies", function* (me) {
    yield* scope.start
    const member = yield* puppet("member")
    for (const group of ["one", "one", "two"]) yield* scope.join(group, member)
    yield* scope.join("two", me)
    yield* observe("links", links(member))
    yield* kill(member)
    yield* eventually(Effect.map(scope.members("one"), (members) => !members.includes(member)))
    yield* look("two")
  }),

  scenario("a dead process does not stay in a group", function* () {
    yield* scope.start
    yield* see("join", outcome(scope.join("room", yield* deadPid)))
    yield* eventually(Effect.map(scope.groups, (groups) => groups.length === 0))
    yield* see("members", scope.members("room"))
  })
]
