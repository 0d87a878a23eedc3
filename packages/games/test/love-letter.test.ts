import { Dialect, type Game, Match } from "@croupier/game-kit"
import { simulate } from "@croupier/game-kit/testing"
import { type LoveLetter, loveLetter as game, loveLetterDialect as dialect } from "@croupier/games"
import { describe, expect, it } from "vitest"

type State = Game.StateOf<typeof game>

const players = ["a", "b", "c", "d", "e"]
const cards = (text: string) => text.split(" ").filter(Boolean) as Array<LoveLetter.Card>

/** A round in which ids follow the seats and id 1 is to move. A hand of "" is out, and one ending in * is protected. */
const table = (hands: Array<string>, deck = "PRIEST GUARD GUARD GUARD GUARD", changes: Partial<State> = {}) => {
  const places = players.map((_, seat) => ({
    id: seat + 1,
    seat,
    hand: cards((hands[seat] ?? "GUARD").replace("*", "")),
    played: [],
    discarded: [],
    out: hands[seat] === "",
    protected: hands[seat]?.endsWith("*") ?? false,
    skips: false
  }))
  const fresh = Match.start(game, { seed: "s", players }).match
  const state: State = { ...fresh.state, places, deck: cards(deck), aside: "COUNTESS", turn: 1, ...changes }
  let match: Match.Match<State> = { ...fresh, state, turns: [0, null, null, null, null] }
  /** Gives the lines for each seat, or the reason for a refusal. */
  const send = (input: string | Match.Input) => {
    const step = Match.apply(game, match, typeof input === "string" ? Match.move(Match.due(match)[0]!, input) : input)
    if (step._tag === "Rejection") return step.reason
    match = step.match
    return players.map((_, seat) => Dialect.lines(dialect, step, seat).join(", "))
  }
  return { send, match: () => match, hand: (id: number) => match.state.places[id - 1]!.hand }
}

