import * as Terminal from "@croupier/observer/terminal"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { attach, node } from "../attach.ts"
import * as Flags from "../flags.ts"

export const command = Command.make("top", { data: node, json: Flags.json }, ({ data, json }) =>
  Effect.scoped(Effect.flatMap(attach(data), (connection) => Terminal.runLine(connection, "top", json)))
)
