import { Game } from "@croupier/game-kit"

export type Mark = "x" | "o"
export type Board = ReadonlyArray<Mark | null>

const lines = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) => Array.from(line, Number))

export const other = (mark: Mark): Mark => (mark === "x" ? "o" : "x")

export const freeCells = (board: Board): Array<number> => [...board.keys()].filter((cell) => board[cell] === null)

export const lineOf = (board: Board, mark: Mark): ReadonlyArray<number> | undefined =>
  lines.find((line) => line.every((cell) => board[cell] === mark))

const newRound = ([x = null, o = null]: ReadonlyArray<string | null>, rematch: number) => {
  const board: Board = Array(9).fill(null)
  const first = (rematch % 2 === 0 ? "x" : "o") as Mark
  return { board, x, o, first, next: first, finished: false, winner: null as Mark | "draw" | null }
}

export const ticTacToe = Game.make({
  name: "tic-tac-toe",
  players: 2,
  move: Game.integer(0, 8),
  abandonOnLeave: true,

  setup: ({ players, rematch }) => newRound(players, rematch),
  waiting: newRound,
  turn: ({ next }) => (next === "x" ? 0 : 1),
  legal: ({ board }) => freeCells(board),

  play: (state, cell) => {
    if (state.board[cell] !== null) return Game.illegal(`Cell ${cell} is taken`)
    const board = state.board.with(cell, state.next)
    const winner = lineOf(board, state.next) ? state.next : board.includes(null) ? null : "draw"
    return { ...state, board, next: other(state.next), finished: winner !== null, winner }
  },

  timeout: (state) => ({ ...state, finished: true, winner: other(state.next) }),

  outcome: (state) => {
    const { board, winner } = state
    if (winner === null) return undefined
    if (winner === "draw") return Game.draw("the board is full")
    const reason = lineOf(board, winner) ? "three in a row" : `${state[other(winner)]} ran out of time`
    return Game.win(winner === "x" ? 0 : 1, reason)
  }
})

export type View = Game.ViewOf<typeof ticTacToe>
