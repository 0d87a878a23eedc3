import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { timeWaitsForSockets } from "../../../test/support.ts"
import * as Referee from "../src/Referee.ts"
import { styleFor } from "../src/Style.ts"
import { faultyServer } from "./faultyServer.ts"

const judge = (planted: string, games = 10, patience = 10_000) =>
  Effect.flatMap(faultyServer(planted), (server) => Referee.run({ ...server, games, patience, seed: "7" }))

it.live("finds nothing to say about a correct server", () =>
  Effect.gen(function* () {
    expect(yield* judge("", 3)).toMatchObject({ games: 3, warnings: [], fault: null })
  })
)

it.live.each([
  ["baron compares itself", /BARON sets/],
  ["handmaiden does nothing", /protected by HANDMAIDEN|It is player/],
  ["priest does nothing", /It is player \d's turn/],
  ["princess is harmless", /played the PRINCESS/],
  ["talks to the eliminated", /hears nothing|round ends/],
  ["player 2 begins", /Player 1 begins/],
  ["two princesses", /The deck has 1 PRINCESS/],
  ["double points", /now has 1 of the 4/],
  ["three points win", /now has 3 of the 4/],
  ["fixed ids", /same ids/],
  ["one-sided trade", /KING trades/]
])("catches a server where: %s", ([planted, rule]) =>
  Effect.gen(function* () {
    const { fault } = yield* judge(planted, 10, 100)
    expect(fault?.because).toMatch(rule)
  })
)

it.live.each([
  ["no card set aside", /All 25 cards/],
  ["refuses protected targets", /protected player is refused/],
  ["baron tie loses", /BARON tie/],
  ["spares the victim", /gets no ELIMINATED/]
])("only warns where the assignment is silent: %s", ([planted, warning]) =>
  Effect.gen(function* () {
    const { fault, warnings } = yield* judge(planted, 2)
    expect(fault).toBeNull()
    expect(warnings.join("\n")).toMatch(warning)
  })
)

it.live("shows the deal and the moves that led to the fault", () =>
  Effect.gen(function* () {
    timeWaitsForSockets()
    const text = Referee.render(yield* judge("princess is harmless", 10, 100), styleFor({}))
    expect(text).toMatch(/dealt: 1 [A-Z]+, 2 .*CHOOSE PRINCESS\n.*expected {2}"ELIMINATED \d"/s)
  })
)
