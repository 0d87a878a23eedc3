import { LineClient } from "@croupier/terminal"
import * as Command from "effect/cli/Command"
import * as Flags from "../flags.ts"

export const command = Command.make("client", Flags.address, (address) =>
  LineClient.run({ ...address, input: process.stdin, output: process.stdout })
)