describe("Love Letter's cards", () => {
  it("GUARD puts out a target who holds the card named, who then hears no more", () => {
    const { send } = table(["GUARD KING", "BARON"])
    const told = "MOVE GUARD 2 BARON, ELIMINATED 2"
    expect(send("GUARD 2 BARON")).toEqual([told, told, `${told}, YOUR MOVE PRIEST`, told, told])
    expect(send("GUARD 1 BARON").slice(0, 2)).toEqual(["MOVE GUARD 1 BARON", ""])
  })

  it("PRIEST skips one turn without a draw, however many are played", () => {
    const { send, match } = table(["PRIEST KING", "GUARD", "GUARD", "", ""])
    send("PRIEST 3")
    expect(send("PRIEST 3").slice(0, 3)).toEqual(["MOVE PRIEST 3, YOUR MOVE GUARD", "MOVE PRIEST 3", "MOVE PRIEST 3"])
    expect(match().state.deck).toHaveLength(3)
    send("GUARD 2 KING")
    expect(send("GUARD 1 BARON")[2]).toContain("YOUR MOVE")
  })

  it.each([
    ["BARON KING", "PRINCE", "MOVE BARON 2, ELIMINATED 2"],
    ["GUARD BARON", "PRIEST", "MOVE BARON 2, ELIMINATED 1"],
    ["BARON BARON", "BARON", "MOVE BARON 2"]
  ])("BARON compares the card kept from %s with %s", (hand, target, told) => {
    expect(table([hand, target]).send("BARON 2")[4]).toBe(told)
  })

  it("HANDMAIDEN protects until the mover's next turn", () => {
    const { send } = table(["HANDMAIDEN KING", "GUARD", "", "", ""], "GUARD GUARD GUARD GUARD GUARD")
    send("HANDMAIDEN")
    expect(send("GUARD 1 KING")[1]).toBe("MOVE GUARD 1 KING")
    send("GUARD 2 KING")
    expect(send("GUARD 1 KING")[1]).toContain("ELIMINATED 1")
  })

  it.each(["GUARD 2 PRINCESS", "PRIEST 2", "BARON 2", "PRINCE 2", "KING 2"])(
    "%s does nothing when every opponent is protected",
    (move) => {
      const { send, hand } = table([`${move.split(" ")[0]} GUARD`, "PRINCESS*", "BARON*", "", ""])
      expect(send(move).slice(0, 2)).toEqual([`MOVE ${move}`, `MOVE ${move}, YOUR MOVE PRIEST`])
      expect([hand(1), hand(2)]).toEqual([["GUARD"], ["PRINCESS", "PRIEST"]])
    }
  )

  it("PRINCE deals a new card to its target alone, who may be the mover", () => {
    expect(table(["PRINCE KING"]).send("PRINCE 3").slice(2, 4)).toEqual([
      "NEW CARD PRIEST 3, MOVE PRINCE 3",
      "MOVE PRINCE 3"
    ])
    const { send, hand } = table(["PRINCE PRINCE"])
    expect(send("PRINCE 1")[0]).toBe("NEW CARD PRIEST 1, MOVE PRINCE 1")
    expect(hand(1)).toEqual(["PRIEST"])
  })

  it("PRINCE on an empty deck gives the card that was set aside", () => {
    expect(table(["PRINCE KING"], "").send("PRINCE 3")[2]).toMatch(
      /^NEW CARD COUNTESS 3, MOVE PRINCE 3, ROUND WINNER 3/
    )
  })

  it("PRINCESS puts out whoever plays or discards it", () => {
    expect(table(["PRINCESS KING"]).send("PRINCESS")[0]).toBe("MOVE PRINCESS, ELIMINATED 1")
    expect(table(["PRINCE PRINCESS"]).send("PRINCE 1")[0]).toBe("MOVE PRINCE 1, ELIMINATED 1")
  })

  it("KING trades hands, and tells only the two", () => {
    const [first, , third, fourth] = table(["KING BARON", "GUARD", "PRINCESS"]).send("KING 3")
    expect([first, third, fourth]).toEqual(["TRADE PRINCESS, MOVE KING 3", "TRADE BARON, MOVE KING 3", "MOVE KING 3"])
  })

  it("of two equal cards, one is played and one is kept", () => {
    const { send, hand, match } = table(["PRIEST PRIEST"])
    expect(Match.legal(game, match(), 0)).toEqual(["PRIEST 2", "PRIEST 3", "PRIEST 4", "PRIEST 5"])
    send("PRIEST 2")
    expect(hand(1)).toEqual(["PRIEST"])
  })

  it.each([
    ["KING COUNTESS", "KING 2", "COUNTESS must be played"],
    ["COUNTESS PRINCE", "PRINCE 2", "COUNTESS must be played"],
    ["GUARD BARON", "KING 2", "You hold GUARD and BARON, not KING"],
    ["GUARD BARON", "GUARD 2 GUARD", "A GUARD names one of"],
    ["GUARD BARON", "BARON 1", "cannot be played on yourself"],
    ["GUARD BARON", "BARON 3", "Player 3 is out"],
    ["GUARD BARON", "BARON 6", "An id is a number from 1 to 5"],
    ["GUARD BARON", "BARON", "Expected BARON <id>"],
    ["HANDMAIDEN BARON", "HANDMAIDEN 1", "Expected HANDMAIDEN"],
    ["GUARD BARON", "constructor", "begins with the name of a card"]
  ])("with %s, %s is refused", (hand, move, reason) => {
    expect(table([hand, "GUARD", ""]).send(move)).toContain(reason)
  })
})

