/**
 * A game is one plain object of pure functions: no I/O, no clock, and no chance but the `random` that it is given.
 * States, views and events are JSON, and are never changed in place.
 */
import * as Duration from "effect/Duration"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaTransformation from "effect/SchemaTransformation"
import type { Sight, Strategy } from "./Bot.ts"
import { type Spelling, spelling } from "./internal/spelling.ts"
import { validate } from "./internal/validate.ts"
import type { Random } from "./Random.ts"

export { isName } from "./internal/validate.ts"
export type { Spelling }

/** A player's place in a match, counted from 0. */
export type Seat = number

export interface Outcome {
  /** A draw has none. */
  readonly winners: ReadonlyArray<Seat>
  readonly reason: string
}

/** What the rules may do besides returning a state. */
export interface Table<Event = string> {
  /** Names, by seat. */
  readonly players: ReadonlyArray<string>
  readonly random: Random
  /** Chance that follows from the match's seed and this label alone, such as `round 3`, whatever has been played. */
  randomFor(label: string): Random
  /** Tells the seats in `to` what happened; without `to`, every seat and every spectator. */
  emit(event: Event, to?: Seat | ReadonlyArray<Seat>): void
}

export interface Setup<Options = {}, Event = string> extends Table<Event> {
  readonly options: Options
  /** 0 for a room's first match, and one more at each rematch. */
  readonly rematch: number
}

export interface Turn<Event = string> extends Table<Event> {
  /** Who moved, missed the clock or left. */
  readonly seat: Seat
  /** Whether the seat missed the clock, for a `leave` that stands in for `timeout`. */
  readonly timedOut: boolean
  /** Gives a fresh prompt and clock to the seats that were already due and still are, as when cards are dealt anew. */
  promptAgain(): void
}

/** A room option, given as `name=value`. */
export interface Option<A> {
  readonly schema: Schema.Codec<A, string>
  readonly default: A
}

const IllegalId = "~croupier/Illegal"

export interface Illegal {
  readonly [IllegalId]: true
  readonly reason: string
}

// `Rules` wraps these whole in `NoInfer`, or TypeScript would widen a returned `phase: "bidding"` to `string`.
interface Changes<State, Move, Event> {
  play(state: State, move: Move, turn: Turn<Event>): State | Illegal
  remove(state: State, turn: Turn<Event>): State
}

/** Carries the type of a game's events, and nothing else. */
export interface Events<Event> {
  readonly type?: Event
}

export interface Rules<State, Move, View, Event, Options> {
  /** Lower-case words joined by hyphens, as in `JOIN connect-four`. */
  readonly name: string
  readonly title?: string
  /** The rules in brief, and how a move is spelt. */
  readonly help?: string
  /** Raise it when a change would make a recorded match play out differently. 1 by default. */
  readonly version?: number
  readonly players: number | { readonly min: number; readonly max: number }
  /** The time for a move, unless the room sets its own. The node's by default. */
  readonly clock?: Duration.Input
  readonly options?: { readonly [Name in keyof Options]: Option<Options[Name]> }
  /** Reads a move from the text that a player sends. */
  readonly move: Schema.Codec<Move, string>
  /** Events are sentences, unless this is `Game.events<YourEvent>()`. */
  readonly events?: Events<Event>

  setup(table: Setup<Options, NoInfer<Event>>): State
  /**
   * Who is due to move; several seats move simultaneously. A seat gets a prompt and a full clock when it becomes due,
   * and when it is still due after its own move or missed clock. Otherwise its clock runs on.
   */
  turn(state: State): Seat | ReadonlyArray<Seat>
  /** The moves of a seat that is due. Leave it out if they are too many to list. */
  legal?(state: State, seat: Seat): ReadonlyArray<NoInfer<Move>>
  /** Called only for a seat that is due, with a move that fits the schema. */
  readonly play: NoInfer<Changes<State, Move, Event>["play"]>
  /** `undefined` while the match goes on. */
  outcome(state: State): Outcome | undefined
  /** A seat missed its clock. By default it is taken out by `leave` if that is a function, and otherwise forfeits. */
  readonly timeout?: NoInfer<Changes<State, Move, Event>["remove"]>
  /** A seat is out for good, in or out of turn. By default it forfeits: the match ends and the others win. */
  readonly leave?: NoInfer<Changes<State, Move, Event>["remove"]>
  /** Leaving ends the match with no result, and the room waits for another player. */
  readonly abandonOnLeave?: boolean

  /** What a seat, or a spectator (`null`), may know. Without it, everyone is sent the whole state. */
  view?(state: State, seat: Seat | null): View
  /** The view of a room that is not full yet, where a free seat is `null`. By default `{ waiting: true, players }`. */
  waiting?(players: ReadonlyArray<string | null>, rematch: number): unknown
  /** A view as text for a person. By default its JSON. */
  render?(view: View, seat: Seat | null, players: ReadonlyArray<string>): string
  /** An event as a sentence. By default the event itself, or its JSON. */
  narrate?(event: Event, seat: Seat | null, players: ReadonlyArray<string>): string

  /**
   * A whole state that fits what a seat has seen, with the rest made up at random. With it, the general `strong` bot
   * can search a game that has a `view`.
   */
  imagine?(sight: Sight<View, NoInfer<Move>, NoInfer<Event>>): NoInfer<State>
  /** Bots by level. They add to, or replace, the general `random` and `strong`. */
  readonly bots?: Readonly<Record<string, Strategy<View, NoInfer<Move>, NoInfer<Event>>>>
}

