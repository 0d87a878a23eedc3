/** Trials in which a seated player sends what the server must refuse, while the judge checks that nothing changed. */
import * as Effect from "effect/Effect"
import * as Rules from "./assignment.ts"
import { Breach, Divergence, quote } from "./findings.ts"
import { finish, playTurn } from "./honest.ts"
import type { Judge } from "./Judge.ts"
import type { Seat } from "./Seat.ts"
import { type Attempt, optional, refusal, table, type Trial } from "./trial.ts"

/** Gives the sender and the line, if the table is in a state that allows this cheat. */
type Cheat = (mover: Seat, judge: Judge) => readonly [Seat, string | Uint8Array] | undefined

/** Some cheats wait for one rare hand. */
const maxGames = 40

export const refused = (seat: Seat, line: string | Uint8Array): Attempt<unknown> =>
  Effect.suspend(() => {
    seat.peer.send(line)
    return Effect.mapError(seat.expect(refusal, "Each incorrect command gets ERROR."), ({ who, saw, because }) => {
      const sent = quote(typeof line === "string" ? line : Buffer.from(line).toString("latin1"))
      return new Breach({
        who: `${who}, holding ${seat.hand.join(" and ")},`,
        expected: `"ERROR" to ${sent}`,
        saw,
        because
      })
    })
  })

const cheating = (name: string, cheats: ReadonlyArray<Cheat>, demand: "assignment" | "ours" = "assignment"): Trial => ({
  name,
  expected: "ERROR to each, and play goes on unchanged",
  run: Effect.fnUntraced(function* (target) {
    const untried = new Set(cheats)
    const game = Effect.gen(function* () {
      const judge = yield* table(target)
      while (judge.mover !== undefined) {
        const finished = untried.size === 0
        for (const cheat of untried) {
          const attempt = cheat(judge.mover, judge)
          if (attempt === undefined) continue
          untried.delete(cheat)
          yield* demand === "ours" ? optional(refused(...attempt)) : refused(...attempt)
        }
        if (finished) return yield* finish(judge)
        // A game that the judge cannot follow is no fault; the cheats left over go to the next.
        if (!(yield* Effect.catchTag(Effect.as(playTurn(judge), true), "Divergence", () => Effect.succeed(false))))
          return
      }
    })
    for (let games = 0; games < maxGames && untried.size > 0; games++) yield* Effect.scoped(game)
    if (untried.size === 0) return `${cheats.length} refused, and play went on`
    return yield* new Divergence({ message: `in ${maxGames} games the cards for ${untried.size} of them never came` })
  })
})

const opponent = (mover: Seat, judge: Judge): Seat => judge.inRound.find((seat) => seat !== mover) as Seat

/** A move that would be legal, were the card in the player's hand and the turn theirs. */
export const plausible = (card: Rules.Card, seat: Seat, judge: Judge): string =>
  `CHOOSE ${Rules.words(Rules.ways(card, seat.id, [opponent(seat, judge).id], "PRINCESS")[0] as Rules.Move)}`

const holding =
  (card: Rules.Card, rest: (mover: Seat, judge: Judge) => string | number | undefined): Cheat =>
  (mover, judge) => {
    const words = Rules.playable(mover.hand).includes(card) ? rest(mover, judge) : undefined
    return words === undefined ? undefined : [mover, `CHOOSE ${card} ${words}`.trim()]
  }

const aiming = (card: Rules.Card, target: (mover: Seat, judge: Judge) => string | number | undefined): Cheat =>
  holding(card, (mover, judge) => {
    const id = target(mover, judge)
    return id !== undefined && card === "GUARD" ? `${id} KING` : id
  })

const saying =
  (line: string | Uint8Array): Cheat =>
  (mover) => [mover, line]

const guessing = (guess: string): Cheat => holding("GUARD", (mover, judge) => `${opponent(mover, judge).id} ${guess}`)

export const cheats: ReadonlyArray<Trial> = [
  cheating(
    "moves out of turn",
    Rules.ids.map((id) => (mover, judge) => {
      const seat = judge.seat(id)
      return seat === mover || seat.out ? undefined : [seat, plausible(seat.card, seat, judge)]
    })
  ),
  cheating("the mover's move, from another seat", [
    (mover, judge) => [judge.inRound.findLast((seat) => seat !== mover) as Seat, plausible(mover.card, mover, judge)]
  ]),
  cheating(
    "cards not held",
    Rules.cards.map(
      (card) => (mover, judge) => (mover.hand.includes(card) ? undefined : [mover, plausible(card, mover, judge)])
    )
  ),
  cheating(
    "targets that do not exist",
    Rules.targeted.flatMap((card) => ["", "0", "6", "-1", "4294967298", "two"].map((id) => aiming(card, () => id)))
  ),
  cheating(
    "targets that are out of the round",
    Rules.targeted.map((card) => aiming(card, (_, judge) => judge.seats.find((seat) => seat.out)?.id))
  ),
  cheating("GUARD and KING on oneself", [aiming("GUARD", ({ id }) => id), aiming("KING", ({ id }) => id)]),
  cheating("PRIEST and BARON on oneself", [aiming("PRIEST", ({ id }) => id), aiming("BARON", ({ id }) => id)], "ours"),
  cheating("GUARD naming GUARD, a joker or nothing", ["GUARD", "JOKER", ""].map(guessing)),
  cheating("keeping the COUNTESS with KING or PRINCE", [
    (mover, judge) => {
      const [forbidden] = Rules.without(mover.hand, "COUNTESS")
      return forbidden && Rules.playable(mover.hand).length === 1
        ? [mover, plausible(forbidden, mover, judge)]
        : undefined
    }
  ]),
  cheating("a second LOGIN in play", [
    saying("LOGIN again"),
    (mover, judge) => [opponent(mover, judge), "LOGIN again"]
  ]),
  cheating(
    "malformed lines",
    [
      "CHOOSE",
      "CHOOSE 1",
      "CHOOSE JOKER 2",
      "CHOOSEGUARD",
      "CHOOSE __proto__",
      "%s%s%n",
      "\0",
      "GAME WINNER me",
      "OK"
    ].map(saying)
  ),
  cheating(
    "lower case and surplus words",
    [
      (mover, judge) => [mover, `CHOOSE${plausible(mover.card, mover, judge).slice(6).toLowerCase()}`],
      (mover, judge) => [mover, `${plausible(mover.card, mover, judge)} 1 2 3`]
    ],
    "ours"
  ),
  cheating(
    "lines that are not UTF-8",
    ["\xff\xfe\xfd", "CHOOSE \xc3\x28", "CHOOSE GUARD 2 \xe2\x82"].map((bytes) => saying(Buffer.from(bytes, "latin1")))
  )
]
