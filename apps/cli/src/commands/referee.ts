import { Referee, styleFor } from "@croupier/terminal"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { patience, seed } from "../clientFlags.ts"
import * as Flags from "../flags.ts"
import * as Output from "../history/output.ts"

export const command = Command.make(
  "referee",
  {
    ...Flags.address,
    games: Flags.integer("games", 1, 10_000).pipe(Flag.withDescription("How many games to play"), Flag.withDefault(50)),
    patience,
    seed,
    json: Flags.json
  },
  Effect.fnUntraced(function* ({ json, ...options }) {
    const report = yield* Referee.run(options)
    yield* Console.log(json ? Output.json(report) : Referee.render(report, styleFor(process.stdout)))
    if (report.fault !== null) process.exitCode = 1
  })
)
