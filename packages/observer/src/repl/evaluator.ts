import * as otpModules from "@croupier/otp"
import { Inspect, Otp, type Pid } from "@croupier/otp"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { types } from "node:util"
import { createContext, runInContext, Script } from "node:vm"
import { ObserverError } from "../ObserverError.ts"
import { Source } from "../Source.ts"
import { show } from "../Value.ts"
import { compile, type Hooks } from "./compile.ts"
import { nodeGlobals, type Print } from "./globals.ts"
import { catchStrays } from "./strays.ts"

export interface Evaluator {
  readonly globals: object
  /** The names that `help` lists. */
  readonly bindings: Array<string>
  /** Gives the line's value in an array, which is empty if the line is a declaration. */
  evaluate(line: string): Effect.Effect<"unfinished" | [] | [unknown], unknown>
}

/** How long the user's code may keep the event loop from the node. */
const longestTurnMillis = 250
/** For time spent where the checks cannot see, such as in a regular expression. */
const backstopMillis = 1000

const tooLong = (): ObserverError =>
  new ObserverError({
    message: `Stopped after holding the node for ${longestTurnMillis} ms. For longer work, await Effect.yieldNow now and then.`
  })

export const describeError = (error: unknown): string => {
  if (error instanceof ObserverError) return error.message
  if (!types.isNativeError(error) && !(error instanceof Error)) return `Failed with ${show(error)}`
  if (Predicate.hasProperty(error, "code") && error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return tooLong().message
  return error.message ? `${error.name}: ${error.message}` : `${error.name}: ${show({ ...error })}`
}

/** Throws once the user's code has run for too long within one turn of the event loop. */
const makeCheck = (): (() => void) => {
  let deadline: number | undefined
  return () => {
    if (deadline === undefined) {
      deadline = performance.now() + longestTurnMillis
      setImmediate(() => (deadline = undefined))
    } else if (performance.now() > deadline) throw tooLong()
  }
}

/** Evaluates JavaScript in a realm of its own. Its Effects run in the current process, with that process's services. */
export const makeEvaluator = Effect.fnUntraced(function* (
  self: Pid,
  added: Readonly<Record<string, unknown>>,
  print: Print
): Effect.fn.Return<Evaluator, never, Source | Otp.Otp | Scope.Scope> {
  const services = yield* Effect.context<never>()
  const source = yield* Source
  const pid = (target: unknown): Pid => Effect.runSync(source.find(String(target)))
  const bindings = {
    ...Object.fromEntries(Object.entries(otpModules).filter(([, member]) => typeof member === "object")),
    Effect,
    Duration,
    Option,
    Schedule,
    Stream,
    otp: yield* Otp.Otp,
    self,
    pid,
    stateOf: (target: unknown) => Inspect.state(pid(target)),
    ...added
  }
  const globals: Record<string, unknown> = { ...(yield* nodeGlobals(print)), ...bindings }
  const hangUp = new AbortController()
  yield* Effect.addFinalizer(() => Effect.sync(() => hangUp.abort()))

  const report = (error: unknown): void => {
    const text = `Uncaught in the REPL's code: ${describeError(error)}`
    if (hangUp.signal.aborted) Effect.runForkWith(services)(Effect.logWarning(text))
    else print(text, true)
  }
  // Made for the first line of JavaScript: a terminal that only uses words costs the node none of this.
  let within: ReturnType<typeof catchStrays> | undefined

  const run = async (code: string, cancelled: AbortSignal): Promise<[] | [unknown]> => {
    const enter = (within ??= catchStrays(runInContext("Promise.prototype", createContext(globals)), report))
    const signal = AbortSignal.any([cancelled, hangUp.signal])
    const awaitable = (value: unknown): unknown =>
      Effect.isEffect(value)
        ? enter(() => Effect.runPromiseWith(services)(value as Effect.Effect<unknown>, { signal }))
        : value
    const check = makeCheck()
    const hooks: Hooks = {
      check,
      checkAsync: () => {
        signal.throwIfAborted()
        check()
      },
      awaitable,
      import: (specifier) =>
        import(/* @vite-ignore */ specifier.startsWith(".") ? pathToFileURL(resolve(specifier)).href : specifier)
    }
    const line = runInContext(code, globals, { filename: "repl" }) as (hooks: Hooks) => Promise<[] | [unknown]>
    const result: [] | [unknown] = await enter(() =>
      new Script("start()").runInNewContext({ start: () => line(hooks) }, { timeout: backstopMillis })
    )
    return result.length === 0 ? [] : [(globals._ = await awaitable(await result[0]))]
  }

  return {
    globals,
    bindings: Object.keys(bindings),
    evaluate: (line) =>
      Effect.tryPromise({
        try: async (cancelled) => {
          const code = compile(line)
          return code === undefined ? "unfinished" : run(code, cancelled)
        },
        catch: (error) => error
      })
  }
})
