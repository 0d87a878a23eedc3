import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Result from "effect/Result"
import * as Rules from "./audit/assignment.ts"
import { Breach } from "./audit/findings.ts"
import { playGame } from "./audit/honest.ts"
import { Judge } from "./audit/Judge.ts"
import { logInMany } from "./audit/Peer.ts"
import { resolve, type ServerOptions, timeLimit } from "./audit/server.ts"
import type { Style } from "./Style.ts"
import type { TerminalError } from "./TerminalError.ts"

export interface Options extends ServerOptions {
  readonly games: number
}

export interface Fault {
  readonly game: number
  readonly round: number
  readonly who: string
  readonly expected: string
  readonly saw: string
  readonly because: string
  /** The round's deal and moves, up to the faulty line. */
  readonly story: ReadonlyArray<string>
}

export interface Report {
  /** Games followed to their end. */
  readonly games: number
  readonly rounds: number
  readonly moves: number
  /** Where the assignment is silent and the server differs from Croupier. */
  readonly warnings: ReadonlyArray<string>
  readonly fault: Fault | null
}

/** Takes all five seats at a Love Letter server on this machine, and plays until a line breaks the rules. */
export const run = Effect.fnUntraced(
  function* (options: Options): Effect.fn.Return<Report, TerminalError> {
    const target = yield* resolve(options)
    const warnings = new Set<string>()
    const totals = { games: 0, rounds: 0, moves: 0 }
    for (let game = 1; game <= options.games; game++) {
      let judge = undefined as Judge | undefined
      const result = yield* Effect.gen(function* () {
        judge = new Judge(yield* logInMany(target, Rules.ids.length), (message) => warnings.add(message))
        yield* judge.deal()
        yield* playGame(judge)
      }).pipe(timeLimit, Effect.scoped, Effect.result)
      totals.rounds += judge?.rounds ?? 0
      totals.moves += judge?.moves ?? 0
      if (Result.isSuccess(result)) totals.games += 1
      else if (result.failure._tag === "Divergence") {
        warnings.add(`${result.failure.message} Games where that happened were left unfinished.`)
      } else if (game > 1 && judge === undefined) {
        warnings.add(`The server seats nobody after game ${game - 1}; ours hosts one game after another.`)
        break
      } else if (result.failure instanceof Breach) {
        const { who, expected, saw, because } = result.failure
        const fault = { game, round: judge?.rounds ?? 0, who, expected, saw, because, story: judge?.story ?? [] }
        return { ...totals, warnings: [...warnings], fault }
      } else return yield* result.failure
    }
    return { ...totals, warnings: [...warnings], fault: null }
  },
  (effect, { seed }) => (seed === undefined ? effect : Random.withSeed(effect, seed))
)

export const render = ({ games, rounds, moves, warnings, fault }: Report, style: Style): string => {
  const notes = warnings.map((warning) => `${style.yellow("warning")} ${warning}`)
  const tally = `${moves} moves, ${rounds} rounds and ${games} whole ${games === 1 ? "game" : "games"}`
  if (fault === null) return [...notes, `${style.green("No rule was broken")} in ${tally}.`].join("\n")
  return [
    ...notes,
    `${style.red("A rule was broken")} in game ${fault.game}, ${fault.round === 0 ? "before the deal" : `round ${fault.round}`}:`,
    ...fault.story.map((step) => style.dim(`  ${step}`)),
    "",
    `  ${fault.because}`,
    `  ${style.bold(fault.who)}`,
    `    expected  ${fault.expected}`,
    `    got       ${printable(fault.saw)}`
  ].join("\n")
}
