import { Game } from "@croupier/game-kit"
import { strong } from "./bot.ts"
import { ticTacToe, type View } from "./rules.ts"
import { help, render } from "./text.ts"

export { type Board, lineOf, type Mark, type View } from "./rules.ts"

export const game: Game.Game<View, number, View, string> = Game.make({
  ...ticTacToe.rules,
  help,
  render,
  bots: { strong }
})
