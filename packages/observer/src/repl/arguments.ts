import * as Effect from "effect/Effect"
import { ObserverError } from "../ObserverError.ts"

export interface Syntax {
  /** What follows the word; in brackets if it may be left out. */
  readonly takes?: string | undefined
  /** A list of strings is the choices for that flag. */
  readonly flags?: Readonly<Record<string, "switch" | "number" | ReadonlyArray<string>>> | undefined
}

export interface Arguments {
  /** All that is not a flag. A label may contain spaces, so this is not split. */
  readonly text: string
  has(flag: string): boolean
  number(flag: string): number | undefined
  choice(flag: string): string | undefined
}

export const usageOf = (name: string, { takes, flags = {} }: Syntax): string => {
  const options = Object.entries(flags).map(
    ([flag, kind]) => `[--${flag}${kind === "switch" ? "" : kind === "number" ? " N" : " COLUMN"}]`
  )
  return [name, ...(takes ? [takes] : []), ...options].join(" ")
}

export const parseArguments = Effect.fnUntraced(function* (
  name: string,
  syntax: Syntax,
  line: string
): Effect.fn.Return<Arguments, ObserverError> {
  const refuse = (problem: string): ObserverError =>
    new ObserverError({ message: `${problem}; usage: ${usageOf(name, syntax)}` })
  const tokens: Array<string> = line.match(/"[^"]*"(?!\S)|'[^']*'(?!\S)|\S+/g) ?? []
  const given = new Map<string, string>()
  const text: Array<string> = []
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    const [, flag, inline] = /^--([\w-]+)(?:=(.*))?$/.exec(token) ?? []
    if (flag === undefined) {
      text.push(token.replace(/^(["'])(.*)\1$/, "$2"))
      continue
    }
    if (!Object.hasOwn(syntax.flags ?? {}, flag)) return yield* refuse(`${name} has no flag --${flag}`)
    const kind = syntax.flags![flag]!
    const value = kind === "switch" ? "" : (inline ?? tokens.shift() ?? "").toLowerCase()
    if (kind === "number" && !/^0*[1-9]\d*$/.test(value)) return yield* refuse(`--${flag} takes a whole number above 0`)
    if (typeof kind !== "string" && !kind.includes(value))
      return yield* refuse(`--${flag} takes one of ${kind.join(", ")}`)
    given.set(flag, value)
  }
  if (syntax.takes === undefined && text.length > 0) return yield* refuse(`${name} does not expect "${text.join(" ")}"`)
  if (syntax.takes === "PROCESS" && text.length === 0) return yield* refuse(`${name} needs a pid or a label`)
  return {
    text: text.join(" "),
    has: (flag) => given.has(flag),
    number: (flag) => (given.has(flag) ? Number(given.get(flag)) : undefined),
    choice: (flag) => given.get(flag)
  }
})
