/** Who is entered: `[NAME:] LEVEL` or `[NAME:] COMMAND`, from the command line or a roster file. */
import { Settings } from "@croupier/engine"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { readFile } from "node:fs/promises"
import { basename, dirname, parse } from "node:path"
import { split } from "shlex"
import { TournamentError } from "./TournamentError.ts"

export interface Line {
  readonly text: string
  /** Where it was written, for a message. */
  readonly origin: string
}

export type Player = { readonly level: string } | { readonly command: ReadonlyArray<string> }

export interface Entrant {
  /** In the standings. */
  readonly name: string
  /** At the table and in the journal. */
  readonly login: string
  readonly player: Player
}

/** The login of the unranked bots that fill a short table. */
export const house = "house"

/** Leaves room for a number within the 64 characters of a login. */
const longestLogin = 56

const placeholders = ["{host}", "{port}", "{native-port}", "{name}"]
const shellOperator = /^(&&?|\|\|?|;|<|\d?>>?(&\d)?)$/

/** One word, which is no option, and which means nothing to a shell that a command may hand it to. */
const loginFor = (name: string): string =>
  [...name.replace(/^-|[^\p{L}\p{M}\p{N}_./-]/gu, "_")].slice(0, longestLogin).join("")

/** The login for an entrant's second or later seat at one table. */
export const copyOf = (login: string, earlierSeats: number): string =>
  earlierSeats === 0 ? login : `${login}+${earlierSeats + 1}`

export const originalOf = (login: string): string => login.replace(/\+\d+$/, "")

/** A colon also occurs in commands, where an option, a quote or a placeholder comes ahead of it. */
const splitName = (text: string): readonly [name: string | undefined, rest: string] => {
  const [, name, rest = ""] = /^([^\s:]+|[^:]+?(?=\s*:(?:\s|$)))\s*:(?![\\/])\s*(.*)$/s.exec(text) ?? []
  return name === undefined || /[{}]|\s(['"]|-\S|#\s)/.test(name) ? [undefined, text] : [name, rest]
}

/** Splits as a shell would, up to a `#` that begins a word outside quotes. */
const wordsOf = (command: string): Array<string> | undefined => {
  const ends = [...Array.from(command.matchAll(/(?<=^|\s)#/g), ({ index }) => index), command.length]
  return ends.map((end) => Result.try(() => split(command.slice(0, end)))).find(Result.isSuccess)?.success
}

const objectionTo = (words: ReadonlyArray<string>): string | undefined => {
  if (!words[0]) return "has no command"
  if (words.some((word) => word.includes("\0"))) return "holds a NUL character"
  const needsShell = /^\w+=/.test(words[0]) ? words[0] : words.find((word) => shellOperator.test(word))
  if (needsShell) return `uses ${needsShell}, but no shell runs it; write sh -c '...' around the command`
  const meant = words.flatMap((word) => word.match(/\{ *(host|port|native.port|name) *\}/gi) ?? [])
  const misspelt = meant.find((word) => !placeholders.includes(word))
  return misspelt && `has ${misspelt}; the placeholders are ${placeholders.join(", ")}`
}

/** From the shortest to the most telling: `ana/bot.py` gives `bot`, then `ana/bot`. */
const namesFor = (player: Player): readonly [string, string] => {
  if ("level" in player) return [player.level, player.level]
  const file = player.command.find((word) => /^[^-\s{}][^{}\n]*\.[a-z]{1,5}$/i.test(word)) ?? player.command[0]!
  const { name } = parse(file)
  return [name, dirname(file) === "." ? name : `${basename(dirname(file))}/${name}`]
}

const unused = (wanted: string, taken: Set<string>): string => {
  let name = wanted
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`
  taken.add(name.toLowerCase())
  return name
}

const readLine = Effect.fnUntraced(function* ({ text, origin }: Line, levels: ReadonlyArray<string>) {
  const fail = (problem: string): TournamentError => new TournamentError({ message: `${origin} ${problem}.` })
  const [given, rest] = splitName(text.replaceAll("\u00a0", " ").trim())
  const name = given === undefined ? undefined : Result.getOrUndefined(Settings.readName(given))
  if (given !== undefined && name === undefined) return yield* fail("needs a name of 1 to 64 printable characters")
  const words = wordsOf(rest)
  if (words === undefined) return yield* fail("has a quote that is not closed")
  const objection = objectionTo(words)
  if (objection) return yield* fail(objection)
  const level = levels.find((known) => known.toLowerCase() === words.join(" ").toLowerCase())
  const player: Player = level === undefined ? { command: words } : { level }
  return { name, player, fail }
})

/** Reads the entrants, and gives each a name and a login of its own. */
export const read = Effect.fnUntraced(function* (
  lines: ReadonlyArray<Line>,
  levels: ReadonlyArray<string>
): Effect.fn.Return<Array<Entrant>, TournamentError> {
  const entries = yield* Effect.forEach(lines, (line) => readLine(line, levels))
  const names = new Set<string>()
  for (const { name, fail } of entries) {
    if (name !== undefined && unused(name, names) !== name) return yield* fail(`repeats the name ${name}`)
  }
  const short = entries.flatMap(({ name, player }) => (name === undefined ? [namesFor(player)[0]] : []))
  const logins = new Set([house])
  return entries.map(({ name: given, player }) => {
    const [first, second] = namesFor(player)
    const name = given ?? unused(short.indexOf(first) === short.lastIndexOf(first) ? first : second, names)
    return { name, login: unused(loginFor(name), logins), player }
  })
})

/** The lines of a roster file, without its blank lines and comments. */
export const linesOf = (file: string): Effect.Effect<Array<Line>, TournamentError> =>
  Effect.tryPromise({
    try: async () => new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)),
    catch: (error) =>
      new TournamentError({
        message:
          error instanceof TypeError
            ? `The roster ${file} is not UTF-8 text; save it as UTF-8.`
            : `The roster ${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`
      })
  }).pipe(
    Effect.map((content) =>
      content
        .split(/\r\n|\r|\n/)
        .map((text, index) => ({ text: text.trim(), origin: `Line ${index + 1} of ${file}` }))
        .filter(({ text }) => text !== "" && !text.startsWith("#"))
    )
  )
