import { games } from "@croupier/games"
import * as Effect from "effect/Effect"
import { existsSync } from "node:fs"
import { fail } from "./Failure.ts"

/** A bundled game by its name, or else the game in a file. */
export const findGame = Effect.fnUntraced(function* (nameOrFile: string) {
  const bundled = games.find(({ name }) => name === nameOrFile.trim().toLowerCase())
  if (bundled !== undefined) return bundled
  if (!existsSync(nameOrFile)) {
    return yield* fail(
      `There is no game ${nameOrFile}: choose ${games.map(({ name }) => name).join(", ")}, or give a game's file.`
    )
  }
  const { loadGame } = yield* Effect.promise(() => import("./loadGame.ts"))
  return yield* loadGame(nameOrFile)
})
