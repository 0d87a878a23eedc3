import { Saboteur, styleFor } from "@croupier/terminal"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { millis, patience, seed } from "../clientFlags.ts"
import * as Flags from "../flags.ts"
import * as Output from "../history/output.ts"

export const command = Command.make(
  "saboteur",
  {
    ...Flags.address,
    only: Flags.maybe(Flag.String("only"), "Run only the trials with this text in their names"),
    clock: Flags.maybe(millis("clock"), "The server's move clock (default: 2s)"),
    patience,
    seed,
    json: Flags.json
  },
  Effect.fnUntraced(function* ({ json, ...options }) {
    const style = styleFor(process.stdout)
    const onFinding = (finding: Saboteur.Finding): Effect.Effect<void> =>
      Console.log(Saboteur.renderFinding(finding, style))
    const report = yield* Saboteur.run(json ? options : { ...options, onFinding })
    yield* Console.log(json ? Output.json(report) : Saboteur.renderSummary(report, style))
    if (report.misbehaved) process.exitCode = 1
  })
)
