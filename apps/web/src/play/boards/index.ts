import { anyGame } from "./AnyGame.tsx"
import { loveLetter } from "./LoveLetter.tsx"
import { rpsls } from "./Rpsls.tsx"
import type { Stage } from "./Stage.ts"
import { ticTacToe } from "./TicTacToe.tsx"

const stages = new Map<string, Stage>([
  ["love-letter", loveLetter],
  ["rpsls", rpsls],
  ["tic-tac-toe", ticTacToe]
])

export const stageOf = (game: string): Stage => stages.get(game) ?? anyGame
