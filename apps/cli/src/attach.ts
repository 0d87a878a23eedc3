import type { ObserverError } from "@croupier/observer"
import * as Terminal from "@croupier/observer/terminal"
import * as Flag from "effect/cli/Flag"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Flags from "./flags.ts"
import { hint } from "./hint.ts"

export const node: Flag.Flag<string | undefined> = Flags.givenData.pipe(
  Flag.withDescription("The node's data folder; without it, the node that runs here, or else your only one"),
  Flag.withDefault(undefined)
)

export const attach = (folder: string | undefined): Effect.Effect<Terminal.Connection, ObserverError, Scope.Scope> =>
  Terminal.attach({
    folder,
    likely: [Flags.defaultData, "."],
    howToStart: folder === undefined ? hint("start") : hint("start", "--data", folder)
  })
