import type * as Command from "effect/cli/Command"

export interface Entry {
  /** The line beside the command's name in `croupier --help`. */
  readonly summary: string
  /** Whether each flag can also be set as a `CROUPIER_*` variable. */
  readonly readsEnvironment?: boolean
  readonly load: () => Promise<{ readonly command: Command.Command.Any }>
}

/** Every command, in the order of `croupier --help`. Only the one that is run gets loaded. */
export const commands: Readonly<Record<string, Entry>> = {
  matches: { summary: "List past matches", load: () => import("./commands/matches.ts") }
}
