import { Bot } from "@croupier/game-kit"
import { games as bundled } from "@croupier/games"
import { formatDateTime } from "@croupier/journal"
import { Text } from "@croupier/observer/terminal"
import { Roster, Standings, Tournament } from "@croupier/tournament"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { writeFile } from "node:fs/promises"
import { constants } from "node:os"
import { join } from "node:path"
import { millis } from "../clientFlags.ts"
import { fail } from "../Failure.ts"
import { findGame } from "../findGame.ts"
import * as Flags from "../flags.ts"
import { json } from "../history/output.ts"
import { portFailure } from "../portFailure.ts"
import { nextSignal } from "../Signals.ts"
import { Progress } from "../tournament/Progress.ts"
import { reportLines } from "../tournament/report.ts"
import { protocolFor, waitFlags, waitingFor } from "../tournament/waiting.ts"

const mostEntrants = 500

const repeated = (name: string, metavar: string, description: string): Flag.Flag<ReadonlyArray<string>> =>
  Flag.String(name).pipe(Flag.withMetavar(metavar), Flag.withDescription(description), Flag.atLeast(0))

const count = (name: string, most: number, usual: number, description: string): Flag.Flag<number> =>
  Flags.integer(name, 1, most).pipe(Flag.withDescription(description), Flag.withDefault(usual))

const flags = {
  game: Argument.String("GAME").pipe(Argument.withDescription("A bundled game's name, or a game's file")),
  bots: repeated(
    "bot",
    "ENTRANT",
    "strong, random, or a command with {host} {port} {name}; NAME: may come first; may be repeated"
  ),
  rosters: repeated("roster", "FILE", "A file with an entrant on each line"),
  games: count("games", 100_000, 100, "How many games in all (default: 100)"),
  seed: Flags.maybe(
    Flag.withMetavar(Flag.String("seed"), "TEXT"),
    "Fixes the seats and the cards (default: a secret one)"
  ),
  parallel: Flags.maybe(
    Flags.integer("parallel", 1, 256),
    "How many tables play at once (default: 4, or 16 with --wait)"
  ),
  protocol: Flags.maybe(
    Flag.Literals("protocol", ["assignment", "native"]),
    "What programs speak; by default the game's assignment protocol, if it has one"
  ),
  option: Flag.withDescription(
    Flags.pairs("option"),
    "An option for every table, such as rounds=50 or seats=4; may be repeated"
  ),
  moveTimeout: Flags.maybe(millis("move-timeout"), "The time for a move (default: the game's own, or 2s)"),
  connectTimeout: Flags.maybe(
    millis("connect-timeout"),
    "The time for a program to ask for its next seat (default: 10s)"
  ),
  strikes: count(
    "strikes",
    100_000,
    10,
    "Withdraw an entrant that misses the clock in this many games in a row (default: 10)"
  ),
  wait: waitFlags(mostEntrants),
  data: Flags.maybe(Flags.givenData, "The folder for the journal and the results (default: a new one in .croupier)"),
  json: Flags.json,
  csv: Flags.toggle("csv", "Print the standings as CSV")
}

const save = (file: string, text: string): Effect.Effect<boolean> =>
  Effect.isSuccess(Effect.tryPromise(() => writeFile(file, text)))

export const command = Command.make(
  "tournament",
  flags,
  Effect.fnUntraced(function* (given) {
    if (given.json && given.csv) return yield* fail("Choose --json or --csv; the data folder gets both.")
    const game = yield* findGame(given.game)
    const lines = [
      ...given.bots.map((text) => ({ text, origin: `--bot ${JSON.stringify(text)}` })),
      ...(yield* Effect.forEach(given.rosters, Roster.linesOf)).flat()
    ]
    if (lines.length > mostEntrants) return yield* fail(`A tournament lists at most ${mostEntrants} entrants.`)
    if (lines.length === 0 && given.wait.count === undefined) {
      return yield* fail("Nobody is entered; name the entrants with --bot or --roster, or let them come with --wait.")
    }
    const entrants = yield* Roster.read(lines, Bot.levels(game))
    const progress = new Progress(process.stderr, given.games)
    const wait = yield* waitingFor(game, given.protocol, given.wait, progress)
    const name = `tournament-${formatDateTime(Date.now()).replace(" ", "-").replaceAll(":", "")}`
    const data = given.data ?? join(Flags.defaultData, `${name}-${process.pid}`)

    const signal = yield* Effect.forkChild(nextSignal, { startImmediately: true })
    const stop = Effect.map(Fiber.join(signal), (received) => {
      process.exitCode = 128 + constants.signals[received]
      return "it was interrupted"
    })
    const report = yield* Tournament.run({
      ...given,
      game,
      entrants,
      wait,
      data,
      stop,
      // A program that connects by itself sits at one table at most, and thinks on its own machine.
      parallel: given.parallel ?? (wait ? 16 : 4),
      protocol: yield* protocolFor(game, given.protocol),
      options: { ...given.option, ...(given.moveTimeout && { clock: `${given.moveTimeout}ms` }) },
      connectMillis: given.connectTimeout ?? 10_000,
      onNews: (news) => progress.say(news),
      onProgress: (played) => progress.show(played)
    }).pipe(Effect.catchTag("PortError", portFailure), Effect.ensuring(Effect.sync(() => progress.end())))
    if (report.stopped !== null) process.exitCode ??= 1

    const [asJson, asCsv] = [`${json(report)}\n`, Standings.toCsv(report.standings)]
    const stem = join(data, given.data === undefined ? "standings" : name)
    const saved = (yield* save(`${stem}.json`, asJson)) && (yield* save(`${stem}.csv`, asCsv))
    if (!saved) progress.say(`The standings could not be saved in ${data}.`)
    const context = { game, file: bundled.includes(game) ? undefined : given.game, saved: saved ? stem : undefined }
    const { table, notes } = reportLines(report, context)
    if (given.json || given.csv) {
      process.stdout.write(given.json ? asJson : asCsv)
      Text.print(process.stderr, notes)
    } else Text.print(process.stdout, [...table, [], ...notes])
  })
)