const TypeId = "~croupier/Game"

export interface Game<State, Move, View, Event> {
  readonly [TypeId]: true
  readonly name: string
  readonly title: string
  readonly help: string
  readonly version: number
  readonly seats: { readonly min: number; readonly max: number }
  /** In milliseconds. */
  readonly clock: number | undefined
  readonly moves: Spelling<Move>
  readonly options: ReadonlyMap<string, Spelling<unknown> & { readonly default: unknown }>
  /** As written. Run them through `Match`. */
  readonly rules: Rules<State, Move, View, Event, Readonly<Record<string, unknown>>>
}

/** Any game, for code that knows none by name. */
export type Any = Game<unknown, unknown, unknown, unknown>

export type StateOf<G extends Any> = ReturnType<G["rules"]["setup"]>
export type MoveOf<G extends Any> = G["rules"]["move"]["Type"]
export type ViewOf<G extends Any> = ReturnType<NonNullable<G["rules"]["view"]>>
export type EventOf<G extends Any> = Parameters<NonNullable<G["rules"]["narrate"]>>[0]

/** Makes a game from its rules. It throws a `TypeError` that names the field if they are malformed. */
export const make = <State, Move, View = State, Event = string, Options = {}>(
  rules: Rules<State, Move, View, Event, Options>
): Game<State, Move, View, Event> => {
  const erased = rules as Game<State, Move, View, Event>["rules"]
  validate(erased)
  const { name, players, clock, options = {} } = erased
  return {
    [TypeId]: true,
    name,
    title: rules.title ?? name.replaceAll("-", " ").replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
    help: rules.help ?? "",
    version: rules.version ?? 1,
    seats: typeof players === "number" ? { min: players, max: players } : players,
    clock: clock === undefined ? undefined : Duration.toMillis(clock),
    moves: spelling(rules.move),
    options: new Map(
      Object.entries(options).map(([key, option]) => [key, { ...spelling(option.schema), default: option.default }])
    ),
    rules: erased
  }
}

export const isGame = (value: unknown): value is Any => typeof value === "object" && value !== null && TypeId in value

/** Refuses a move. The player is told the reason, and may try again. */
export const illegal = (reason: string): Illegal => ({ [IllegalId]: true, reason })

export const isIllegal = (value: unknown): value is Illegal =>
  typeof value === "object" && value !== null && IllegalId in value

export const win = (winners: Seat | ReadonlyArray<Seat>, reason: string): Outcome => ({
  winners: typeof winners === "number" ? [winners] : winners,
  reason
})

export const draw = (reason: string): Outcome => ({ winners: [], reason })

export const events = <Event>(): Events<Event> => ({})

export const option = <A>(schema: Schema.Codec<A, string>, fallback: NoInfer<A>): Option<A> => ({
  schema,
  default: fallback
})

/** A move or an option that is a whole number in a range, written in decimal digits. */
export const integer = (min: number, max: number): Schema.Codec<number, string> =>
  parsed({
    expected: `a whole number from ${min} to ${max}`,
    read: (text) => (/^-?\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
    write: String
  })

/** A move or an option that is one of some words, in any letter case. */
export const oneOf = <const Word extends string>(...words: ReadonlyArray<Word>): Schema.Codec<Word, string> =>
  parsed({
    expected: `one of ${words.join(", ")}`,
    read: (text) => words.find((word) => word.toLowerCase() === text.toLowerCase()),
    write: String
  })

/** A move or an option with a syntax of its own. `read` returns `undefined` for text that does not fit. */
export const parsed = <A>(syntax: {
  /** Completes "Expected ...". */
  readonly expected: string
  readonly read: (text: string) => A | undefined
  readonly write: (value: A) => string
}): Schema.Codec<A, string> =>
  Schema.String.check(
    Schema.makeFilter((text) => syntax.read(text) !== undefined || `Expected ${syntax.expected}`)
  ).pipe(
    Schema.decodeTo(
      Schema.declare((value): value is A => value !== undefined),
      SchemaTransformation.transform<A, string>({ decode: (text) => syntax.read(text)!, encode: syntax.write })
    )
  )

/**
 * Checks a room's game options, and gives every option in one spelling and order, with the defaults filled in: two
 * requests for the same options give the same JSON. A failure is a sentence.
 */
export const readOptions = (
  game: Any,
  given: Readonly<Record<string, string>>
): Result.Result<Readonly<Record<string, string>>, string> => {
  const unknown = Object.keys(given).find((key) => !game.options.has(key))
  if (unknown !== undefined) {
    const known = game.options.size === 0 ? "" : `; its own are ${[...game.options.keys()].join(", ")}`
    return Result.fail(`${game.title} has no option ${unknown}${known}`)
  }
  const options: Record<string, string> = {}
  for (const [key, { read, write, default: fallback }] of game.options) {
    const value = Object.hasOwn(given, key) ? read(given[key]!) : Result.succeed(fallback)
    if (Result.isFailure(value)) return Result.fail(`${value.failure} for the option ${key}`)
    options[key] = write(value.success)
  }
  return Result.succeed(options)
}
