/**
 * Runs any game's rules. The node, replays, bots and the test kit all go through here.
 *
 * A match is immutable JSON, so it is its own snapshot. What the rules throw is passed on, and changes nothing.
 */
import * as Result from "effect/Result"
import * as Game from "./Game.ts"
import { appended, none } from "./lists.ts"
import * as Random from "./Random.ts"

/** With the inputs, all that is needed to play a match again. */
export interface Config {
  /** Secret. From `Random.seed` or `Random.derive`. */
  readonly seed: string
  /** Names, by seat. */
  readonly players: ReadonlyArray<string>
  /** The game's own, as `Game.readOptions` accepts them. */
  readonly options?: Readonly<Record<string, string>>
  /** How many rematches the room has had. */
  readonly rematch?: number
}

export interface Ending extends Game.Outcome {
  /** An abandoned match has no result to announce. */
  readonly status: "finished" | "abandoned"
}

export interface Match<State = unknown> {
  readonly seed: string
  readonly players: ReadonlyArray<string>
  readonly state: State
  /** How many inputs have been accepted. */
  readonly inputs: number
  /** By seat: `null` unless it is due, and then its turn number, which is what `inputs` was when it was prompted. */
  readonly turns: ReadonlyArray<number | null>
  /** The seats that are out for good, and are never prompted again. */
  readonly out: ReadonlyArray<Game.Seat>
  readonly ending: Ending | null
}

export type Input =
  | { readonly _tag: "Move"; readonly seat: Game.Seat; readonly text: string }
  | { readonly _tag: "Timeout"; readonly seat: Game.Seat }
  | { readonly _tag: "Leave"; readonly seat: Game.Seat }

export interface Addressed<Event = unknown> {
  readonly event: Event
  /** `null` is everyone, spectators too. */
  readonly to: ReadonlyArray<Game.Seat> | null
}

/** What an accepted input led to. Tell a seat its events first, then its view, then its prompt or the ending. */
export interface Step<State = unknown, Event = unknown> {
  readonly _tag: "Step"
  readonly match: Match<State>
  readonly events: ReadonlyArray<Addressed<Event>>
  /** The seats that get a prompt and a full clock now. The clock of any other seat that is due runs on. */
  readonly prompted: ReadonlyArray<Game.Seat>
}

export interface Rejection {
  readonly _tag: "Rejection"
  readonly code: "illegal" | "not-your-turn" | "finished"
  readonly reason: string
}

export const move = (seat: Game.Seat, text: string): Input => ({ _tag: "Move", seat, text })
export const timeout = (seat: Game.Seat): Input => ({ _tag: "Timeout", seat })
export const leave = (seat: Game.Seat): Input => ({ _tag: "Leave", seat })

const reject = (code: Rejection["code"], reason: string): Rejection => ({ _tag: "Rejection", code, reason })

/** What the rules are handed for one input. Its members are bound, since rules destructure it. */
class Table<Event> implements Game.Turn<Event> {
  readonly seat: Game.Seat
  readonly timedOut: boolean
  readonly players: ReadonlyArray<string>
  readonly random: Random.Random
  readonly randomFor: (label: string) => Random.Random
  events: ReadonlyArray<Addressed<Event>> = none
  promptsAll = false

  constructor({ seed, players, inputs }: Match, seat: Game.Seat, timedOut = false) {
    this.timedOut = timedOut
    this.players = players
    this.seat = seat
    this.random = Random.make(seed, inputs + 1)
    this.randomFor = (label) => Random.make(seed, `for ${label}`)
  }

  readonly emit = (event: Event, to?: Game.Seat | ReadonlyArray<Game.Seat>): void => {
    this.events = appended(this.events, { event, to: typeof to === "number" ? [to] : (to ?? null) })
  }

  readonly promptAgain = (): void => {
    this.promptsAll = true
  }
}

const checkSeat = (source: string, seat: Game.Seat, { players, out }: Match): void => {
  if (typeof seat !== "number" || players[seat] === undefined) {
    throw new Error(`${source} gave ${JSON.stringify(seat)}, but the seats are 0 to ${players.length - 1}`)
  }
  if (source === "turn" && out.includes(seat)) throw new Error(`turn gave seat ${seat}, which has left the match`)
}

const endingOf = (game: Game.Any, match: Match): Ending | null => {
  const outcome = game.rules.outcome(match.state)
  if (outcome === undefined || outcome === null) {
    return match.out.length < match.players.length ? null : { status: "abandoned", ...Game.draw("everyone left") }
  }
  if (!Array.isArray(outcome.winners) || typeof outcome.reason !== "string") {
    throw new Error("outcome must give Game.win(seat, reason), Game.draw(reason) or undefined")
  }
  for (const seat of outcome.winners) checkSeat("outcome", seat, match)
  return { status: "finished", winners: outcome.winners, reason: outcome.reason }
}

/** Works out who is due, or how the match ended, in the state that the rules have just returned. */
const settle = <State, Event>(
  game: Game.Game<State, unknown, unknown, Event>,
  before: Match,
  state: State,
  table: Table<Event>,
  out: ReadonlyArray<Game.Seat> = before.out,
  forced: Ending | null = null
): Step<State, Event> => {
  if (state === undefined) throw new Error("the rules returned no state")
  const { seed, players } = before
  const inputs = before.inputs + 1
  const turns: Array<number | null> = players.map(() => null)
  let prompted: ReadonlyArray<Game.Seat> = none
  const match = { seed, players, state, inputs, turns, out, ending: forced }
  match.ending ??= endingOf(game, match)
  if (match.ending === null) {
    const turn = game.rules.turn(state)
    const due = Array.isArray(turn) ? turn : [turn]
    if (due.length === 0) throw new Error("turn gave no seat, but outcome says that the match goes on")
    for (const seat of due) {
      checkSeat("turn", seat, match)
      if (turns[seat] !== null) continue
      const running = table.promptsAll || seat === table.seat ? null : (before.turns[seat] ?? null)
      turns[seat] = running ?? inputs
      if (running === null) prompted = appended(prompted, seat)
    }
  }
  return { _tag: "Step", match, events: table.events, prompted }
}

