import * as Result from "effect/Result"
import * as Bot from "../Bot.ts"
import * as Game from "../Game.ts"
import type * as Match from "../Match.ts"
import * as Random from "../Random.ts"
import { Fault, type FaultKind, Inspection } from "./Inspection.ts"
import { defaultMaxMoves, defaultPlayers, describeInput } from "./play.ts"
import { explore, junk, type Plan, retrace } from "./trials.ts"

export interface CheckOptions<State = unknown, Event = unknown> {
  /** 2,000 by default. */
  readonly games?: number
  /** The same seed plays the same games. */
  readonly seed?: string
  /** A match that is longer counts as one that never ends. 10,000 by default. */
  readonly maxMoves?: number
  /** The game's own options. */
  readonly options?: Readonly<Record<string, string>>
  /** Called after the set-up and after each input. What it throws is a failure. */
  invariant?(this: void, step: Match.Step<State, Event>): void
  /** Runs one match, and returns false if it had to cut it off. Without it, an endless loop in the rules hangs. */
  readonly watchdog?: (match: () => void) => boolean
}

export interface Failure {
  readonly kind: FaultKind
  readonly message: string
  /** What the game threw, if it did. */
  readonly cause: unknown
  /** With `inputs`, this shows the fault again in `play`. */
  readonly config: Match.Config
  readonly inputs: ReadonlyArray<Match.Input>
}

export interface Report {
  readonly game: string
  /** How many matches passed, and how many moves they had. */
  readonly games: number
  readonly moves: number
  readonly warnings: ReadonlyArray<string>
  readonly failure: Failure | undefined
}

/** Bots think slowly, so each level plays only this many of the matches. */
const gamesPerBot = 2
/** After a failure: how many more matches look for a shorter one, and how many inputs may be spent on cutting it. */
const secondOpinions = 200
const shrinkBudget = 20_000

type Trial = (config: Match.Config, drive: (inspection: Inspection) => void) => Failure | Inspection

const shrink = (found: Failure, trial: Trial): Failure => {
  let best = found
  let budget = shrinkBudget
  const reproduces = (script: ReadonlyArray<Match.Input>): boolean => {
    budget -= script.length + 1
    const result = trial(best.config, (inspection) => retrace(inspection, script))
    if (result instanceof Inspection || result.kind !== best.kind) return false
    best = result
    return true
  }
  // A retrace looks at everything after every input, so it may meet the fault sooner and name its cause better.
  if (!reproduces(best.inputs)) return best
  // Cuts of a whole round of turns matter most, since they leave each move with its seat.
  const round = best.config.players.length
  for (const size of [64 * round, 16 * round, 4 * round, 2 * round, round, 1]) {
    for (let at = 0; at + size <= best.inputs.length && budget > 0;) {
      if (!reproduces(best.inputs.toSpliced(at, size))) at += size > round ? size : 1
    }
  }
  return best
}

/** Plays seeded matches, with stray moves, missed clocks and departures among them, and holds the game to the contract. */
export const check = <State, Event>(
  game: Game.Game<State, unknown, unknown, Event>,
  settings: CheckOptions<State, Event> = {}
): Report => {
  const {
    games = 2000,
    seed = "check",
    maxMoves = defaultMaxMoves,
    options = {},
    invariant,
    watchdog
  }: CheckOptions = settings
  Result.getOrThrowWith(Game.readOptions(game, options), (reason) => new RangeError(reason))
  const levels = Bot.levels(game)
  const strays = [...junk]
  const warnings = new Set<string>()
  if (!game.rules.legal && levels.length === 0) {
    warnings.add("The game has neither legal nor a bot, so only stray moves, missed clocks and departures were tried.")
  }

  const weakness = Bot.weakness(game)
  if (weakness !== undefined) warnings.add(weakness)

  const trial: Trial = (config, drive) => {
    const inspection = new Inspection(game, config, invariant)
    try {
      if (watchdog === undefined) drive(inspection)
      else if (!watchdog(() => drive(inspection))) throw new Fault("hangs", "A function of the game did not return")
      return inspection
    } catch (error) {
      if (!(error instanceof Fault)) throw error
      return { kind: error.kind, message: error.message, cause: error.cause, config, inputs: inspection.inputs }
    }
  }

  const playGame = (index: number, limit: number): Failure | Inspection => {
    const matchSeed = Random.derive(seed, index).slice(0, 12)
    const random = Random.quick(Random.make(matchSeed, "check"))
    const players = defaultPlayers(random.int(game.seats.min, game.seats.max))
    const featured = levels[Math.floor(index / gamesPerBot)]
    const usual = game.rules.legal ? undefined : levels.includes("random") ? "random" : levels[0]
    const plan: Plan = {
      random,
      bots: players.map((_, seat) => (seat === index % players.length ? (featured ?? usual) : usual)),
      mishaps: featured === undefined && index % 4 === 3 ? random.pick([0.02, 0.1, 0.3]) : 0,
      maxMoves: limit,
      strays
    }
    return trial({ seed: matchSeed, players, options, rematch: index % 3 }, (inspection) => {
      explore(game, inspection, plan)
      if (!game.rules.view && inspection.sawSimultaneousTurn) {
        warnings.add("Seats move simultaneously, but with no view each is sent the whole state, other moves included.")
      }
    })
  }

  const shorten = (found: Failure, index: number): Failure => {
    if (found.kind === "never-ends" || found.kind === "hangs") return found
    let best = found
    for (let next = index + 1; next <= index + secondOpinions && best.inputs.length > 1; next++) {
      const result = playGame(next, best.inputs.length - 1)
      if (result instanceof Inspection) continue
      if (result.kind === "hangs") break
      if (result.kind === best.kind) best = result
    }
    return shrink(best, trial)
  }

  let moves = 0
  for (let index = 0; index < games; index++) {
    const result = playGame(index, maxMoves)
    if (!(result instanceof Inspection)) {
      return { game: game.name, games: index, moves, warnings: [...warnings], failure: shorten(result, index) }
    }
    moves += result.inputs.length
  }
  return { game: game.name, games, moves, warnings: [...warnings], failure: undefined }
}

const longestListing = 40

const describeFailure = ({ message, config, inputs }: Failure): ReadonlyArray<string> => {
  const options = Object.entries(config.options ?? {}).map(([name, value]) => `, ${name}=${value}`)
  const setting = `seed "${config.seed}", ${config.players.length} players, rematch ${config.rematch}${options.join("")}`
  const listed = inputs.map((input, index) => `  ${index + 1}. ${describeInput(input)}`)
  if (listed.length > longestListing) listed.splice(8, listed.length - 16, "  ...")
  return [message, "", inputs.length === 0 ? `At the start, with ${setting}.` : `With ${setting}:`, ...listed]
}

export const describeReport = ({ game, games, moves, warnings, failure }: Report): string =>
  [
    ...(failure === undefined
      ? [`${game}: no fault in ${games.toLocaleString("en")} games (${moves.toLocaleString("en")} moves).`]
      : [`${game} failed the check (${failure.kind}).`, ...describeFailure(failure)]),
    ...warnings.map((warning) => `Warning: ${warning}`)
  ].join("\n")

/** `check` for a test: it throws the report if there is a failure. */
export const assertSound = <State, Event>(
  game: Game.Game<State, unknown, unknown, Event>,
  settings: CheckOptions<State, Event> = {}
): void => {
  const report = check(game, settings)
  if (report.failure) throw new Error(describeReport(report), { cause: report.failure.cause })
}
