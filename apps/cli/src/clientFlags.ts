/** Flags that the commands which connect to a server have in common. */
import * as Flag from "effect/cli/Flag"
import * as Duration from "effect/Duration"
import * as Flags from "./flags.ts"

export const millis = (name: string): Flag.Flag<number> => Flag.map(Flags.duration(name), Duration.toMillis)

export const defaultHost = "127.0.0.1"

export const host: Flag.Flag<string> = Flag.String("host").pipe(
  Flag.withDescription("The server's address"),
  Flag.withDefault(defaultHost)
)

export const roomOptions: Flag.Flag<Record<string, string>> = Flag.withDescription(
  Flags.pairs("option"),
  "An option for a new room, such as rounds=3 or seats=4; may be repeated"
)

export const seed: Flag.Flag<string | undefined> = Flags.maybe(
  Flag.String("seed"),
  "Any text; the same seed makes the same choices"
)

export const patience: Flag.Flag<number | undefined> = Flags.maybe(
  millis("patience"),
  "How long to wait for a line that is due (default: 1.5s)"
)
