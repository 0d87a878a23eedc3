import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { timeWaitsForSockets } from "../../../test/support.ts"
import * as Saboteur from "../src/Saboteur.ts"
import { faultyServer } from "./faultyServer.ts"

const sabotage = (planted: string, only: string, { clock = 60_000, patience = 10_000 } = {}) =>
  Effect.flatMap(faultyServer(planted, clock), (server) =>
    Saboteur.run({ ...server, only, clock, patience, seed: "7" })
  )

const troubles = ({ findings }) => findings.filter(({ verdict }) => verdict !== "pass")

it.live.each([
  "out of turn",
  "do not exist",
  "bad lines, a move",
  "101",
  "a move sent",
  "UTF-8",
  "1 MiB",
  "reset on one"
])("passes a correct server: %s", (only) =>
  Effect.map(sabotage("", only), (report) => expect(troubles(report)).toEqual([]))
)

it.live.each([
  ["any turn", "out of turn", /but got "OK"/],
  ["any card", "not held", /but got "OK"/],
  ["dead targets", "out of the round", /but got "OK"/],
  ["guard names guard", "GUARD naming", /"CHOOSE GUARD \d GUARD", but got "OK"/],
  ["no countess rule", "COUNTESS", /but got "OK"/],
  ["short temper", "bad lines, a move", /closed connection|ELIMINATED/],
  ["dies on a long line", "a line of 1 MiB", /Nothing is listening/],
  ["dies on a reset", "reset on one", /closed connection/]
])("catches a server where: %s", ([planted, only, saw]) =>
  Effect.gen(function* () {
    const report = yield* sabotage(planted, only)
    expect(report.misbehaved).toBe(true)
    expect(troubles(report)[0]).toMatchObject({ trial: expect.stringContaining(only), saw: expect.stringMatching(saw) })
  })
)

it.live.each([
  ["endless patience", "101", /101 ERRORs and kept the seat/],
  ["no clock", "silence", /no verdict/],
  ["hangs when a player goes", "reset on one", /the game to go on/]
])("gives up waiting for a server where: %s", ([planted, only, saw]) =>
  Effect.gen(function* () {
    timeWaitsForSockets()
    const server = yield* faultyServer(planted)
    const report = yield* Saboteur.run({ ...server, only, clock: 200, patience: 100 })
    expect(report.findings[1]).toMatchObject({ verdict: "fail", saw: expect.stringMatching(saw) })
  })
)

it.live("catches a clock that fires early", () =>
  Effect.gen(function* () {
    timeWaitsForSockets()
    const report = yield* sabotage("hasty clock", "silence", { clock: 5000 })
    expect(report.findings[1]).toMatchObject({
      verdict: "fail",
      saw: expect.stringMatching(/expected 5.00 s, but got only/)
    })
  })
)
