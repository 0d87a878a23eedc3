import { Bot, type Game } from "@croupier/game-kit"
import * as Effect from "effect/Effect"
import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { quote } from "shlex"
import { temporaryFolder } from "../../../test/support.ts"
import { Roster, Tournament } from "../src/index.ts"
import { limit } from "./time.ts"

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url))

export const entrantFile = path("entrant.mjs")
export const exampleFile = path("../../../examples/love-letter-bot/bot.py")
export const example = `python3 ${quote(exampleFile)} {host} {port} {name}`

export const program = (quirks = "", login = "{name}", port = "{port}") =>
  `${quote(process.execPath)} ${quote(entrantFile)} ${port} ${login} ${quirks}`

export const roster = (lines: Array<string>, levels: ReadonlyArray<string> = ["random", "strong"]) =>
  Roster.read(
    lines.map((text) => ({ text, origin: "The line" })),
    levels
  )

export const hold = async (game: Game.Any, lines: Array<string>, { time, ...options } = {}) => {
  const report = await (time?.run ?? Effect.runPromise)(
    Tournament.run({
      game,
      entrants: Effect.runSync(roster(lines, Bot.levels(game))),
      games: 4,
      data: temporaryFolder(),
      seed: "7",
      parallel: 1,
      protocol: Tournament.dialectOf(game) ?? "native",
      connectMillis: 6 * limit,
      strikes: 10,
      ...options,
      options: { clock: `${limit}ms`, ...options.options }
    })
  )
  return { ...report, of: Object.fromEntries(report.standings.map((standing) => [standing.name, standing])) }
}

/** A process whose parent has gone may stay a zombie where nothing reaps it. */
export const isRunning = (pid: number) => {
  try {
    process.kill(pid, 0)
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))
  } catch {
    return false
  }
}
