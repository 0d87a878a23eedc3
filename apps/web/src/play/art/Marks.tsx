import type { TicTacToe } from "@croupier/games"
import type { VNode } from "preact"
import { classes } from "../../common/text.ts"

export const Mark = ({ mark, ghost }: { mark: TicTacToe.Mark; ghost?: boolean }): VNode => (
  <svg class={classes("mark", mark, ghost && "ghost")} viewBox="0 0 100 100" aria-hidden="true">
    <path pathLength={1} d={mark === "x" ? "M26 25Q52 48 75 76M75 25Q48 50 25 75" : "M50 22a28 28 0 1 0 .1 0"} />
  </svg>
)

/** The stroke through a winning line, from one cell of the board to another. */
export const Strike = ({ from, to }: { from: number; to: number }): VNode => {
  const [x, y] = [from % 3, Math.floor(from / 3)]
  const [dx, dy] = [(to % 3) - x, Math.floor(to / 3) - y]
  return (
    <svg class="mark strike" viewBox="-.5 -.5 3 3" role="img" aria-label="The winning line">
      <path pathLength={1} d={`M${x - dx * 0.18} ${y - dy * 0.18}l${dx * 1.36} ${dy * 1.36}`} />
    </svg>
  )
}

export const Die = ({ pips }: { pips: 3 | 5 }): VNode => (
  <svg class="die" viewBox="0 0 60 60" aria-hidden="true">
    <rect width="60" height="60" rx="12" />
    <path d={`M16 16h0M30 30h0M44 44h0${pips === 5 ? "M44 16h0M16 44h0" : ""}`} />
  </svg>
)
