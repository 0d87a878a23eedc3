import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import { clearLine, type CompleterResult, createInterface, cursorTo } from "node:readline"
import type { ObserverError } from "../ObserverError.ts"
import type { Connection } from "./connection.ts"
import { type History, loadHistory } from "./history.ts"
import { answer, isFarewell, printNotice, wantsScreen } from "./run.ts"
import { fullScreen } from "./screen.ts"
import { hasColours, paint, print } from "./text.ts"

const completions = (connection: Connection, line: string): Effect.Effect<CompleterResult> =>
  Effect.suspend(() => {
    let found: CompleterResult = [[], line]
    const asked = connection.ask({ type: "complete", line }, (output) => {
      if (output.view === "completions") found = [output.data[0].map(printable), printable(output.data[1])]
    })
    // Readline reads no keys until it has an answer.
    return Effect.map(Effect.ignore(Effect.timeout(asked, "2 seconds")), () => found)
  })

/** Answers lines until the user leaves, or types one that needs the whole screen, which is then the result. */
const converse = Effect.fnUntraced(function* (connection: Connection, history: History, json: boolean) {
  const { stdin, stdout } = process
  const typed = yield* Queue.unbounded<string | undefined>()
  const readline = yield* Effect.acquireRelease(
    Effect.sync(() =>
      createInterface({
        input: stdin,
        output: stdout,
        history: history.lines,
        historySize: 1000,
        completer: (line: string, done: (error: null, result: CompleterResult) => void) =>
          void Effect.runPromise(completions(connection, line)).then((result) => done(null, result))
      })
    ),
    (readline) => Effect.sync(() => readline.close())
  )
  let begun = ""
  let open = true
  /** Set while a line is being answered. */
  let cancel: (() => void) | undefined

  const prompt = (): void => {
    const name = printable(connection.node.name)
    readline.setPrompt(
      `${paint([[begun === "" ? `${name}>` : "...".padStart(name.length + 1), "cyan"]], hasColours(stdout))} `
    )
    if (open) readline.prompt(true)
  }
  /** Takes a half-typed line out of the way of output. The next prompt brings it back. */
  const wipe = (): void => {
    cursorTo(stdout, 0)
    clearLine(stdout, 0)
  }
  readline.on("line", (line) => Queue.offerUnsafe(typed, line))
  readline.on("close", () => {
    open = false
    Queue.offerUnsafe(typed, undefined)
  })
  readline.on("SIGINT", () => {
    if (cancel) return cancel()
    const idle = readline.line === "" && begun === ""
    begun = ""
    readline.write(null, { ctrl: true, name: "e" })
    readline.write(null, { ctrl: true, name: "u" })
    if (idle) print(stdout, [[], [["To leave, type exit or press Ctrl-D. The node goes on.", "dim"]]])
    prompt()
  })
  connection.onNotice = (text, isError) => {
    if (cancel) return printNotice(text, isError)
    wipe()
    printNotice(text, isError)
    prompt()
  }
  yield* Effect.addFinalizer(() => Effect.sync(() => (connection.onNotice = () => {})))
  const cancelled = Effect.callback<boolean>((resume) => {
    cancel = () => {
      print(stdout, [[["Cancelled.", "dim"]]])
      resume(Effect.succeed(true))
    }
  })

  while (true) {
    // Pasted lines are on the screen already.
    if (Queue.sizeUnsafe(typed) === 0) prompt()
    const line = yield* Queue.take(typed)
    if (line === undefined) stdout.write("\n")
    if (line === undefined || isFarewell(line)) return undefined
    if (line.trim() === "" && begun === "") continue
    yield* history.add(line)
    if (begun === "" && wantsScreen(line, json)) return line
    if (readline.line !== "") wipe()
    const source = begun + line
    const whole = yield* Effect.raceFirst(
      cancelled,
      Effect.catch(answer(connection, source, { json, interactive: true }), complain)
    )
    cancel = undefined
    begun = whole ? "" : `${source}\n`
  }
}, Effect.scoped)

const complain = ({ message }: ObserverError): Effect.Effect<boolean> =>
  Effect.as(
    Effect.sync(() => printNotice(message, true)),
    true
  )

/** The REPL for a person at a terminal. It fails only if the node goes away. */
export const runPrompt = Effect.fnUntraced(function* (
  connection: Connection,
  json: boolean
): Effect.fn.Return<void, ObserverError> {
  const { name, folder, osPid } = connection.node
  const history = yield* loadHistory
  print(process.stdout, [
    ["Attached to ", [name, "bold"], ` in ${folder} (OS process ${osPid}).`],
    ["Try ", ["tree", "cyan"], ", or ", ["help", "cyan"], " for the other words."]
  ])
  const talk = Effect.gen(function* () {
    for (
      let line = yield* converse(connection, history, json);
      line;
      line = yield* converse(connection, history, json)
    ) {
      yield* Effect.catch(fullScreen(connection, line), complain)
    }
  })
  yield* Effect.raceFirst(
    Effect.tapError(connection.lost, () => Effect.sync(() => process.stdout.write("\n"))),
    talk
  )
})
