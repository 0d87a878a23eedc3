import type { Bot } from "@croupier/game-kit"
import { type Board, freeCells, lineOf, type Mark, other, type View } from "./rules.ts"

/** What taking a cell is worth with best play: above 0 for a win, the sooner the higher, and below 0 for a loss. */
const worth = (board: Board, mark: Mark, cell: number, floor: number, ceiling: number): number => {
  const next = board.with(cell, mark)
  const replies = freeCells(next)
  if (lineOf(next, mark)) return 1 + replies.length
  if (replies.length === 0) return 0
  let worst = ceiling
  for (const reply of replies) {
    worst = Math.min(worst, -worth(next, other(mark), reply, -worst, -floor))
    if (worst <= floor) break
  }
  return worst
}

/** Minimax with alpha-beta cuts. It picks at random among the best cells, so that its games vary. */
export function* strong({ view, legal, random }: Bot.Sight<View, number, string>): Bot.Thought<number> {
  // Every opening draws with best play, and it is by far the longest search.
  if (legal.length === 9) return random.pick(legal)
  const values: Array<number> = []
  for (const cell of legal) {
    values.push(worth(view.board, view.next, cell, -10, 10))
    yield
  }
  const top = Math.max(...values)
  return random.pick(legal.filter((_, index) => values[index] === top))
}
