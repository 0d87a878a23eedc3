import { Game } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import { pathToFileURL } from "node:url"
import { compile, describeThrown } from "./compile.ts"
import { fail, Failure } from "./Failure.ts"

/** Loads the game that a TypeScript or JavaScript file exports. Load one at a time. */
export const loadGame = (file: string): Effect.Effect<Game.Any, Failure> =>
  Effect.gen(function* () {
    const compiled = yield* compile(file)
    // So that a crash report points into the author's own file.
    process.setSourceMapsEnabled(true)
    const exported: Readonly<Record<string, unknown>> = yield* Effect.tryPromise({
      try: () => import(pathToFileURL(compiled).href),
      catch: (error) => new Failure({ message: `${file} could not be loaded: ${describeThrown(error)}` })
    })
    const games = Game.isGame(exported.default) ? [exported.default] : Object.values(exported).filter(Game.isGame)
    if (games.length === 1) return games[0]!
    const problem = games.length === 0 ? "exports no game" : "exports several games"
    return yield* fail(`${file} ${problem}; it needs one "export default Game.make({ ... })".`)
  }).pipe(Effect.scoped)
