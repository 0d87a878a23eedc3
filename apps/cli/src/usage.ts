import type * as CliError from "effect/cli/CliError"
import type { Setting } from "./environment.ts"
import { hint } from "./hint.ts"

/** A mistake on the command line, as one sentence. */
export const explainUsage = (
  error: CliError.NonShowHelpErrors,
  path: ReadonlyArray<string>,
  settings: ReadonlyArray<Setting>
): string => {
  const seeHelp = `see: ${path.length > 1 ? hint(...path.slice(1), "--help") : hint("help")}`
  const cure = ([nearest]: ReadonlyArray<string>): string => (nearest ? `did you mean ${nearest}?` : seeHelp)
  switch (error._tag) {
    case "UnknownSubcommand":
      return `There is no command "${error.subcommand}"; ${cure(error.suggestions)}`
    case "UnrecognizedOption":
      return path.length > 1
        ? `${path.at(-1)} has no flag ${error.option}; ${cure(error.suggestions)}`
        : `Name a command before ${error.option}; ${seeHelp}`
    case "MissingArgument":
      return `${path.at(-1)} needs ${error.argument.toUpperCase()}; ${seeHelp}`
    case "MissingOption":
      return `${path.at(-1)} needs --${error.option}; ${seeHelp}`
    case "UnexpectedArgument":
      return `${path.at(-1)} does not expect "${error.arguments.join(" ")}"; ${seeHelp}`
    case "InvalidValue": {
      const variable = settings.find(({ flag }) => flag === error.option)?.variable
      const source = error.kind === "argument" ? error.option.toUpperCase() : (variable ?? `--${error.option}`)
      const problem = error.value === "" ? "needs a value" : `cannot be "${error.value}"`
      return `${source} ${problem}; expected ${error.expected.replace(/^Expected:? /, "")}.`
    }
    default:
      return `${error.message}; ${seeHelp}`
  }
}
