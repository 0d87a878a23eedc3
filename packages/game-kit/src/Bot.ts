/** Bots choose a move from what their seat has been sent, so they play the same in the node and over a socket. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Game from "./Game.ts"
import { search } from "./internal/search.ts"
import * as Match from "./Match.ts"
import type { Random } from "./Random.ts"

/** All that a bot knows. */
export interface Sight<View = unknown, Move = string, Event = unknown> {
  readonly seat: Game.Seat
  /** Names, by seat. */
  readonly players: ReadonlyArray<string>
  readonly view: View
  /** The match's events that reached this seat, oldest first. After a lost connection some may be missing. */
  readonly events: ReadonlyArray<Event>
  /** Empty if the game does not list its moves. */
  readonly legal: ReadonlyArray<Move>
  readonly random: Random
}

/**
 * Work that can be paused. Other matches can run only at a `yield`, so yield at least once a millisecond. It gives
 * `true` once time is short: return the best move so far.
 */
export type Thought<Move> = Generator<void, Move, boolean | undefined>

// Taken from a method, whose parameter TypeScript compares both ways, so that every game is a `Game.Any`.
export type Strategy<View, Move, Event> = {
  choose(sight: Sight<View, Move, Event>): Move | Thought<Move>
}["choose"]

const strategies = (game: Game.Any): ReadonlyMap<string, Strategy<unknown, unknown, unknown>> => {
  const { legal, view, imagine, bots = {} } = game.rules
  const all = new Map<string, Strategy<unknown, unknown, unknown>>()
  if (legal) all.set("random", (sight) => sight.random.pick(sight.legal))
  if (legal && (!view || imagine)) all.set("strong", (sight) => search(game, sight))
  for (const [level, strategy] of Object.entries(bots)) all.set(level, strategy)
  // With no state to search, the best on offer stands in.
  const best = [...all.values()].at(-1)
  if (best && !all.has("strong")) all.set("strong", best)
  return all
}

/** The levels that a game's bots come in. It has none, or `strong` among them. */
export const levels = (game: Game.Any): ReadonlyArray<string> => [...strategies(game).keys()]

/** A sentence for the game's author, if its `strong` bot is only `random` under another name. */
export const weakness = (game: Game.Any): string | undefined => {
  const all = strategies(game)
  if (!all.has("strong") || all.get("strong") !== all.get("random")) return undefined
  return `The strong bot of ${game.title} plays at random. To make it search, give the game imagine; see docs/bots.md.`
}

/** What a seat that is due knows of a match, given the events that have reached it. */
export const sightOf = (
  game: Game.Any,
  match: Match.Match,
  seat: Game.Seat,
  events: ReadonlyArray<unknown>,
  random: Random
): Sight => ({
  seat,
  players: match.players,
  view: Match.view(game, match, seat),
  events,
  legal: Match.legal(game, match, seat) ?? [],
  random
})

const isThought = (value: unknown): value is Thought<unknown> =>
  Object.prototype.toString.call(value) === "[object Generator]"

const sliceMillis = 1

/**
 * Chooses a move, as it is spelt on the wire, in slices of a millisecond. After `patience` milliseconds the bot is
 * told to hurry; half of the move clock suits. It throws if the game has no such level.
 */
export function* think(game: Game.Any, level: string, sight: Sight, patience = 1000): Generator<void, string, void> {
  const strategy = strategies(game).get(level)
  if (strategy === undefined) throw new RangeError(`${game.title} has no ${level} bot`)
  const choice = strategy({ ...sight, legal: sight.legal.map((text) => Result.getOrThrow(game.moves.read(text))) })
  if (!isThought(choice)) return game.moves.write(choice)

  // Real time and not `Clock`, since what is being shared out is the thread.
  const started = performance.now()
  let resumed = started
  while (true) {
    const step = choice.next(resumed - started >= patience)
    if (step.done) return game.moves.write(step.value)
    if (performance.now() - resumed < sliceMillis) continue
    yield
    resumed = performance.now()
  }
}

/** Chooses a move with no pause and no hurry, so that a seed gives the same choice on any machine. */
export const decide = (game: Game.Any, level: string, sight: Sight): string => {
  const thought = think(game, level, sight, Infinity)
  let slice = thought.next()
  while (!slice.done) slice = thought.next()
  return slice.value
}

/** Chooses a move, and lets other fibers and sockets run between slices. A bot that throws is a defect. */
export const choose = (game: Game.Any, level: string, sight: Sight, patience?: number): Effect.Effect<string> =>
  Effect.gen(function* () {
    const thought = think(game, level, sight, patience)
    for (let slice = thought.next(); ; slice = thought.next()) {
      if (slice.done) return slice.value
      yield* Effect.yieldNow
    }
  })
