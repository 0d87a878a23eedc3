import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { createInterface } from "node:readline"
import { ObserverError } from "../ObserverError.ts"
import type { Connection } from "./connection.ts"
import { makePrinter } from "./printer.ts"
import { fullScreen } from "./screen.ts"
import { paragraph, print } from "./text.ts"

export const isFarewell = (line: string): boolean => /^\s*\.?(exit|quit)\s*$/i.test(line)

export const wantsScreen = (line: string, json: boolean): boolean =>
  process.stdin.isTTY && process.stdout.isTTY && !json && /^\s*(watch|top)(\s|$)/.test(line) && !/\s--json\b/.test(line)

export const printNotice = (text: string, isError: boolean): void =>
  print(isError ? process.stderr : process.stdout, paragraph(text, isError ? "red" : undefined))

/** Prints the answer to a line, and tells whether the line was whole: JavaScript may need more. */
export const answer = Effect.fnUntraced(function* (
  connection: Connection,
  line: string,
  mode: { readonly json: boolean; readonly interactive: boolean }
): Effect.fn.Return<boolean, ObserverError> {
  const printer = makePrinter(process.stdout)
  const enough = Deferred.makeUnsafe<void>()
  let whole = true
  const asked = connection.ask({ type: "run", line, ...mode }, (output, json) => {
    printer(output, json)
    if (output.view === "unfinished") whole = false
    // With no screen to redraw, `top` is one sample.
    if (output.view === "top") Deferred.doneUnsafe(enough, Effect.void)
  })
  yield* Effect.raceFirst(asked, Deferred.await(enough))
  return whole
})

const unfinished = (): ObserverError =>
  new ObserverError({ message: "The JavaScript is unfinished; look for a bracket or a quote that is left open." })

/** Runs one line. It fails if the line does. */
export const runLine = Effect.fnUntraced(function* (
  connection: Connection,
  line: string,
  json: boolean
): Effect.fn.Return<void, ObserverError> {
  connection.onNotice = printNotice
  if (wantsScreen(line, json)) yield* fullScreen(connection, line)
  else if (!(yield* answer(connection, line, { json, interactive: false }))) yield* unfinished()
})

/** Runs the lines of standard input, up to the first that fails. */
export const runPiped = Effect.fnUntraced(function* (
  connection: Connection,
  json: boolean
): Effect.fn.Return<void, ObserverError> {
  connection.onNotice = printNotice
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]()
  let begun = ""
  yield* Stream.fromAsyncIterable(
    lines,
    (error) => new ObserverError({ message: `Cannot read the input: ${String(error)}` })
  ).pipe(
    Stream.takeWhile((line) => !isFarewell(line)),
    Stream.runForEach((line) =>
      Effect.map(answer(connection, begun + line, { json, interactive: false }), (whole) => {
        begun = whole ? "" : `${begun}${line}\n`
      })
    )
  )
  if (begun !== "") yield* unfinished()
})
