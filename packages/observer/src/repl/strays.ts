/**
 * Node ends the program on a rejection or an exception that nothing handles. This sends those that come of a REPL's
 * code to that REPL instead, and leaves all others to their fate. Its state is the process's, as those events are.
 */
import { AsyncLocalStorage } from "node:async_hooks"

export type Report = (error: unknown) => void

const origin = new AsyncLocalStorage<Report>()
/** By each REPL's own `Promise.prototype`, for code that a process runs on its behalf, outside its async context. */
const realms = new WeakMap<object, Report>()
let reachable = 0

const onRejection = (reason: unknown, promise: Promise<unknown>): void => {
  const report = origin.getStore() ?? realms.get(Object.getPrototypeOf(promise))
  if (report) report(reason)
  else if (process.listenerCount("unhandledRejection") === 1) throw reason
}

const onException = (error: unknown): void => {
  const report = origin.getStore()
  if (report) return report(error)
  if (process.listenerCount("uncaughtException") > 1) return
  process.off("uncaughtException", onException)
  process.nextTick(() => {
    throw error
  })
}

// Tracking async context slows every promise a little, so it ends once nothing that a REPL began can still run.
const leftovers = new FinalizationRegistry<void>(() => {
  if (--reachable > 0) return
  origin.disable()
  process.off("unhandledRejection", onRejection).off("uncaughtException", onException)
})

/** The result runs a piece of one REPL's code, so that whatever that leaves behind is traced to `report`. */
export const catchStrays = (promisePrototype: object, report: Report): (<A>(code: () => A) => A) => {
  if (reachable++ === 0) process.on("unhandledRejection", onRejection).on("uncaughtException", onException)
  realms.set(promisePrototype, report)
  leftovers.register(report)
  return (code) => origin.run(report, code)
}
