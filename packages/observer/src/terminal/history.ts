import * as Effect from "effect/Effect"
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"

const kept = 1000

export interface History {
  /** Newest first, as readline keeps them. */
  readonly lines: Array<string>
  readonly add: (line: string) => Effect.Effect<void>
}

/** Each line is appended as it is typed, so that two REPLs lose nothing of each other's. Without a home, none is kept. */
export const loadHistory: Effect.Effect<History> = Effect.try(() => {
  const file = join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "croupier", "repl-history")
  const append = (text: string): void => appendFileSync(file, text, { mode: 0o600 })
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  append("")
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean)
  if (lines.length > 2 * kept) writeFileSync(file, `${lines.slice(-kept).join("\n")}\n`)
  return {
    lines: lines
      .filter((line, index) => line !== lines[index - 1])
      .slice(-kept)
      .reverse(),
    add: (line: string) => Effect.ignore(Effect.try(() => append(`${line}\n`)))
  }
}).pipe(Effect.orElseSucceed(() => ({ lines: [], add: () => Effect.void })))
