import { printableLines } from "@croupier/otp/printable"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Cause from "effect/Cause"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Predicate from "effect/Predicate"
import { constants } from "node:os"
import manifest from "../../../package.json" with { type: "json" }
import { commands } from "./commands.ts"
import { fromEnvironment, type Setting } from "./environment.ts"
import { fail } from "./Failure.ts"
import { type Signal, Waiters } from "./Signals.ts"
import { explainUsage } from "./usage.ts"

type Subcommand = Command.Command<string, unknown, object, unknown, NodeServices.NodeServices | Waiters>

/** Under `npm start` one Ctrl-C arrives twice, from the terminal and from npm, within this many milliseconds. */
const echoWindow = 250

const load = (name: string): Effect.Effect<Subcommand> =>
  Effect.map(Effect.promise(commands[name]!.load), ({ command }) =>
    Command.withDescription(command as Subcommand, command.description ?? commands[name]!.summary)
  )

const parseAndRun = (
  subcommands: ReadonlyArray<Subcommand>,
  args: ReadonlyArray<string>,
  builtIn: GlobalFlag.BuiltIn,
  settings: ReadonlyArray<Setting> = []
): Effect.Effect<void, unknown, NodeServices.NodeServices | Waiters> =>
  Command.runWith(Command.withSubcommands(Command.make("croupier"), subcommands), {
    version: manifest.version,
    renderErrors: false
  })(args).pipe(
    Effect.catch((error) =>
      CliError.isCliError(error) && error._tag === "ShowHelp" && error.errors[0]
        ? fail(explainUsage(error.errors[0], error.commandPath, settings))
        : Effect.fail(error)
    ),
    Effect.provideService(CliConfig.CliConfig, { builtIns: [GlobalFlag.Help, builtIn] }),
    // A mistake gets its sentence alone, without the page of help that effect/cli puts before it.
    Effect.provideService(CliOutput.Presenter, {
      present: (event) =>
        event._tag === "Help" && event.reason === "Requested" ? CliOutput.defaultPresenter.present(event) : Effect.void
    })
  )

const dispatch = Effect.fnUntraced(function* (name: string, args: ReadonlyArray<string>) {
  const names = Object.keys(commands)
  if (name === "--completions") {
    return yield* parseAndRun(yield* Effect.forEach(names, load), [name, ...args], GlobalFlag.Completions)
  }
  if (!names.includes(name)) {
    // Bare names are enough for effect/cli to suggest the nearest.
    const bare = names.map((name) => Command.make(name) as Command.Command.Any as Subcommand)
    return yield* parseAndRun(bare, [name], GlobalFlag.Completions)
  }
  const command = yield* load(name)
  const settings = commands[name]!.readsEnvironment ? fromEnvironment(command, args, process.env) : []
  const preset = settings.map(({ flag, value }) => `--${flag}=${value}`)
  yield* parseAndRun([command], [name, ...preset, ...args], GlobalFlag.LogLevel, settings)
})

/** An expected failure is its message. Anything else is a bug, and keeps its stack. */
const describe = (cause: Cause.Cause<unknown>): string => {
  const error = Cause.squash(cause)
  if (Predicate.isTagged(error, "ApplicationFailed")) {
    return "The node's processes crashed too often to be restarted again; the log above says why."
  }
  const expected = !Cause.hasDies(cause) && Predicate.hasProperty(error, "message") && error.message
  // A mistyped command line may be quoted back, database password and all.
  const text = (expected ? String(expected) : Cause.pretty(cause)).replace(
    /(postgres\w*:\/\/)(?!USER:PASSWORD@).*@/gi,
    "$1***@"
  )
  return printableLines(text)
}

/** Runs a command line to the end of the process: signals, a closed pipe, the failure's sentence and the status. */
export const run = (name: string, args: ReadonlyArray<string>): void => {
  const waiters = new Set<(signal: Signal) => void>()
  let interruptedStatus = 128 + constants.signals.SIGINT
  let firstSignalAt: number | undefined

  const keepAlive = setInterval(() => {}, 2 ** 31 - 1)
  const fiber = Effect.runFork(
    dispatch(name, args).pipe(Effect.provideService(Waiters, waiters), Effect.provide(NodeServices.layer))
  )

  const onSignal = (signal: Signal): void => {
    interruptedStatus = 128 + constants.signals[signal]
    if (firstSignalAt !== undefined) {
      if (performance.now() - firstSignalAt > echoWindow) process.exit(interruptedStatus)
      return
    }
    firstSignalAt = performance.now()
    if (waiters.size === 0) fiber.interruptUnsafe()
    for (const waiter of waiters) waiter(signal)
  }
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal)

  // The reader has all that it wants, as in `croupier matches | head`.
  const onOutputError = (error: NodeJS.ErrnoException): void => {
    interruptedStatus = error.code === "EPIPE" ? 0 : 1
    if (error.code !== "EPIPE") console.error(`croupier: Cannot write the output (${error.message}).`)
    fiber.interruptUnsafe()
  }
  process.stdout.once("error", onOutputError).on("error", () => {})
  process.stderr.on("error", () => {})

  fiber.addObserver((exit) => {
    clearInterval(keepAlive)
    if (Exit.isFailure(exit)) {
      const interrupted = Cause.hasInterruptsOnly(exit.cause)
      if (!interrupted) console.error(`croupier: ${describe(exit.cause)}`)
      process.exitCode = interrupted ? interruptedStatus : 1
    }
    process.stdout.write("", () => process.exit())
  })
}
