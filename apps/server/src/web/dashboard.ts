/** The dashboard's questions about processes, answered from the source that the REPL reads. */
import { Report, Source, Value } from "@croupier/observer"
import * as Effect from "effect/Effect"
import { schemaSearchParams } from "effect/http/HttpServerRequest"
import * as Response from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Topology } from "./Topology.ts"
import type * as WebApi from "./WebApi.ts"

export const whole = (minimum: number, maximum: number) =>
  Schema.FiniteFromString.check(Schema.isInt(), Schema.isBetween({ minimum, maximum }))

const Pid = whole(1, Number.MAX_SAFE_INTEGER)

/** Sorting keeps every row above the window, so the table ends here and a filter finds the rest. */
const reach = 20_000
const longestWindow = 200
const messagesShown = 50
/** A sample walks every process, so a node with more than this is sampled less often. */
const manyProcesses = 20_000

const target = Effect.gen(function* () {
  const { pid } = yield* schemaSearchParams(Schema.Struct({ pid: Pid }))
  return yield* (yield* Source.Source).find(`<${pid}>`)
})

/** A line of JSON for each sample. Nothing is measured once the reader has gone. */
export const samples = Effect.gen(function* () {
  const source = yield* Source.Source
  const { from, width } = yield* schemaSearchParams(Schema.Struct({ from: Schema.optional(Pid), width: whole(1, 200) }))
  const root = from === undefined ? undefined : yield* source.find(`<${from}>`)
  const every = (yield* source.stats).processes > manyProcesses ? 900 : 500
  const lines = Stream.map(source.samples(every, { from: root, width }), (sample) => `${JSON.stringify(sample)}\n`)
  // The header tells nginx to pass each line on as it comes.
  return Response.stream(Stream.encodeText(lines), {
    contentType: "application/x-ndjson",
    headers: { "x-accel-buffering": "no" }
  })
})

const Window = Schema.Struct({
  order: Schema.Literals(Object.keys(Report.orders) as Array<Report.Order>),
  reversed: Schema.Literals(["true", "false"]),
  filter: Schema.String,
  offset: whole(0, reach),
  limit: whole(1, longestWindow)
})

export const processes = Effect.gen(function* () {
  const { order, reversed, filter, offset, limit } = yield* schemaSearchParams(Window)
  const usual = Report.orders[order]
  const compare: typeof usual = reversed === "true" ? (a, b) => usual(b, a) : usual
  const { count, first } = yield* (yield* Source.Source).ranking(
    compare,
    Math.min(offset + limit, reach),
    filter.trim()
  )
  return Response.jsonUnsafe({ count, reach, offset, rows: first.slice(offset) } satisfies WebApi.ProcessWindow)
})

export const process = Effect.gen(function* () {
  const source = yield* Source.Source
  const pid = yield* target
  const detail: WebApi.ProcessDetail = {
    ...(yield* source.info(pid)),
    state: yield* Effect.match(source.state(pid), { onSuccess: Value.show, onFailure: () => null }),
    messages: (yield* source.mailbox(pid, messagesShown)).first
  }
  return Response.jsonUnsafe(detail)
})

export const kill = Effect.gen(function* () {
  return Response.jsonUnsafe(yield* (yield* Source.Source).kill(yield* target))
})

export const crashes = Effect.gen(function* () {
  return Response.jsonUnsafe(yield* (yield* Source.Source).crashes(Infinity))
})

export const nodes = Effect.gen(function* () {
  return Response.jsonUnsafe(yield* (yield* Topology).nodes)
})