describe("the end of a round", () => {
  it("is told to all five, and the next is dealt", () => {
    for (const told of table(["BARON KING", "GUARD", "", "", ""]).send("BARON 2")) {
      expect(told).toMatch(/ROUND WINNER 1, ROUND RESULTS a 1 b 0 c 0 d 0 e 0, START (1 \w+, YOUR MOVE|[2-5]) \w+$/)
    }
  })

  it("goes to the highest card, then the most spent, then the lowest id", () => {
    const winner = (hands: Array<string>) => table(hands, "").send("HANDMAIDEN")[0]!.split(", ")[1]
    expect(winner(["HANDMAIDEN PRIEST", "GUARD", "KING"])).toBe("ROUND WINNER 3")
    expect(winner(["HANDMAIDEN GUARD", "GUARD", "BARON", "BARON"])).toBe("ROUND WINNER 3")
    const { send } = table(["HANDMAIDEN GUARD", "COUNTESS", "", "", ""], "GUARD")
    send("HANDMAIDEN")
    expect(send("COUNTESS")[0]).toContain("ROUND WINNER 2")
  })

  it("at four points is the end of the game instead", () => {
    const { send, match } = table(["BARON KING", "GUARD", "", "", ""], "GUARD", { points: [3, 0, 2, 0, 0] })
    expect(send("BARON 2")[4]).toBe("GAME WINNER a, FINAL RESULTS a 4 b 0 c 2 d 0 e 0")
    expect(match().ending?.winners).toEqual([0])
  })
})

describe("a player who misses the clock or leaves", () => {
  it("is out at once, and straight after START in every later round", () => {
    const { send, match } = table(["GUARD KING", "BARON", "GUARD", "", ""])
    expect(send(Match.timeout(0))).toEqual(["", "ELIMINATED 1, YOUR MOVE PRIEST", "ELIMINATED 1", "", ""])
    expect(match().out).toEqual([0])
    const [gone, ...others] = send("BARON 3")
    const place = match().state.places.find(({ seat }) => seat === 0)!
    expect([gone, place.hand.length]).toEqual(["", 1])
    for (const told of others)
      expect(told).toMatch(new RegExp(`a 0 b 1 c 0 d 0 e 0, START \\d \\w+, ELIMINATED ${place.id}`))
  })

  it("is not announced twice in a round, and does not reset the mover's clock", () => {
    const { send, match } = table(["GUARD KING", "BARON", "GUARD", "GUARD", ""])
    expect(send(Match.leave(4))).toEqual(["", "", "", "", ""])
    expect(send(Match.leave(3))[0]).toBe("ELIMINATED 4")
    expect(match().turns[0]).toBe(0)
  })

  it("hands the game to the last player connected, with the points as they stand", () => {
    const { send } = table(["GUARD KING"], "GUARD", { points: [3, 0, 0, 0, 1] })
    for (const seat of [3, 2, 1]) send(Match.leave(seat))
    expect(send(Match.leave(0))[4]).toBe("ELIMINATED 1, GAME WINNER e, FINAL RESULTS a 3 b 0 c 0 d 0 e 1")
  })
})

describe("the Love Letter dialect", () => {
  it("reads commands, whatever their spacing", () => {
    expect(dialect.decode("  LOGIN   żółw42 \r")).toEqual({ _tag: "Login", name: "żółw42" })
    expect(dialect.decode("CHOOSE  GUARD 2  BARON")).toEqual({ _tag: "Move", text: "GUARD 2 BARON" })
  })

  it.each([
    "LOGIN",
    "LOGIN a b",
    `LOGIN ${"a".repeat(65)}`,
    "LOGIN \x1b[2J",
    "LOGIN a\uFFFD",
    "login a",
    "CHOOSE guard 2 BARON",
    "HELLO"
  ])("refuses %j", (line) => expect(dialect.decode(line)._tag).toBe("Bad"))
})

it("the strong bot wins at least 70% of 2,000 games against four random bots", () => {
  let wins = 0
  for (let index = 0; index < 2000; index++) {
    const seat = index % 5
    const bots = players.map((_, other) => (other === seat ? "strong" : "random"))
    if (simulate(game, { seed: `strength ${index}`, bots }).ending?.winners.includes(seat)) wins++
  }
  expect(wins / 2000).toBeGreaterThanOrEqual(0.7)
}, 120_000)
