import { Game } from "@croupier/game-kit"

export interface State {
  readonly sticks: number
  readonly next: number
}

/** Take one to three sticks; the last one wins. Tests change one rule at a time. */
export const sticks = (changes: Partial<Game.Rules<State, number, unknown, string, { sticks: number }>> = {}) =>
  Game.make({
    name: "sticks",
    players: { min: 2, max: 3 },
    options: { sticks: Game.option(Game.integer(1, 99), 15) },
    move: Game.integer(1, 3),
    setup: ({ options }): State => ({ sticks: options.sticks, next: 0 }),
    turn: (state) => state.next,
    legal: (state) => [1, 2, 3].filter((count) => count <= state.sticks),
    play: take,
    outcome: (state) => (state.sticks === 0 ? Game.win(state.next, "took the last stick") : undefined),
    ...changes
  })

export const take = (state: State, count: number, { seat, players }: Game.Turn): State | Game.Illegal =>
  count > state.sticks
    ? Game.illegal("Too many")
    : { sticks: state.sticks - count, next: count === state.sticks ? seat : (seat + 1) % players.length }
