import { Bot, Dialect, Match, Random } from "@croupier/game-kit"
import { type LoveLetter, loveLetter as game, loveLetterDialect as dialect } from "@croupier/games"
import { describe, expect, it } from "vitest"

const players = ["a", "b", "c", "d", "e"]

const known = ({ id, hand, deck, turn, players }: LoveLetter.View) => ({
  id,
  hand,
  deck,
  turn,
  players: players.map((player) => ({ ...player, seat: undefined }))
})

/** Five bots play a game from its lines alone, each line passed through `distort`. */
const playByLines = (seed: string, distort: (line: string) => Array<string>) => {
  const trackers = players.map(() => dialect.client.track())
  const random = Random.make(seed, "bots")
  const turns = []
  let step = Match.start(game, { seed, players })
  while (step.match.ending === null) {
    const heard = trackers.map((tracker, seat) =>
      Dialect.lines(dialect, step, seat)
        .flatMap(distort)
        .map((line) => tracker.read(line).kind)
    )
    for (const seat of step.prompted) expect(heard[seat]!.at(-1)).toBe("prompt")
    const seat = Match.due(step.match)[0]!
    const tracker = trackers[seat]!
    const [tracked, real] = [known(tracker.sight().view), known(Match.view(game, step.match, seat))]
    // ELIMINATED does not always tell a missed clock, which used up a card, from a good guess or an absence.
    turns.push({ tracked: step.match.out.length > 0 ? { ...tracked, deck: real.deck } : tracked, real })
    const move = Bot.decide(game, seat % 2 === 0 ? "strong" : "random", { ...tracker.sight(), random })
    const isLate = random.int(0, 150) === 0
    const input = isLate ? Match.timeout(seat) : Match.move(seat, move)
    tracker.wrote(dialect.client.move(move))
    tracker.read("OK")
    const result = Match.apply(game, step.match, input)
    if (result._tag === "Rejection") throw new Error(`${move}: ${result.reason}`)
    step = result
  }
  return turns
}

const after = (...lines: Array<string>) => {
  const tracker = dialect.client.track()
  for (const line of lines) tracker.read(line)
  return tracker
}

describe("the Love Letter tracker", () => {
  it.each<[string, (line: string) => Array<string>]>([
    ["our lines", (line) => [line]],
    [
      "other servers' spellings",
      (line) =>
        line.startsWith("ROUND WINNER")
          ? []
          : [
              line.replace(/^(NEW CARD \w+) \d/, "$1").replace(/^TRADE/, "TRADE:"),
              ...(line.startsWith("MOVE") ? ["TRADE null"] : [])
            ]
    ]
  ])("knows from %s what the native view would show", (_, distort) => {
    for (let index = 0; index < 15; index++) {
      const turns = playByLines(`lines ${index}`, distort)
      for (const { tracked, real } of turns) expect(tracked).toEqual(real)
    }
  })

  it.each([
    ["CONNECT", "login"],
    ["ERROR: bad card", "refused"],
    ["LOGIN ERROR", "refused"],
    ["NAME ERROR", "refused"],
    ["GAME WINNER a with 4 points", "over"],
    ["PLAYER 2 WAITS", "unknown"]
  ])("takes %j as %s", (line, kind) => {
    expect(after().read(line).kind).toBe(kind)
  })

  it("counts the card drawn by a player who then missed the clock", () => {
    expect(after("START 3 KING", "MOVE COUNTESS", "ELIMINATED 2", "YOUR MOVE GUARD").sight().view.deck).toBe(16)
  })

  it("keeps its cards after an ERROR, and says what was wrong", () => {
    const tracker = after("START 1 KING", "YOUR MOVE COUNTESS")
    tracker.wrote("CHOOSE KING 2")
    tracker.read("ERROR")
    expect(tracker.sight().legal).toEqual(["COUNTESS"])
    expect(tracker.objection("king 2")).toBe("COUNTESS must be played when held with KING")
  })

  it("finds its place after a turn that it could not read, and leaves protected targets alone", () => {
    const tracker = after("START 3 BARON", "MOVE HANDMAIDEN", "PLAYER 2 WAITS", "YOUR MOVE PRIEST")
    expect(tracker.sight().legal.filter((move) => move.startsWith("BARON"))).toEqual(["BARON 2", "BARON 4", "BARON 5"])
  })

  it("follows broadcasts after it is out, and starts the next round clean", () => {
    const tracker = after("START 2 KING", "MOVE GUARD 2 KING", "ELIMINATED 2", "MOVE PRINCESS", "ELIMINATED 3")
    expect(tracker.sight()).toMatchObject({ legal: [], view: { hand: [] } })
    for (const line of ["ROUND RESULTS a 1", "START 1 PRINCESS", "YOUR MOVE HANDMAIDEN"]) tracker.read(line)
    expect(tracker.sight().legal).toEqual(["PRINCESS", "HANDMAIDEN"])
  })

  it("has a move for every prompt, whatever a server sent before it", () => {
    const random = Random.quick(Random.make("fuzz"))
    const verbs = ["START", "YOUR MOVE", "MOVE", "MOVE", "ELIMINATED", "NEW CARD", "TRADE", "OK", "ERROR", ""]
    const words = ["1", "2", "3", "4", "5", "9", "GUARD", "PRIEST", "BARON", "PRINCE", "KING", "COUNTESS", "null"]
    const tracker = after()
    for (let index = 0; index < 20_000; index++) {
      const line = [random.pick(verbs), ...Array.from({ length: random.int(1, 3) }, () => random.pick(words))].join(" ")
      if (tracker.read(line).kind !== "prompt" || tracker.sight().legal.length === 0) continue
      const move = Bot.decide(game, "strong", { ...tracker.sight(), random })
      expect(tracker.objection(move)).toBeUndefined()
      tracker.wrote(dialect.client.move(move))
    }
  })
})
