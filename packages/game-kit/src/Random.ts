/**
 * Repeatable chance. A stream is SHA-256 in counter mode over a secret seed and a label, so the cards that a player
 * has seen say nothing about the rest.
 */
import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js"

export interface Random {
  /** A whole number from `min` to `max`, both included, each as likely as the others. */
  int(min: number, max: number): number
  /** A number from 0 up to, but not including, 1. */
  float(): number
  pick<A>(items: ReadonlyArray<A>): A
  /** A shuffled copy. */
  shuffle<A>(items: ReadonlyArray<A>): Array<A>
}

const wordRange = 2 ** 32

const hash = (text: string): Uint8Array => sha256(utf8ToBytes(text))

abstract class Stream implements Random {
  protected abstract word(): number

  int(min: number, max: number): number {
    const size = max - min + 1
    if (!Number.isInteger(min) || !Number.isInteger(max) || size < 1 || size > wordRange) {
      throw new RangeError(`random.int(${min}, ${max}) needs whole numbers, in order and less than 2^32 apart`)
    }
    // Words past the last whole multiple of `size` would favour the low results.
    const limit = wordRange - (wordRange % size)
    let word = this.word()
    while (word >= limit) word = this.word()
    return min + (word % size)
  }

  float(): number {
    return this.word() / wordRange
  }

  pick<A>(items: ReadonlyArray<A>): A {
    if (items.length === 0) throw new RangeError("random.pick needs at least one item")
    return items[this.int(0, items.length - 1)]!
  }

  shuffle<A>(items: ReadonlyArray<A>): Array<A> {
    const shuffled = [...items]
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = this.int(0, last)
      ;[shuffled[last], shuffled[other]] = [shuffled[other]!, shuffled[last]!]
    }
    return shuffled
  }
}

class Secure extends Stream {
  readonly #seed: string
  readonly #label: string | number
  #drawn = 0
  #block: DataView | undefined

  constructor(seed: string, label: string | number) {
    super()
    this.#seed = seed
    this.#label = label
  }

  protected word(): number {
    const offset = (this.#drawn % 8) * 4
    if (offset === 0) this.#block = new DataView(hash(`${this.#seed}:${this.#label}:${this.#drawn / 8}`).buffer)
    this.#drawn++
    return this.#block!.getUint32(offset)
  }
}

/** Marsaglia's xorshift128. */
class Quick extends Stream {
  readonly #state: Uint32Array

  constructor(source: Random) {
    super()
    this.#state = Uint32Array.from({ length: 4 }, () => source.int(1, wordRange - 1))
  }

  protected word(): number {
    const state = this.#state
    const mixed = state[0]! ^ (state[0]! << 11)
    state[0] = state[1]!
    state[1] = state[2]!
    state[2] = state[3]!
    state[3] = state[3]! ^ (state[3]! >>> 19) ^ mixed ^ (mixed >>> 8)
    return state[3]
  }
}

/** A new secret seed: 256 bits, in hex. */
export const seed = (): string => bytesToHex(randomBytes(32))

/** A seed that follows from another text and a label, such as a tournament's seed and a table's number. */
export const derive = (from: string, label: string | number): string => bytesToHex(hash(JSON.stringify([from, label])))

/** The stream for a seed and a label. Nothing is hashed until the first draw. */
export const make = (seed: string, label: string | number = ""): Random => new Secure(seed, label)

/** A much faster stream whose future can be guessed from its past: for a bot's simulations, never for dealing. */
export const quick = (source: Random): Random => new Quick(source)
