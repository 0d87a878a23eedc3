import { Game } from "@croupier/game-kit"
import { games, loveLetter } from "@croupier/games"
import { Server } from "@croupier/server"
import { Bots, LineClient, Play, Referee, Saboteur } from "@croupier/terminal"
import { expect, it } from "@effect/vitest"
import { Context, Effect, Exit, Fiber, Layer, Schema, Scope } from "effect"
import { temporaryFolder } from "../../../test/support.ts"
import { fakeStreams } from "./support.ts"

const host = "127.0.0.1"

const node = Effect.fnUntraced(function* ({ data = undefined, port = 0, ...options } = {}) {
  const ports = { native: port, rpsls: 0, "love-letter": 0 }
  const layer = Server.layer({ data: data ?? temporaryFolder(), ports, repl: false, clock: 60_000, ...options })
  return Context.get(yield* Layer.build(layer), Server).ports
})

const play = Effect.fnUntraced(function* (port: number, options, piped?: string) {
  const streams = fakeStreams(piped)
  const fiber = yield* Effect.forkScoped(
    Play.run({ host, port, game: "tic-tac-toe", name: "Ada", ...streams, ...options })
  )
  return { ...streams, ended: Fiber.join(fiber) }
})

it.live("plays piped moves one to a prompt, explains a mistake, and plays again", () =>
  Effect.gen(function* () {
    const { native } = yield* node()
    const [ada, bo] = [{ room: "r" }, { room: "r", name: "Bo" }]
    const x = yield* play(native, ada, "1\r\n1\n0\n2\ny\n3\n4\n")
    yield* x.sees(/Waiting for 1 more player/)
    const o = yield* play(native, bo, "8\n7\ny\n0\n1\n2\n")
    yield* Effect.all([x.ended, o.ended])
    expect(x.text()).toMatch(/> 1\n[^\n]*(taken|already)[^\n]*\nMoves: 0 2 3 4 5 6 7\n.*You won.*Bo won/s)
  })
)

it.live("numbers a namesake, keeps half-typed text under new output, and leaves on Ctrl-C", () =>
  Effect.gen(function* () {
    const { native } = yield* node()
    const first = yield* play(native, { room: "r" })
    yield* first.sees(/Waiting/)
    yield* first.type("/he")
    const second = yield* play(native, { room: "r", renameIfTaken: true })
    yield* first.sees(/Ada-2 joined.*Your move \d:\d\d > \/he/s)
    yield* first.type("\t")
    yield* first.sees(/lp/)
    yield* first.type("\r")
    yield* first.sees(/Take turns/)
    yield* second.type("\x03")
    yield* second.ended
    yield* first.sees(/Ada-2 left/)
  })
)

it.live("lets friends give the free seats to bots", () =>
  Effect.gen(function* () {
    const { native } = yield* node()
    const table = { game: "love-letter", room: "r", invitation: "croupier play love-letter r" }
    const ada = yield* play(native, table)
    yield* ada.sees(/type \/bots/)
    const bo = yield* play(native, { ...table, name: "Bo" })
    yield* ada.sees(/Waiting for 3 more/)
    yield* ada.type("/bots\r")
    yield* bo.sees(/Bot A, Bot B and Bot C joined.*Round 1 begins/s)
  })
)

it.live("returns to its seat by itself when the node restarts", () =>
  Effect.gen(function* () {
    const data = temporaryFolder()
    const firstRun = yield* Scope.fork(yield* Effect.scope)
    const { native } = yield* Scope.provide(node({ data }), firstRun)
    const ada = yield* play(native, { game: "rpsls", options: { bots: true, rounds: 2 } })
    yield* ada.sees(/Round 1 of 2/)
    yield* ada.type("1\r")
    yield* ada.sees(/Round 2 of 2.*Your move/s)
    yield* Scope.close(firstRun, Exit.void)
    yield* ada.sees(/Reconnecting/)
    yield* ada.type("2\r")
    yield* node({ data, port: native })
    yield* ada.sees(/Reconnected.*Paper.*Play again/s)
    yield* ada.type("n\r")
    yield* ada.ended
  })
)

it.live("says when the clock has run out", () =>
  Effect.gen(function* () {
    const ada = yield* play((yield* node()).native, { options: { bots: true, clock: "300ms" } })
    yield* ada.sees(/Your time ran out.*Play again/s)
    expect(ada.text()).toMatch(/Bot \w+ won/)
  })
)

it.live("plays a game whose code it lacks, where `help` is a move and the text is hostile", () =>
  Effect.gen(function* () {
    const shout = Game.make({
      name: "shout",
      players: 1,
      move: Schema.String,
      setup: () => ({ word: "" }),
      turn: () => 0,
      play: (_, word) => ({ word }),
      outcome: ({ word }) => (word === "" ? undefined : Game.win(0, `said ${word}`)),
      render: () => "\x1b[2Jone\ntwo"
    })
    const ada = yield* play((yield* node({ games: [shout] })).native, { game: "Shout" }, "help\n")
    yield* ada.ended
    expect(ada.text()).toMatch(/ {2}\\x1b\[2Jone\n {2}two\n.*You won \(said help\)/s)
  })
)

it.live("pipes a whole match through the native protocol", () =>
  Effect.gen(function* () {
    const streams = fakeStreams("login Ada\njoin rpsls bots=yes rounds=2\nMOVE 9\nmove 1\n2\n")
    yield* LineClient.run({ host, port: (yield* node()).native, ...streams })
    expect(streams.text().match(/^(ERROR \S+|YOUR MOVE|OVER)/gm)).toEqual([
      "YOUR MOVE",
      "ERROR illegal",
      "YOUR MOVE",
      "OVER"
    ])
  })
)

it.live.each([undefined, "r"])("has bots play two matches of each game, in room %s", (room) =>
  Effect.gen(function* () {
    const { native } = yield* node()
    for (const game of games) {
      let results = 0
      const onResult = () => Effect.sync(() => results++)
      yield* Bots.run({ game, host, port: native, room, matches: 2, level: "random", onResult })
      expect(results).toBe(game.seats.min * 2)
    }
  })
)

it.live("holds the node's own Love Letter port to the assignment", () =>
  Effect.gen(function* () {
    const server = { host, port: (yield* node())[loveLetter.name], patience: 10_000 }
    expect(yield* Referee.run({ ...server, games: 3 })).toMatchObject({ games: 3, warnings: [], fault: null })
    const { findings } = yield* Saboteur.run({ ...server, only: "reset" })
    expect(findings.filter(({ verdict }) => verdict !== "pass")).toEqual([])
  })
)
