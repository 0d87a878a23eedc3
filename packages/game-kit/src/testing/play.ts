import * as Bot from "../Bot.ts"
import type * as Game from "../Game.ts"
import * as Match from "../Match.ts"
import * as Random from "../Random.ts"

/** A match as far as it has been played. */
export interface Played<State, View, Event> {
  readonly config: Match.Config
  readonly inputs: ReadonlyArray<Match.Input>
  /** The set-up, then one step for each input. */
  readonly steps: ReadonlyArray<Match.Step<State, Event>>
  readonly state: State
  /** `null` while the match goes on. */
  readonly ending: Match.Ending | null
  readonly due: ReadonlyArray<Game.Seat>
  view(seat: Game.Seat | null): View
  /** All that a seat, or a spectator, has been told. */
  events(seat: Game.Seat | null): ReadonlyArray<Event>
  /** Why a move would be refused now, or `undefined` if it would be accepted. */
  refusal(move: string | Match.Input): string | undefined
}

export const defaultPlayers = (count: number): ReadonlyArray<string> =>
  Array.from({ length: count }, (_, seat) => `player${seat}`)

export const describeInput = (input: Match.Input): string =>
  `seat ${input.seat} ${input._tag === "Move" ? `plays ${JSON.stringify(input.text)}` : input._tag === "Timeout" ? "misses the clock" : "leaves"}`

const asInput = (match: Match.Match, move: string | Match.Input): Match.Input =>
  typeof move === "string" ? Match.move(Match.due(match)[0] ?? 0, move) : move

const run = <State, View, Event>(
  game: Game.Game<State, unknown, View, Event>,
  config: Match.Config,
  next: (step: Match.Step<State, Event>) => string | Match.Input | undefined
): Played<State, View, Event> => {
  let step = Match.start(game, config)
  const steps = [step]
  const inputs: Array<Match.Input> = []
  for (let move = next(step); move !== undefined; move = next(step)) {
    const input = asInput(step.match, move)
    const result = Match.apply(game, step.match, input)
    if (result._tag === "Rejection") {
      throw new Error(`Input ${inputs.length + 1}, ${describeInput(input)}, was refused: ${result.reason}`)
    }
    inputs.push(input)
    steps.push((step = result))
  }
  const { match } = step
  return {
    config,
    inputs,
    steps,
    state: match.state,
    ending: match.ending,
    due: Match.due(match),
    view: (seat) => Match.view(game, match, seat),
    events: (seat) => steps.flatMap((each) => Match.eventsFor(each, seat)),
    refusal: (move) => {
      const result = Match.apply(game, match, asInput(match, move))
      return result._tag === "Rejection" ? result.reason : undefined
    }
  }
}

/**
 * Plays a script, and throws if any of it is refused. A text is a move by the first seat that is due; `Match.move`,
 * `Match.timeout` and `Match.leave` name their seat.
 */
export const play = <State, View, Event>(
  game: Game.Game<State, unknown, View, Event>,
  script: ReadonlyArray<string | Match.Input>,
  config: Partial<Match.Config> = {}
): Played<State, View, Event> =>
  run(game, { seed: "test", players: defaultPlayers(game.seats.min), ...config }, ({ match }) => script[match.inputs])

export interface Simulation extends Partial<Match.Config> {
  /** Each seat's level. */
  readonly bots: ReadonlyArray<string>
  /** It throws if the match is still going after this many. 10,000 by default. */
  readonly maxMoves?: number
}

export const defaultMaxMoves = 10_000

/** Has bots play a whole match. Each is given its own seat's view and events, and nothing else. */
export const simulate = <State, View, Event>(
  game: Game.Game<State, unknown, View, Event>,
  { bots, maxMoves = defaultMaxMoves, ...given }: Simulation
): Played<State, View, Event> => {
  const config = { seed: "test", players: defaultPlayers(bots.length), ...given }
  const random = Random.quick(Random.make(config.seed, "bots"))
  const heard = bots.map((): Array<Event> => [])
  return run(game, config, (step) => {
    const { match } = step
    if (match.ending !== null) return undefined
    if (match.inputs === maxMoves) throw new Error(`The match is still going after ${maxMoves} moves`)
    heard.forEach((events, seat) => events.push(...Match.eventsFor(step, seat)))
    const seat = Match.due(match)[0]!
    return Bot.decide(game, bots[seat]!, Bot.sightOf(game, match, seat, heard[seat]!, random))
  })
}
