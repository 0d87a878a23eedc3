import { Game } from "@croupier/game-kit"
import { games } from "@croupier/games"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { existsSync, mkdirSync, writeFileSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import { fail, Failure } from "../Failure.ts"
import { hint } from "../hint.ts"
import { scaffold } from "../scaffold.ts"

/** "Café_Wars" is played as `cafe-wars`. */
const gameName = (folder: string): string =>
  basename(resolve(folder))
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[^\p{Letter}\d]+/gu, "-")
    .replace(/^-|-$/g, "")

export const command = Command.make(
  "new",
  { folder: Argument.String("NAME").pipe(Argument.withDescription("The game's name, and the folder to write it in")) },
  Effect.fnUntraced(function* ({ folder }) {
    const name = gameName(folder)
    if (folder.trim() === "" || !Game.isName(name)) {
      return yield* fail("A game's name is up to 64 letters from a to z, digits and hyphens, such as my-game.")
    }
    if (games.some((game) => game.name === name)) return yield* fail(`${name} is built in; choose another name.`)
    const files = Object.entries(scaffold(name)).map(([file, text]) => ({ path: join(folder, file), text }))
    const taken = files.find(({ path }) => existsSync(path))
    if (taken) return yield* fail(`${taken.path} already exists; choose another name.`)

    yield* Effect.try({
      try: () => {
        mkdirSync(folder, { recursive: true })
        for (const { path, text } of files) writeFileSync(path, text, { flag: "wx" })
      },
      catch: (error) => new Failure({ message: `Cannot write in ${folder} (${(error as Error).message}).` })
    })

    const [game, test] = [join(folder, "game.ts"), join(folder, "game.test.ts")]
    yield* Console.log(`Wrote ${game} and ${test}.

Check it against the contract, and run its tests:
  ${hint("check", game)}
  ${hint("check", test)}
Serve it:
  ${hint("start", "--game", game)}
Play it, in another terminal:
  ${hint("play", name)}`)
  })
)
