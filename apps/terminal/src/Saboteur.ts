import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { abuses } from "./audit/abuses.ts"
import { cheats } from "./audit/cheats.ts"
import { logIn } from "./audit/Peer.ts"
import { resolve, type ServerOptions, timeLimit } from "./audit/server.ts"
import { honestGame, type Trial } from "./audit/trial.ts"
import type { Style } from "./Style.ts"
import { TerminalError } from "./TerminalError.ts"

export interface Options extends ServerOptions {
  /** Runs only the trials whose names contain this text. */
  readonly only?: string | undefined
  readonly onFinding?: ((finding: Finding) => Effect.Effect<void>) | undefined
}

export interface Finding {
  readonly trial: string
  /** A warning is a difference from Croupier on a point where the assignment is silent. */
  readonly verdict: "pass" | "warn" | "fail"
  readonly expected: string
  readonly saw: string
}

export interface Report {
  readonly misbehaved: boolean
  readonly findings: ReadonlyArray<Finding>
}

const honest = (name: string): Trial => ({
  name,
  expected: "five players log in and finish a game",
  run: (target) => Effect.as(honestGame(target), "they finished it")
})

/** Logs in to a Love Letter server on this machine, then tries to cheat it and to break it. */
export const run = Effect.fnUntraced(
  function* (options: Options): Effect.fn.Return<Report, TerminalError> {
    const target = yield* resolve(options)
    const only = options.only?.trim().toLowerCase() ?? ""
    const chosen = [...cheats, ...abuses].filter(({ name }) => name.toLowerCase().includes(only))
    if (chosen.length === 0) {
      return yield* new TerminalError({ message: `No trial has "${only}" in its name: run them all to see the names.` })
    }
    const findings: Array<Finding> = []
    const trials = [honest("an honest game first"), ...chosen, honest("an honest game afterwards")]
    for (const { name, expected, run } of trials) {
      const outcome = yield* run(target).pipe(timeLimit, Effect.scoped, Effect.result)
      const failure = outcome._tag === "Failure" ? outcome.failure : undefined
      if (failure?._tag === "TerminalError" && findings.length === 0) return yield* failure
      const finding: Finding = {
        trial: name,
        verdict: failure === undefined ? "pass" : failure._tag === "Divergence" ? "warn" : "fail",
        expected,
        saw: outcome._tag === "Success" ? outcome.success : outcome.failure.message
      }
      findings.push(finding)
      if (options.onFinding) yield* options.onFinding(finding)
      // Sabotage is for a server that has accepted a login, and that is still up.
      if (failure?._tag === "TerminalError") break
      if (failure && findings.length === 1 && !(yield* Effect.isSuccess(Effect.scoped(logIn(target))))) break
    }
    return { misbehaved: findings.some(({ verdict }) => verdict === "fail"), findings }
  },
  (effect, { seed }) => (seed === undefined ? effect : Random.withSeed(effect, seed))
)

export const renderFinding = ({ trial, verdict, expected, saw }: Finding, style: Style): string => {
  const mark = { pass: style.green("pass"), warn: style.yellow("warn"), fail: style.red("FAIL") }[verdict]
  const shade = verdict === "pass" ? style.dim : (text: string): string => text
  return `${mark}  ${trial}\n${shade(`      expected  ${expected}\n      saw       ${printable(saw)}`)}`
}

export const renderSummary = ({ misbehaved, findings }: Report, style: Style): string => {
  const count = (verdict: Finding["verdict"]): number => findings.filter((found) => found.verdict === verdict).length
  const headline = misbehaved ? style.red("The server misbehaved") : style.green("The server held")
  return `\n${headline}: ${count("pass")} passed, ${count("warn")} warned, ${count("fail")} failed.`
}
