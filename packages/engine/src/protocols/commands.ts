/** Reads the native protocol's commands. Pure. */
import * as Result from "effect/Result"
import { readName, readRoom, type Refusal, refusal } from "../room/Settings.ts"

export type NativeCommand =
  | { readonly verb: "LIST" | "AGAIN" | "LEAVE" | "DETAILS" }
  | { readonly verb: "LOGIN"; readonly name: string }
  | {
      readonly verb: "JOIN"
      readonly game: string
      readonly room: string | undefined
      readonly options: Readonly<Record<string, string>>
    }
  | { readonly verb: "WATCH"; readonly game: string; readonly room: string }
  | { readonly verb: "BOTS"; readonly level: string | undefined }
  | { readonly verb: "RESUME"; readonly token: string }
  | { readonly verb: "MOVE"; readonly move: string; readonly turn: number | undefined }

type Parsed = Result.Result<NativeCommand, Refusal>

const usage = (form: string): Parsed => Result.fail(refusal("bad-command", `The form is ${form}`))

const join = (game: string, words: ReadonlyArray<string>): Parsed => {
  const named = words[0] !== undefined && !words[0].includes("=")
  const options = new Map<string, string>()
  for (const word of words.slice(named ? 1 : 0)) {
    const [, key, value] = /^([^=]+)=(.+)$/.exec(word) ?? []
    if (key === undefined) return Result.fail(refusal("bad-option", "After the room come options, each as name=value"))
    if (options.has(key)) return Result.fail(refusal("bad-option", `The option ${key} is given twice`))
    options.set(key, value!)
  }
  const room: Result.Result<string | undefined, Refusal> = named ? readRoom(words[0]!) : Result.succeed(undefined)
  return Result.map(room, (name) => ({ verb: "JOIN", game, room: name, options: Object.fromEntries(options) }))
}

export const parseCommand = (line: string): Parsed => {
  const [first = "", ...words] = line.trim().split(/\s+/)
  const verb = first.toUpperCase()
  const [one, two] = words
  switch (verb) {
    case "MOVE":
      return one === undefined ? usage("MOVE <move>") : Result.succeed({ verb, move: words.join(" "), turn: undefined })
    case "PLAY":
      if (two === undefined || !/^\d{1,15}$/.test(one!)) return usage("PLAY <turn> <move>")
      return Result.succeed({ verb: "MOVE", move: words.slice(1).join(" "), turn: Number(one) })
    case "LOGIN":
      return Result.map(readName(words.join(" ")), (name) => ({ verb, name }))
    case "JOIN":
      return one === undefined
        ? usage("JOIN <game> [<room>] [<option>=<value> ...]")
        : join(one.toLowerCase(), words.slice(1))
    case "WATCH":
      if (words.length !== 2) return usage("WATCH <game> <room>")
      return Result.map(readRoom(two!), (room) => ({ verb, game: one!.toLowerCase(), room }))
    case "RESUME":
      return words.length === 1 ? Result.succeed({ verb, token: one! }) : usage("RESUME <token>")
    case "BOTS":
      return two === undefined ? Result.succeed({ verb, level: one }) : usage("BOTS [<level>]")
    case "LIST":
    case "AGAIN":
    case "LEAVE":
    case "DETAILS":
      return one === undefined ? Result.succeed({ verb }) : usage(`${verb}, with nothing after it`)
    default:
      return Result.fail(
        refusal("unknown-command", "The commands are LOGIN, LIST, JOIN, WATCH, RESUME, MOVE, AGAIN and LEAVE")
      )
  }
}
