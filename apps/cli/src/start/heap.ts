import * as Effect from "effect/Effect"
import { setFlagsFromString } from "node:v8"

/**
 * Lets the heap grow to four times what is live between full collections, the most that V8 would choose by itself.
 * Under steady play it settles so low that every match pauses every few seconds. V8 reads the flag anew for each limit
 * that it sets. Run this once the node is up, since a new flag voids Node's cache of its own compiled code.
 */
export const collectSeldom: Effect.Effect<void> = Effect.sync(() => setFlagsFromString("--heap-growing-percent=300"))
