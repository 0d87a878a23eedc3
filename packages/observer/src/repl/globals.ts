import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { createRequire } from "node:module"
import { join } from "node:path"
import { format } from "node:util"
import { ObserverError } from "../ObserverError.ts"

export type Print = (text: string, isError: boolean) => void

const shared = [
  "AbortController",
  "AbortSignal",
  "Buffer",
  "TextDecoder",
  "TextEncoder",
  "URL",
  "URLSearchParams",
  "atob",
  "btoa",
  "clearImmediate",
  "fetch",
  "performance",
  "queueMicrotask",
  "setImmediate",
  "structuredClone"
] as const

const refuseExit = (): never => {
  throw new ObserverError({ message: "That would stop the node. To leave the REPL, type exit or press Ctrl-D." })
}

/** Node's globals as a REPL needs them: output goes to its terminal, and timers end with it. */
export const nodeGlobals = Effect.fnUntraced(function* (print: Print): Effect.fn.Return<object, never, Scope.Scope> {
  const timers = new Set<NodeJS.Timeout>()
  let closed = false
  const clear = (timer: NodeJS.Timeout): void => {
    timers.delete(timer)
    clearTimeout(timer)
  }
  const timer =
    (repeats: boolean) =>
    (callback: (...args: Array<unknown>) => void, millis?: number, ...args: Array<unknown>): NodeJS.Timeout => {
      const started = setInterval(() => {
        if (!repeats) clear(started)
        try {
          callback(...args)
        } catch (error) {
          // One that throws, or runs for too long, would do so again at every interval.
          clear(started)
          throw error
        }
      }, millis)
      if (closed) clear(started)
      else timers.add(started)
      return started
    }
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      closed = true
      timers.forEach(clear)
    })
  )

  const out = (...args: Array<unknown>): void => print(format(...args), false)
  const err = (...args: Array<unknown>): void => print(format(...args), true)
  return {
    ...Object.fromEntries(shared.map((name) => [name, globalThis[name]])),
    console: { log: out, info: out, debug: out, dir: out, table: out, warn: err, error: err },
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: clear,
    clearInterval: clear,
    require: createRequire(join(process.cwd(), "repl.js")),
    process: new Proxy(process, {
      get: (target, key) =>
        key === "exit" || key === "abort" || key === "reallyExit" ? refuseExit : Reflect.get(target, key)
    })
  }
})
