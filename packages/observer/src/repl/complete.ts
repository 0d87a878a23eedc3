import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { types } from "node:util"
import type { Source } from "../Source.ts"
import type { Word } from "./words.ts"

const mostOffered = 200

/** The candidates, and the end of the line that each would replace. */
type Completions = [Array<string>, string]

const among = (candidates: Iterable<string>, start: string): Completions => [
  [...new Set(candidates)]
    .filter((candidate) => candidate.startsWith(start))
    .sort()
    .slice(0, mostOffered),
  start
]

const lineage = (value: unknown): Array<object> =>
  value === null || value === undefined || value === Object.prototype || types.isProxy(value)
    ? []
    : [Object(value), ...lineage(Object.getPrototypeOf(value))]

/** Follows a chain such as `Process.se` through data alone, so that pressing Tab runs no getter. */
const completeJavaScript = (line: string, globals: object, words: Iterable<string>): Completions => {
  const path = /[\w$.]*$/.exec(line.slice(-500))![0].split(".")
  const start = path.pop()!
  const owner = path.reduce<unknown>((value, key) => {
    const holder = lineage(value).find((object) => Object.hasOwn(object, key))
    return holder && Object.getOwnPropertyDescriptor(holder, key)!.value
  }, globals)
  // An array's own keys are its indices, of which there may be millions.
  const holders = lineage(owner).slice(Array.isArray(owner) || ArrayBuffer.isView(owner) ? 1 : 0)
  const keys = holders
    .flatMap((object) => Object.getOwnPropertyNames(object))
    .filter((key) => /^[a-z$][\w$]*$/i.test(key))
  if (line.trimStart() !== start) return among(keys, start)
  const commands = among(words, start)
  return commands[0].length > 0 ? commands : among(keys, start)
}

export const complete = Effect.fnUntraced(function* (
  line: string,
  words: ReadonlyMap<string, Word>,
  source: Source["Service"],
  globals: object
): Effect.fn.Return<Completions> {
  const [, name = "", rest = ""] = /^\s*(\S+)\s+(.*)$/s.exec(line) ?? []
  const word = words.get(name)
  if (word === undefined) return completeJavaScript(line, globals, words.keys())
  if (name === "help") return among(words.keys(), rest)

  const flags = word.syntax.flags ?? {}
  const [last = "", previous = ""] = rest.split(/\s+/).reverse()
  const choices = previous.startsWith("--") ? flags[previous.slice(2)] : undefined
  if (Array.isArray(choices)) return among(choices, last)
  if (last.startsWith("-"))
    return among(
      [...Object.keys(flags), "json"].map((flag) => `--${flag}`),
      last
    )
  if (word.syntax.takes === undefined) return [[], rest]

  // With too many to offer, the first and last in order are enough to keep the common prefix true.
  const labels = new Set<string>()
  let [lowest, highest]: Array<string | undefined> = []
  yield* Stream.runForEachArray(source.processes(), (slice) =>
    Effect.sync(() => {
      for (const { label } of slice) {
        if (!label.startsWith(rest)) continue
        if (labels.size < mostOffered) labels.add(label)
        if (lowest === undefined || label < lowest) lowest = label
        if (highest === undefined || label > highest) highest = label
      }
    })
  )
  if (lowest !== undefined) labels.add(lowest).add(highest!)
  return [[...labels].sort(), rest]
})