/** Sets a match up. It throws if the options or the number of players do not suit the game. */
export const start = <State, Event>(
  game: Game.Game<State, unknown, unknown, Event>,
  { seed, players, options: given = {}, rematch = 0 }: Config
): Step<State, Event> => {
  const { min, max } = game.seats
  if (players.length < min || players.length > max) {
    throw new RangeError(`${game.title} is for ${min === max ? min : `${min} to ${max}`} players`)
  }
  const spelt = Result.getOrThrowWith(Game.readOptions(game, given), (reason) => new RangeError(reason))
  const options = Object.fromEntries(
    Array.from(game.options, ([key, { read }]) => [key, Result.getOrThrow(read(spelt[key]!))])
  )
  // The set-up counts as input 0, made by no seat.
  const before: Match = { seed, players, state: null, inputs: -1, turns: [], out: [], ending: null }
  const table = new Table<Event>(before, -1)
  const { random, randomFor, emit } = table
  const state = game.rules.setup({ players, options, rematch, random, randomFor, emit })
  return settle(game, before, state, table)
}

const forfeit = ({ players, out }: Match, seat: Game.Seat, deed: string): Ending => ({
  status: "finished",
  winners: [...players.keys()].filter((other) => other !== seat && !out.includes(other)),
  reason: `${players[seat]} ${deed}`
})

/** Applies the next input. Any seat may leave until the match ends; one that is already out changes nothing. */
export const apply = <State, Event>(
  game: Game.Game<State, unknown, unknown, Event>,
  match: Match<State>,
  input: Input
): Step<State, Event> | Rejection => {
  const { rules } = game
  const { state, out, players } = match
  const { seat } = input
  if (match.ending !== null) return reject("finished", "The match is over")
  if (input._tag === "Leave" ? players[seat] === undefined : !isDue(match, seat)) {
    return reject("not-your-turn", "It is not your turn")
  }
  const table = new Table<Event>(match, seat, input._tag === "Timeout")

  if (input._tag === "Move") {
    const read = game.moves.read(input.text)
    if (Result.isFailure(read)) return reject("illegal", read.failure)
    const next = rules.play(state, read.success, table)
    return Game.isIllegal(next) ? reject("illegal", next.reason) : settle(game, match, next, table)
  }
  if (input._tag === "Timeout" && rules.timeout) return settle(game, match, rules.timeout(state, table), table)
  if (out.includes(seat)) return settle(game, match, state, table)

  const gone = [...out, seat]
  if (input._tag === "Leave" && rules.abandonOnLeave) {
    return settle(game, match, state, table, gone, { status: "abandoned", ...Game.draw(`${players[seat]} left`) })
  }
  if (rules.leave) return settle(game, match, rules.leave(state, table), table, gone)
  const deed = input._tag === "Leave" ? "left" : "ran out of time"
  return settle(game, match, state, table, gone, forfeit(match, seat, deed))
}

export const isDue = (match: Match, seat: Game.Seat): boolean => typeof match.turns[seat] === "number"

/** The seats that are due to move. */
export const due = (match: Match): ReadonlyArray<Game.Seat> =>
  [...match.turns.keys()].filter((seat) => isDue(match, seat))

/** Whether an event is for a seat, or for a spectator (`null`). */
export const reaches = ({ to }: Addressed, seat: Game.Seat | null): boolean =>
  to === null || (seat !== null && to.includes(seat))

export const eventsFor = <Event>(step: Step<unknown, Event>, seat: Game.Seat | null): ReadonlyArray<Event> => {
  let events: ReadonlyArray<Event> = none
  for (const addressed of step.events) if (reaches(addressed, seat)) events = appended(events, addressed.event)
  return events
}

/** A seat's moves as they are spelt on the wire: none unless it is due, and `undefined` if the game lists none. */
export const legal = (game: Game.Any, match: Match, seat: Game.Seat): ReadonlyArray<string> | undefined =>
  game.rules.legal && (isDue(match, seat) ? game.rules.legal(match.state, seat).map(game.moves.write) : [])

/** What a seat, or a spectator (`null`), may know. */
export const view = <State, View>(
  { rules }: Game.Game<State, unknown, View, unknown>,
  { state }: Match<State>,
  seat: Game.Seat | null
): View => (rules.view ? rules.view(state, seat) : (state as unknown as View))

/** The view of a room whose match has not started. It is not for `render`. */
export const waitingView = (game: Game.Any, players: ReadonlyArray<string | null>, rematch = 0): unknown =>
  game.rules.waiting ? game.rules.waiting(players, rematch) : { waiting: true, players }

/** A view as lines of text. Names in it are as players gave them, so make it printable before showing it. */
export const render = (game: Game.Any, view: unknown, seat: Game.Seat | null, players: ReadonlyArray<string>): string =>
  game.rules.render ? game.rules.render(view, seat, players) : JSON.stringify(view)

/** An event as a sentence, which is empty if there is nothing to say. */
export const narrate = (
  game: Game.Any,
  event: unknown,
  seat: Game.Seat | null,
  players: ReadonlyArray<string>
): string => game.rules.narrate?.(event, seat, players) ?? (typeof event === "string" ? event : JSON.stringify(event))
