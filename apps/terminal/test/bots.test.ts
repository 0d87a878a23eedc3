import { loveLetter, rpsls } from "@croupier/games"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import * as Bots from "../src/Bots.ts"
import { faultyServer } from "./faultyServer.ts"
import { scriptedServer } from "./support.ts"

const results = Effect.fnUntraced(function* (options) {
  const heard = []
  yield* Bots.run({ ...options, onResult: (bot, result) => Effect.sync(() => heard.push(`${bot}: ${result}`)) })
  return heard
})

it.live("plays match after match on someone else's Love Letter server", () =>
  Effect.gen(function* () {
    const server = yield* faultyServer("talks to the eliminated")
    expect(yield* results({ ...server, game: loveLetter, matches: 2, seed: "7" })).toHaveLength(10)
  })
)

it.live("copes with the lines that public servers send, and tries another move after an ERROR", () =>
  Effect.gen(function* () {
    const { address, done } = yield* scriptedServer([
      "S: CONNECT",
      "C: LOGIN ada",
      "S: OK",
      "S: START 2 GUARD",
      "S: MOVE KING 2",
      "S: TRADE: PRIEST",
      "S: MOVE PRINCE 2",
      "S: NEW CARD HANDMAIDEN",
      "S: TRADE null",
      "S: PLAYER SKIPPED",
      "S: YOUR MOVE PRINCESS",
      "C: CHOOSE HANDMAIDEN",
      "S: ERROR: not today",
      "C: CHOOSE PRINCESS",
      "S: OK",
      "S: GAME WINNER bo with 4 points"
    ])
    expect(yield* results({ ...address, game: loveLetter, count: 1, name: "ada" })).toEqual(["ada: bo won the game."])
    yield* done
  })
)

it.live.each([
  [["S: CONNECT", "C: LOGIN ada", "S: LOGIN ERROR"], loveLetter, /refused the login ada/],
  [["S: CONNECT", "C: LOGIN ada", "S: OK"], loveLetter, /hung up on ada/],
  [["S: CONNECT"], rpsls, /serves Love Letter/]
])("says why it could not play: %j", ([script, game, message]) =>
  Effect.gen(function* () {
    const { address } = yield* scriptedServer(script)
    expect((yield* Effect.flip(results({ ...address, game, count: 1, name: "ada" }))).message).toMatch(message)
  })
)
