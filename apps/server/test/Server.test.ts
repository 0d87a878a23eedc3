import { Table } from "@croupier/engine"
import { ticTacToe } from "@croupier/games"
import { Inspect, Otp, Process } from "@croupier/otp"
import { Server } from "@croupier/server"
import { Effect, Logger } from "effect"
import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"

const ports = { native: 0, rpsls: "off", "love-letter": "off" }

const onNode = (options, body) =>
  Effect.gen(body).pipe(
    Effect.scoped,
    Effect.provide(Server.layer({ data: temporaryFolder(), ports, ...options })),
    Effect.provide(Logger.layer([])),
    Effect.runPromise
  )

it("has the documented tree, and a match outlives the killing of each of its workers", () =>
  onNode({}, function* () {
    const otp = yield* Otp.Otp
    const { native } = (yield* Server).ports
    const x = yield* Table.join(ticTacToe, { room: "den", name: "x", options: { clock: "1m" } })
    const o = yield* Table.join(ticTacToe, { room: "den", name: "o" })
    const leaves = (pid) =>
      Inspect.summary(pid).type === "worker" ? [pid] : [...Inspect.children(pid)].flatMap((child) => leaves(child.pid))
    const workers = leaves(Inspect.applications(otp)[0].root)
    expect(workers.map(({ label }) => label).sort()).toEqual(
      ["Journal", "Registry", "tic-tac-toe/den", "Recovery", "Lobby", `acceptor:${native}`, "Observer"].sort()
    )
    for (const [cell, worker] of workers.entries()) {
      yield* Process.exit(worker, "kill")
      yield* [x, o][cell % 2].move(cell)
    }
    expect((yield* o.ending).winners).toEqual([0])
  }))

it("names the protocol whose port is taken", () =>
  onNode({ repl: false }, function* () {
    const taken = (yield* Server).ports.native
    const second = Server.layer({ data: temporaryFolder(), ports: { ...ports, rpsls: taken } })
    const error = yield* Effect.flip(Effect.provide(Effect.void, second, { local: true }))
    expect(error).toMatchObject({ _tag: "PortError", protocol: "rpsls" })
  }))
