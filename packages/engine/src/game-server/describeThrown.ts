import { printableLines } from "@croupier/otp/printable"
import { inspect } from "node:util"

/** What a game's code threw, with its stack, for the log. It may quote a player's move, so it is made printable. */
export const describeThrown = (thrown: unknown): string => printableLines(inspect(thrown))
