// Everyone moves at once, and a move is any five letters: too many to list, so there is no `legal`.
import { type Bot, Game } from "effect-croupier/game-kit"
import { words } from "./words.ts"

interface Clue {
  readonly guess: string
  /** For each letter: `+` in its place, `?` elsewhere in the word, `-` not in it, or not that many times. */
  readonly marks: string
}

interface Hunter {
  /** One for each round, or `null` for a round that was missed. */
  readonly clues: ReadonlyArray<Clue | null>
  readonly gone: boolean
}

interface State {
  readonly secret: string
  readonly rounds: number
  readonly round: number
  readonly hunters: ReadonlyArray<Hunter>
}

interface View {
  readonly round: number
  readonly rounds: number
  readonly clues: ReadonlyArray<Clue>
}

/** The others learn how near a guess came, and not what it was. */
type Event =
  | { readonly type: "guessed"; readonly seat: Game.Seat; readonly placed: number }
  | { readonly type: "missed"; readonly seat: Game.Seat }

export const mark = (guess: string, secret: string): string => {
  const spare = secret.split("").filter((letter, at) => letter !== guess[at])
  const marks = guess.split("").map((letter, at) => {
    if (letter === secret[at]) return "+"
    if (!spare.includes(letter)) return "-"
    spare.splice(spare.indexOf(letter), 1)
    return "?"
  })
  return marks.join("")
}

const seats = (state: State, test: (hunter: Hunter) => boolean): ReadonlyArray<Game.Seat> =>
  [...state.hunters.keys()].filter((seat) => !state.hunters[seat]!.gone && test(state.hunters[seat]!))

const due = (state: State): ReadonlyArray<Game.Seat> => seats(state, ({ clues }) => clues.length < state.round)

/** Changes one hunter, and starts the next round if nobody is left to guess in this one. */
const update = (state: State, seat: Game.Seat, change: Partial<Hunter>): State => {
  const next = { ...state, hunters: state.hunters.with(seat, { ...state.hunters[seat]!, ...change }) }
  return due(next).length > 0 ? next : { ...next, round: next.round + 1 }
}

const strong = ({ view, random }: Bot.Sight<View, string, Event>): string =>
  random.pick(words.filter((word) => view.clues.every(({ guess, marks }) => mark(guess, word) === marks)))

export default Game.make({
  name: "word-hunt",
  help: `Everyone hunts the same secret word. In each round, guess any five letters; the first round to find it wins.
Under your guess, + is a letter in its place, ? is one that belongs elsewhere, and - is a miss.`,
  players: { min: 2, max: 8 },
  clock: "1 minute",
  options: { rounds: Game.option(Game.integer(1, 20), 6) },
  events: Game.events<Event>(),
  move: Game.parsed({
    expected: "five letters from a to z",
    read: (text) =>
      /^[a-z]{5}$/.exec(
        text
          .toLowerCase()
          .normalize("NFD")
          .replace(/\p{Mark}/gu, "")
      )?.[0],
    write: (guess) => guess
  }),

  setup: ({ players, options, random }): State => ({
    secret: random.pick(words),
    rounds: options.rounds,
    round: 1,
    hunters: players.map(() => ({ clues: [], gone: false }))
  }),
  turn: due,

  play: (state, guess, { seat, emit }) => {
    const marks = mark(guess, state.secret)
    emit({ type: "guessed", seat, placed: marks.split("+").length - 1 })
    return update(state, seat, { clues: [...state.hunters[seat]!.clues, { guess, marks }] })
  },
  timeout: (state, { seat, emit }) => {
    emit({ type: "missed", seat })
    return update(state, seat, { clues: [...state.hunters[seat]!.clues, null] })
  },
  leave: (state, { seat }) => update(state, seat, { gone: true }),

  outcome: (state) => {
    const finders = seats(state, ({ clues }) => clues[state.round - 2]?.guess === state.secret)
    if (finders.length > 0) return Game.win(finders, `the word was ${state.secret}`)
    return state.round > state.rounds ? Game.draw(`nobody found ${state.secret}`) : undefined
  },

  view: ({ round, rounds, hunters }, seat): View => ({
    round: Math.min(round, rounds),
    rounds,
    clues: seat === null ? [] : hunters[seat]!.clues.filter((clue) => clue !== null)
  }),
  render: ({ round, rounds, clues }) =>
    [`Round ${round} of ${rounds}`, ...clues.flatMap(({ guess, marks }) => [`  ${guess}`, `  ${marks}`])].join("\n"),
  narrate: (event, _seat, players) =>
    `${players[event.seat]} ${event.type === "missed" ? "missed the round" : `placed ${event.placed} of 5 letters`}.`,

  bots: { random: ({ random }) => random.pick(words), strong }
})
