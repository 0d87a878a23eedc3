/** Any value as text or JSON, in bounded time, however large or tangled it is. */
import * as Formatter from "effect/Formatter"
import { inspect, types } from "node:util"
import { Script } from "node:vm"

const patienceMillis = 50
const maxLength = 200_000

/** Runs `work`, which must change nothing, since it may be stopped anywhere. */
const attempt = (work: () => string): string | undefined => {
  try {
    return new Script("work()").runInNewContext({ work }, { timeout: patienceMillis })
  } catch {
    return undefined
  }
}

/** One short line. */
export const brief = (value: unknown): string => Formatter.formatDiagnostic(value, { maxLength: 2000 })

/** As Node's own REPL would print it. What is too large for that is printed less deeply. */
export const show = (value: unknown): string => {
  for (const depth of [8, 2, 0]) {
    const text = attempt(() => inspect(value, { depth, breakLength: 100 }))
    if (text !== undefined && text.length <= maxLength) return text
  }
  return brief(value)
}

const plain = (value: unknown): unknown => {
  if (typeof value === "bigint" || typeof value === "symbol") return value.toString()
  if (typeof value === "function") return inspect(value)
  if (types.isMap(value) || types.isSet(value)) return [...value]
  return types.isNativeError(value) ? Object.assign({ name: value.name, message: value.message }, value) : value
}

/** JSON text, with a Map as its entries and a Set as its members. There is none for a value that is too large. */
export const toJson = (value: unknown): string | undefined =>
  attempt(() => {
    const path: Array<{ readonly original: unknown; readonly written: unknown }> = []
    return JSON.stringify(value ?? null, function (this: unknown, _key, original: unknown) {
      if (typeof original !== "object" || original === null) return plain(original)
      while (path.length > 0 && path.at(-1)!.written !== this) path.pop()
      if (path.some((step) => step.original === original)) return "[Circular]"
      const written = plain(original)
      path.push({ original, written })
      return written
    })
  })
