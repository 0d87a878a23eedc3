import type { Game } from "@croupier/game-kit"
import type { View } from "./rules.ts"

export const help = `Take turns to mark a cell. Three of your marks in a row, a column or a diagonal win.
A move is a cell's number, 0 to 8, row by row.`

export const render = ({ board, x, o }: View, seat: Game.Seat | null): string => {
  const cells = board.map((mark, cell) => ` ${mark?.toUpperCase() ?? cell} `)
  const [top, middle, bottom] = [0, 3, 6].map((first) => cells.slice(first, first + 3).join("│"))
  const you = (owner: Game.Seat): string => (owner === seat ? " (you)" : "")
  return [`${top}   X  ${x}${you(0)}`, "───┼───┼───", `${middle}   O  ${o}${you(1)}`, "───┼───┼───", bottom].join("\n")
}
