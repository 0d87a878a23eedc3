import { Dialect, type Game, Match, Random } from "@croupier/game-kit"
import { assertSound, play, simulate } from "@croupier/game-kit/testing"
import { dialects, games, LoveLetter, loveLetter, loveLetterDialect } from "@croupier/games"
import assert from "node:assert/strict"
import { describe, expect, it } from "vitest"

describe.each(games)("$name", (game) => {
  it("keeps to the contract, and always ends", () => {
    assertSound(game, { games: 40, maxMoves: 400 })
  })

  it("replays from its seed and inputs, or from a snapshot, exactly as it was played", () => {
    for (let index = 0; index < 10; index++) {
      const live = simulate(game, { seed: `replay ${index}`, bots: Array(game.seats.min).fill("random") })
      assert.deepEqual(play(game, live.inputs, live.config).steps, live.steps)
      live.inputs.forEach((input, at) => {
        const snapshot = JSON.parse(JSON.stringify(live.steps[at]!.match))
        assert.deepEqual(Match.apply(game, snapshot, input), live.steps[at + 1])
      })
    }
  })
})

describe("love-letter", () => {
  type State = Game.StateOf<typeof loveLetter>
  const always = (invariant: (step: Match.Step<State, LoveLetter.Event>) => void) =>
    assertSound(loveLetter, { games: 24, seed: "invariants", invariant })

  it("conserves its cards", () => {
    const deck = LoveLetter.cards.flatMap((card) => Array(LoveLetter.info[card].count).fill(card)).sort()
    expect(deck).toHaveLength(25)
    always(({ match: { state } }) => {
      const dealt = state.places.flatMap(({ hand, played, discarded }) => [...hand, ...played, ...discarded])
      assert.deepEqual([...dealt, ...state.deck, ...(state.aside ? [state.aside] : [])].sort(), deck)
    })
  })

  it("shows a seat the same view whatever the seed and the cards that it cannot see", () => {
    const masked = <Cards>(cards: ReadonlyArray<Cards>) => cards.map(() => "?" as Cards)
    always(({ match }) => {
      for (const seat of [0, 3, null]) {
        const places = match.state.places.map((place) =>
          place.seat === seat ? place : { ...place, hand: masked(place.hand), discarded: masked(place.discarded) }
        )
        const other = {
          ...match,
          seed: "",
          state: { ...match.state, places, deck: masked(match.state.deck), aside: null }
        }
        assert.deepEqual(Match.view(loveLetter, match, seat), Match.view(loveLetter, other, seat))
      }
    })
  })

  it("names a card only to the seat that holds it, unless it was played or guessed aloud", () => {
    always((step) => {
      const { places } = step.match.state
      const roundEnded = step.events.findLastIndex(({ event }) => event.type === "round")
      step.events.forEach(({ event, to }, index) => {
        const { card: _card, guess: _guess, ...unspoken } = event as LoveLetter.Event & LoveLetter.Move
        const named = JSON.stringify(event.type === "played" ? unspoken : event).match(/[A-Z]{4,}/g) ?? []
        if (named.length === 0) return
        assert.equal(to?.length, 1)
        if (index < roundEnded) return
        const { hand } = places.find(({ seat }) => seat === to[0])!
        assert.ok(named.every((card) => hand.includes(card as LoveLetter.Card)))
      })
    })
  })

  it("says YOUR MOVE, last, to exactly the seat whose clock starts", () => {
    always((step) => {
      const asked = [0, 1, 2, 3, 4].filter((seat) =>
        Dialect.lines(loveLetterDialect, step, seat).at(-1)?.startsWith("YOUR MOVE")
      )
      assert.deepEqual(asked, step.prompted)
    })
  })
})

it.each(dialects)("the $name dialect reads any line without throwing, and plays only what is legal", (dialect) => {
  const random = Random.quick(Random.make("fuzz"))
  const words = [
    "CHOOSE",
    "LOGIN",
    ...LoveLetter.cards,
    "1",
    "2",
    "5",
    "0",
    "-1",
    "1e0",
    "\0",
    "\uFFFD",
    "\t",
    "__proto__",
    "é"
  ]
  const { game } = dialect
  const players = Array.from({ length: game.seats.min }, (_, seat) => `p${seat}`)
  let { match } = Match.start(game, { seed: "fuzz", players })
  let accepted = 0
  for (let index = 0; index < 10_000 && match.ending === null; index++) {
    const noise = Array.from({ length: random.int(1, 3) }, () => random.pick(words)).join(random.pick([" ", "  ", ""]))
    const command = dialect.decode(random.int(0, 3) === 0 ? noise : dialect.client.move(noise))
    if (command._tag !== "Move") continue
    const seat = Match.due(match)[0]!
    const result = Match.apply(game, match, Match.move(seat, command.text))
    expect(result._tag === "Step").toBe(Match.legal(game, match, seat)!.includes(command.text.trim()))
    if (result._tag === "Step") [match, accepted] = [result.match, accepted + 1]
  }
  expect(accepted).toBeGreaterThan(0)
})
