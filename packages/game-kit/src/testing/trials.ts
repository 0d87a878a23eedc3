/** The two ways in which an inspected match is driven: by chance, and from a script. */
import * as Bot from "../Bot.ts"
import type * as Game from "../Game.ts"
import * as Match from "../Match.ts"
import type { Random } from "../Random.ts"
import { blame, Fault, type Inspection } from "./Inspection.ts"

export interface Plan {
  readonly random: Random
  /** The level that plays each seat. A seat with none picks from `legal`. */
  readonly bots: ReadonlyArray<string | undefined>
  /** The chance at each input of a missed clock or a departure. */
  readonly mishaps: number
  readonly maxMoves: number
  /** Texts to try out of place. The trial adds the moves that it sees. */
  readonly strays: Array<string>
}

export const junk: ReadonlyArray<string> = [
  "0",
  "-1",
  "1.5",
  "999999",
  "?",
  "a b c",
  "__proto__",
  "constructor",
  "żółć"
]

const maxStrays = 200

const viewers = (match: Match.Match): ReadonlyArray<Game.Seat | null> => [null, ...match.players.keys()]

const observeAll = (inspection: Inspection): void => {
  for (const seat of viewers(inspection.step.match)) inspection.observe(seat)
  inspection.requireUnchanged("view, render or narrate")
}

export const explore = (game: Game.Any, inspection: Inspection, plan: Plan): void => {
  const { random, strays } = plan
  const heard = inspection.config.players.map((): Array<unknown> => [])

  const takeTurn = (match: Match.Match, seat: Game.Seat): unknown => {
    const legal = inspection.legal(seat)
    const level = plan.bots[seat]
    const attempt = (text: string): string | undefined =>
      inspection.attempt(Match.move(seat, text), legal?.includes(text) ?? false)

    if (random.float() < plan.mishaps) {
      const leaver = random.int(0, match.players.length - 1)
      return inspection.attempt(random.int(0, 1) === 0 ? Match.timeout(seat) : Match.leave(leaver), false)
    }
    if (random.int(0, 7) === 0 && attempt(random.pick(strays)) === undefined) return
    if (level === undefined && legal === undefined) return inspection.attempt(Match.timeout(seat), false)

    const text =
      level === undefined
        ? random.pick(legal!)
        : blame("bad-bot", `The ${level} bot, in seat ${seat},`, () =>
            Bot.decide(game, level, Bot.sightOf(game, match, seat, heard[seat]!, random))
          )
    strays[strays.length < maxStrays ? strays.length : random.int(junk.length, maxStrays - 1)] = text
    const refusal = attempt(text)
    if (refusal !== undefined) {
      throw new Fault("bad-bot", `The ${level} bot, in seat ${seat}, played "${text}", which was refused: ${refusal}`)
    }
  }

  inspection.start()
  for (let { step } = inspection; step.match.ending === null; { step } = inspection) {
    const { match } = step
    if (match.inputs >= plan.maxMoves) {
      throw new Fault("never-ends", `The match is still going after ${plan.maxMoves} moves`)
    }
    heard.forEach((events, seat) => events.push(...Match.eventsFor(step, seat)))
    inspection.observe(random.pick(viewers(match)))
    takeTurn(match, random.pick(Match.due(match)))
  }
  observeAll(inspection)
}

/** Plays what it can of a script with inputs cut out of it: a turn passes to whoever is due, and refusals are skipped. */
export const retrace = (inspection: Inspection, script: ReadonlyArray<Match.Input>): void => {
  const look = (): ReadonlyMap<Game.Seat, ReadonlyArray<string> | undefined> => {
    const offers = new Map(Match.due(inspection.step.match).map((seat) => [seat, inspection.legal(seat)]))
    inspection.requireUnchanged("legal")
    observeAll(inspection)
    return offers
  }
  inspection.start()
  let offers = look()
  for (const input of script) {
    if (offers.size === 0) return
    const seat = input._tag === "Leave" || offers.has(input.seat) ? input.seat : [...offers.keys()][0]!
    inspection.attempt({ ...input, seat }, input._tag === "Move" && (offers.get(seat)?.includes(input.text) ?? false))
    offers = look()
  }
}
