import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

/** A schema's two directions, between a value and the text on the wire. */
export interface Spelling<A> {
  /** Ignores extra spaces, and how accents were composed. A failure is a sentence. */
  read(this: void, text: string): Result.Result<A, string>
  /** Throws if the value does not fit the schema. */
  write(this: void, value: A): string
}

const cacheSize = 2048

/** Most games have a few hundred moves in all, and a look-up is far cheaper than a schema. */
const remember = <K, V>(cache: Map<K, V>, key: K, value: V): V => {
  if (cache.size >= cacheSize) cache.clear()
  cache.set(key, value)
  return value
}

export const spelling = <A>(schema: Schema.Codec<A, string>): Spelling<A> => {
  const decode = Schema.decodeUnknownResult(schema)
  const encode = Schema.encodeSync(schema)
  const values = new Map<string, Result.Result<A, string>>()
  const texts = new Map<A, string>()
  return {
    read: (text) => {
      const known = values.get(text)
      if (known !== undefined) return known
      const value = Result.mapError(decode(text.trim().replace(/\s+/g, " ").normalize()), (error) =>
        error.message.replace(/\s+/g, " ")
      )
      return Result.isSuccess(value) ? remember(values, text, value) : value
    },
    write: (value) => texts.get(value) ?? remember(texts, value, encode(value))
  }
}
