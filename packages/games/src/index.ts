import type { Dialect, Game } from "@croupier/game-kit"
import { dialect as loveLetterDialect, game as loveLetter } from "./love-letter/index.ts"
import { dialect as rpslsDialect, game as rpsls } from "./rpsls/index.ts"
import { game as ticTacToe } from "./tic-tac-toe/index.ts"

export * as LoveLetter from "./love-letter/index.ts"
export * as Rpsls from "./rpsls/index.ts"
export * as TicTacToe from "./tic-tac-toe/index.ts"
export { loveLetter, loveLetterDialect, rpsls, rpslsDialect, ticTacToe }

export const games: ReadonlyArray<Game.Any> = [rpsls, loveLetter, ticTacToe]

export const dialects: ReadonlyArray<Dialect.Dialect> = [rpslsDialect, loveLetterDialect]
