/** The stored format, which docs/journal.md describes. Each line is `[subject, kind, ...]`; subject 0 is the node. */
import * as Schema from "effect/Schema"
import * as Token from "../Token.ts"

export const formatVersion = 1

const { Literal, Natural, String: Text, Struct, Tuple, Unknown, optionalKey } = Schema

const startFields = { id: Text, game: Text, room: Text, players: Schema.Array(Text), seq: Natural }

const endFields = {
  status: Schema.Literals(["finished", "abandoned", "interrupted", "failed"]),
  winners: Schema.Array(Natural),
  reason: Text,
  /** The number after the match's last entry. */
  seq: Natural
}

/** A match that has started, and the segment whose index lists it. */
const OpenMatch = Struct({ id: Text, segment: Natural })
export type OpenMatch = typeof OpenMatch.Type

const StoredLog = Struct({
  key: Text,
  from: Natural,
  snapshot: optionalKey(Unknown),
  entries: Schema.Array(Unknown),
  match: optionalKey(OpenMatch)
})

const MatchStarted = Struct({ ...startFields, log: Natural })
export type MatchStarted = typeof MatchStarted.Type

const MatchEnded = Struct({ ...OpenMatch.fields, ...endFields, log: Natural })
export type MatchEnded = typeof MatchEnded.Type

const records = {
  journal: Tuple([Natural, Literal("journal"), Struct({ version: Natural, segment: Natural, next: Natural })]),
  boot: Tuple([Natural, Literal("boot")]),
  carried: Tuple([Natural, Literal("carried")]),
  start: Tuple([Natural, Literal("start"), MatchStarted]),
  end: Tuple([Natural, Literal("end"), MatchEnded]),
  log: Tuple([Natural, Literal("log"), StoredLog]),
  entry: Tuple([Natural, Literal("entry"), Natural, Unknown]),
  done: Tuple([Natural, Literal("done")]),
  open: Tuple([Natural, Literal("open"), Natural, Text, Text]),
  in: Tuple([Natural, Literal("in"), Text]),
  blank: Tuple([Natural, Literal("blank"), Natural]),
  out: Tuple([Natural, Literal("out"), Text, optionalKey(Unknown)]),
  refused: Tuple([Natural, Literal("refused"), Text]),
  late: Tuple([Natural, Literal("late"), Natural]),
  removed: Tuple([Natural, Literal("removed"), Text]),
  seat: Tuple([Natural, Literal("seat"), Text, Natural, Text, Text]),
  unseat: Tuple([Natural, Literal("unseat")]),
  close: Tuple([Natural, Literal("close"), Text])
}

export type Kind = keyof typeof records

/** A line of a segment. `damaged` is never stored: it stands for a line that is not a record. */
export type StoredRecord = (typeof records)[Kind]["Type"] | readonly [number, "damaged"]

const guards = new Map(Object.entries(records).map(([kind, schema]) => [kind, Schema.is(schema)]))

export const decodeRecord = (line: string): StoredRecord => {
  try {
    const value = JSON.parse(line)
    if (guards.get(value[1])?.(value)) return value
  } catch {
    // Not JSON, so as damaged as JSON of the wrong shape.
  }
  return [Number.parseInt(line.slice(1), 10), "damaged"]
}

const Ending = Struct({ ...endFields, at: Schema.Finite, segment: Natural })
export type Ending = typeof Ending.Type

const IndexedMatch = Struct({
  ...startFields,
  at: Schema.Finite,
  log: Natural,
  segment: Natural,
  end: optionalKey(Ending)
})
export type IndexedMatch = typeof IndexedMatch.Type

/** The matches that started in one segment, and the time of its last tick. */
export const Index = Struct({
  version: Literal(formatVersion),
  until: Schema.Finite,
  matches: Schema.Array(IndexedMatch)
})

/** By match id, the endings of matches that outlasted the segment that they started in. */
export const LaterEndings = Struct({ version: Literal(formatVersion), endings: Schema.Record(Text, Ending) })

// oxlint-disable-next-line no-control-regex -- these are the characters that JSON escapes
const needsWork = new RegExp(`["\\\\\\x00-\\x1f\\ud800-\\udfff]|${Token.prefix}`)

/** The inside of a JSON string, with its tokens hashed. Most lines need neither escapes nor hashes, and one test shows it. */
export const escaped = (text: string): string =>
  needsWork.test(text) ? JSON.stringify(Token.conceal(text)).slice(1, -1) : text

export const quote = (text: string): string => `"${escaped(text)}"`

export const tickPrefix = '[0,"tick",'

/** A tick gives its records their time, and counts them so that a torn one can be told from a whole one. */
export const encodeTick = (at: number, count: number, lines: string): string => `${tickPrefix}${at},${count}]\n${lines}`

export const encodeHeader = (segment: number, next: number): string =>
  `${JSON.stringify([0, "journal", { version: formatVersion, segment, next }])}\n`
