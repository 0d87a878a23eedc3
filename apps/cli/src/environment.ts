import type * as Command from "effect/cli/Command"
import * as CommandSpec from "effect/cli/CommandSpec"
import * as Option from "effect/Option"

export interface Setting {
  readonly flag: string
  readonly variable: string
  readonly value: string
}

/** The flags that `args` leaves out and the environment sets: `--web-port` is `CROUPIER_WEB_PORT`. */
export const fromEnvironment = (
  command: Command.Command.Any,
  args: ReadonlyArray<string>,
  environment: NodeJS.ProcessEnv
): Array<Setting> => {
  const given = new Set(args.filter((arg) => arg.startsWith("-")).map((arg) => arg.replace(/^-+|=.*/gs, "")))
  const { flags } = Option.getOrThrow(CommandSpec.resolve(command, [command.name], { builtIns: [] }))
  return flags.flatMap(({ name, aliases }) => {
    const variable = `CROUPIER_${name.toUpperCase().replaceAll("-", "_")}`
    const value = environment[variable]?.trim()
    const overridden = [name, `no-${name}`, ...aliases].some((spelling) => given.has(spelling.replace(/^-+/, "")))
    return value && !overridden ? [{ flag: name, variable, value }] : []
  })
}
