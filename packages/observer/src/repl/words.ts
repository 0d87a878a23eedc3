import type { Pid } from "@croupier/otp"
import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Stream from "effect/Stream"
import { row } from "../internal/processes.ts"
import type { Output, WordHelp } from "../internal/protocol.ts"
import type * as Observer from "../Observer.ts"
import { ObserverError } from "../ObserverError.ts"
import * as Report from "../Report.ts"
import type { Source } from "../Source.ts"
import * as Value from "../Value.ts"
import { type Arguments, parseArguments, type Syntax, usageOf } from "./arguments.ts"

interface Call {
  readonly argument: string
  readonly json: boolean
  readonly interactive: boolean
  readonly emit: (output: Output) => Effect.Effect<void>
}

export interface Word extends WordHelp {
  readonly syntax: Syntax
  readonly run: (call: Call) => Effect.Effect<void, unknown>
}

interface Definition extends Syntax {
  readonly summary: string
  /** Gives the last part of its answer, if it has not emitted everything. */
  readonly run: (args: Arguments, call: Call) => Effect.Effect<Output | void, ObserverError>
}

/** How many rows `ps` shows a person who has not asked for a number. */
const screenful = 100
/** Up to this many rows the node picks the first itself. Beyond it, the terminal sorts them all. */
const longestRanking = 1000

export const showValue = (value: unknown, json: boolean): Effect.Effect<Output, ObserverError> => {
  if (!json) return Effect.succeed({ view: "text", data: Value.show(value) })
  const data = Value.toJson(value)
  return data === undefined
    ? Effect.fail(
        new ObserverError({ message: "That value is too large for JSON, or throws when read; ask for a part of it." })
      )
    : Effect.succeed({ view: "json", data })
}

const builtIn = (source: Source["Service"]): Record<string, Definition> => {
  const ofProcess = (
    summary: string,
    run: (pid: Pid, args: Arguments, call: Call) => Effect.Effect<Output | void, ObserverError>,
    flags?: Syntax["flags"]
  ): Definition => ({
    takes: "PROCESS",
    flags,
    summary,
    run: (args, call) => Effect.flatMap(source.find(args.text), (pid) => run(pid, args, call))
  })
  const start = ({ text }: Arguments): Effect.Effect<Pid | undefined, ObserverError> =>
    text === "" ? Effect.undefined : source.find(text)
  const live = (view: "watch" | "top"): Definition["run"] =>
    Effect.fnUntraced(function* (args, { emit }) {
      const samples = source.samples(view === "top" ? "1 second" : "500 millis", { from: yield* start(args) })
      yield* Stream.runForEach(samples, (data) => emit({ view, data }))
    })

  return {
    tree: {
      takes: "[PROCESS]",
      flags: { all: "switch" },
      summary: "The supervision tree; wide supervisors are folded",
      run: Effect.fnUntraced(function* (args, { emit, json }) {
        const rows = source.tree({ from: yield* start(args), width: args.has("all") || json ? Infinity : undefined })
        yield* Stream.runForEachArray(rows, (data) => emit({ view: "treeRows", data }))
        return { view: "tree" } as const
      })
    },
    watch: { takes: "[PROCESS]", summary: "The tree, redrawn live", run: live("watch") },
    top: { takes: "[PROCESS]", summary: "The tree and the busiest processes, live", run: live("top") },
    ps: {
      takes: "[FILTER]",
      flags: { sort: Object.keys(Report.orders), limit: "number", all: "switch" },
      summary: "One row for each process",
      run: Effect.fnUntraced(function* (args, { emit, interactive, json }) {
        const order = (args.choice("sort") ?? "pid") as Report.Order
        const limit = args.number("limit") ?? (interactive && !json && !args.has("all") ? screenful : undefined)
        if (limit !== undefined && limit <= longestRanking) {
          const { first, count } = yield* source.ranking(order, limit, args.text)
          yield* emit({ view: "processRows", data: first })
          return { view: "processes", order, count } as const
        }
        yield* Stream.runForEachArray(source.processes(args.text), (data) => emit({ view: "processRows", data }))
        return { view: "processes", order, limit } as const
      })
    },
    info: ofProcess("Its links and monitors, and what it waits on", (pid) =>
      Effect.map(source.info(pid), (data) => ({ view: "info", data }))
    ),
    state: ofProcess("A server's state", (pid, _, { json }) =>
      Effect.flatMap(source.state(pid), (state) => showValue(state, json))
    ),
    mailbox: ofProcess(
      "Its waiting messages, oldest first",
      (pid, args) =>
        Effect.map(source.mailbox(pid, Math.min(args.number("limit") ?? 20, 1000)), (data) => ({
          view: "mailbox",
          data
        })),
      { limit: "number" }
    ),
    trace: ofProcess(
      "Its messages and replies as they come",
      Effect.fnUntraced(function* (pid, args, { emit, interactive, json }) {
        const count = Math.min(args.number("count") ?? 100, 10_000)
        const rate = Math.min(args.number("rate") ?? 20, 1000)
        const intro = `Tracing ${pid.label} ${pid}, up to message ${count}. Ctrl-C stops.`
        if (interactive && !json) yield* emit({ view: "text", data: printable(intro) })
        const events = source.trace(pid, { count, rate, states: args.has("state") })
        yield* Stream.runForEach(events, (data) => emit({ view: "trace", data }))
      }),
      { count: "number", rate: "number", state: "switch" }
    ),
    kill: ofProcess("Kills it, and tells what followed", (pid) =>
      Effect.map(source.kill(pid), (data) => ({ view: "killed", data }))
    ),
    suspend: ofProcess("Makes a server leave its messages waiting", (pid) =>
      Effect.map(source.suspend(pid), () => ({ view: "steered", data: row(pid) }))
    ),
    resume: ofProcess("Lets a suspended server go on", (pid) =>
      Effect.map(source.resume(pid), () => ({ view: "steered", data: row(pid) }))
    ),
    crashes: {
      flags: { limit: "number" },
      summary: "The latest crash reports",
      run: (args, { json }) =>
        Effect.map(source.crashes(args.number("limit") ?? (json ? Infinity : 10)), (data) => ({
          view: "crashes",
          data
        }))
    },
    stats: { summary: "The node's totals", run: () => Effect.map(source.stats, (data) => ({ view: "stats", data })) }
  }
}

