import * as Terminal from "@croupier/observer/terminal"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { attach, node } from "../attach.ts"
import * as Flags from "../flags.ts"

const lines = Flag.String("eval").pipe(
  Flag.withAlias("e"),
  Flag.withMetavar("LINE"),
  Flag.withDescription("Run this line and exit; may be repeated"),
  Flag.atLeast(0)
)

export const command = Command.make(
  "repl",
  { data: node, lines, json: Flags.json },
  Effect.fnUntraced(function* ({ data, lines, json }) {
    const connection = yield* attach(data)
    if (lines.length > 0) yield* Effect.forEach(lines, (line) => Terminal.runLine(connection, line, json))
    else if (process.stdin.isTTY) yield* Terminal.runPrompt(connection, json)
    else yield* Terminal.runPiped(connection, json)
  }, Effect.scoped)
)
