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
  start: { summary: "Start the node", readsEnvironment: true, load: () => import("./commands/start.ts") },
  play: { summary: "Play a game against bots or friends", load: () => import("./commands/play.ts") },
  client: { summary: "Talk to any server of the three protocols", load: () => import("./commands/client.ts") },
  bot: { summary: "Fill seats with bots", load: () => import("./commands/bot.ts") },
  tournament: { summary: "Run bots against each other and rank them", load: () => import("./commands/tournament.ts") },
  referee: { summary: "Check your Love Letter server against the rules", load: () => import("./commands/referee.ts") },
  saboteur: { summary: "Try to cheat and break your Love Letter server", load: () => import("./commands/saboteur.ts") },
  matches: { summary: "List past matches", load: () => import("./commands/matches.ts") },
  replay: { summary: "Show a past match, and check it against its rules", load: () => import("./commands/replay.ts") },
  new: { summary: "Start a game of your own", load: () => import("./commands/new.ts") },
  check: { summary: "Test a game against the contract", load: () => import("./commands/check.ts") },
  repl: {
    summary: "Attach to a running node: its tree, its processes, and JavaScript",
    load: () => import("./commands/repl.ts")
  },
  top: { summary: "Watch a node's tree and busiest processes", load: () => import("./commands/top.ts") }
}
