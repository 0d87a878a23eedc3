// Nothing is hidden, so there is no `view`, and the general search bot plays it as `strong`.
import { Game } from "effect-croupier/game-kit"

const columns = [1, 2, 3, 4, 5, 6, 7]
const height = 6
const discs = ["X", "O"]

export interface State {
  /** From left to right, each with the seats of its discs from the bottom up. */
  readonly stacks: ReadonlyArray<ReadonlyArray<Game.Seat>>
  readonly next: Game.Seat
  readonly winner: Game.Seat | null
}

/** Whether the top disc of a stack is one of four in a line. */
const connects = (stacks: State["stacks"], x: number): boolean => {
  const y = stacks[x]!.length - 1
  const run = (dx: number, dy: number): number => {
    let length = 0
    while (stacks[x + dx * (length + 1)]?.[y + dy * (length + 1)] === stacks[x]![y]) length++
    return length
  }
  return run(0, -1) >= 3 || [-1, 0, 1].some((slope) => run(1, slope) + run(-1, -slope) >= 3)
}

export default Game.make({
  name: "connect-four",
  help: "Drop a disc into a column, 1 to 7. Four of yours in a row, a column or a diagonal win.",
  players: 2,
  clock: "30 seconds",
  move: Game.integer(1, 7),

  setup: ({ rematch }): State => ({ stacks: columns.map(() => []), next: rematch % 2, winner: null }),
  turn: (state) => state.next,
  legal: (state) => columns.filter((column) => state.stacks[column - 1]!.length < height),

  play: (state, column, { seat }) => {
    const stack = state.stacks[column - 1]!
    if (stack.length === height) return Game.illegal(`Column ${column} is full`)
    const stacks = state.stacks.with(column - 1, [...stack, seat])
    return { stacks, next: 1 - seat, winner: connects(stacks, column - 1) ? seat : null }
  },

  outcome: ({ stacks, winner }) => {
    if (winner !== null) return Game.win(winner, "four in a line")
    return stacks.every((stack) => stack.length === height) ? Game.draw("the board is full") : undefined
  },

  render: ({ stacks }, _seat, players) => {
    const row = (y: number): string => stacks.map((stack) => (y < stack.length ? discs[stack[y]!] : "·")).join(" ")
    const rows = Array.from({ length: height }, (_, fromTop) => row(height - 1 - fromTop))
    return [...rows, columns.join(" "), players.map((name, seat) => `${discs[seat]} ${name}`).join("   ")].join("\n")
  }
})
