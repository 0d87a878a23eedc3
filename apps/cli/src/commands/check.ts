import { Game } from "@croupier/game-kit"
import { check, describeReport } from "@croupier/game-kit/testing"
import { printable } from "@croupier/otp/printable"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { createContext, Script } from "node:vm"
import { compile, thrownAt } from "../compile.ts"
import { fail } from "../Failure.ts"
import * as Flags from "../flags.ts"
import { loadGame } from "../loadGame.ts"

/** A script's timeout is the one way in which Node can stop a loop on its own thread. */
const watchdog = (limit: Duration.Duration): ((match: () => void) => boolean) => {
  const script = new Script("match()")
  const context = createContext()
  return (match) => {
    context.match = match
    try {
      script.runInContext(context, { timeout: Duration.toMillis(limit), displayErrors: false })
      return true
    } catch (error) {
      if (Predicate.hasProperty(error, "code") && error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false
      throw error
    }
  }
}

/** Runs a file of `node:test` tests in a process of its own, where they report and set the status as usual. */
const runTests = Effect.fnUntraced(function* (file: string) {
  const flags = [...process.execArgv, "--enable-source-maps", "--test-reporter=spec"]
  const compiled = yield* compile(file)
  const [status] = yield* Effect.promise((signal) =>
    once(spawn(process.execPath, [...flags, compiled], { stdio: "inherit", signal }), "close")
  )
  process.exitCode = status ?? 1
}, Effect.scoped)

export const command = Command.make(
  "check",
  {
    file: Argument.String("FILE").pipe(
      Argument.withDescription("A game to check against the contract, or a *.test.ts file to run")
    ),
    games: Flags.integer("games", 1, 10_000_000).pipe(
      Flag.withDescription("How many games to play"),
      Flag.withDefault(2000)
    ),
    seed: Flag.String("seed").pipe(
      Flag.withDescription("Any text; the same seed plays the same games"),
      Flag.withDefault("check")
    ),
    option: Flag.withDescription(Flags.pairs("option"), "One of the game's own options; may be repeated"),
    maxMoves: Flags.integer("max-moves", 1, 10_000_000).pipe(
      Flag.withDescription("A game with more moves counts as one that never ends"),
      Flag.withDefault(10_000)
    ),
    maxTime: Flags.duration("max-time").pipe(
      Flag.withDescription("A game that computes for longer counts as hung"),
      Flag.withDefault(Duration.seconds(20))
    ),
    json: Flags.json
  },
  Effect.fnUntraced(function* ({ file, games, seed, option: options, maxMoves, maxTime, json }) {
    if (/\.test\.m?[jt]s$/.test(file)) return yield* runTests(file)
    const game = yield* loadGame(file)
    const read = Game.readOptions(game, options)
    if (Result.isFailure(read)) return yield* fail(`${read.failure}.`)

    // The check never yields, so a handler for these would never be called.
    process.removeAllListeners("SIGINT").removeAllListeners("SIGTERM")
    const report = check(game, { games, seed, options, maxMoves, watchdog: watchdog(maxTime) })
    const at = thrownAt(report.failure?.cause)
    if (json) {
      const failure = report.failure ? { ...report.failure, cause: undefined, at } : null
      yield* Console.log(JSON.stringify({ ...report, failure }))
    } else {
      const lines = [...describeReport(report).split("\n"), ...(at === undefined ? [] : ["", `Thrown at ${at}`])]
      yield* Console.log(lines.map(printable).join("\n"))
    }
    if (report.failure) process.exitCode = 1
  })
)