const fromDefinition = (name: string, definition: Definition): Word => ({
  usage: usageOf(name, definition),
  summary: definition.summary,
  syntax: definition,
  run: Effect.fnUntraced(function* (call) {
    const last = yield* definition.run(yield* parseArguments(name, definition, call.argument), call)
    if (last) yield* call.emit(last)
  })
})

const fromApplication = (name: string, { takes, summary, run }: Observer.Word): Word => ({
  usage: usageOf(name, { takes }),
  summary,
  syntax: { takes },
  run: Effect.fnUntraced(function* ({ argument, json, emit }) {
    const result = yield* run(argument)
    if (!json && result === undefined) return
    if (!json && typeof result === "string") return yield* emit({ view: "text", data: result })
    const isTable = !json && Array.isArray(result) && result.length > 0 && result.every(Predicate.isObject)
    const output = yield* showValue(result, json || isTable)
    yield* emit(isTable && output.view === "json" ? { view: "table", data: JSON.parse(output.data) } : output)
  })
})

export const vocabulary = (
  source: Source["Service"],
  added: Readonly<Record<string, Observer.Word>>,
  bindings: Array<string>
): ReadonlyMap<string, Word> => {
  const words = new Map<string, Word>()
  for (const [name, definition] of Object.entries(builtIn(source))) words.set(name, fromDefinition(name, definition))
  for (const [name, word] of Object.entries(added)) words.set(name, fromApplication(name, word))
  const help: Definition = {
    takes: "[WORD]",
    summary: "This list",
    run: ({ text }) => {
      const chosen = words.has(text) ? [words.get(text)!] : [...words.values()]
      return Effect.succeed({
        view: "help",
        data: { words: chosen.map(({ usage, summary }) => ({ usage, summary })), bindings }
      })
    }
  }
  return words.set("help", fromDefinition("help", help))
}
