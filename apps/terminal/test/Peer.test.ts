import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { greeted } from "../src/audit/Peer.ts"
import { faultyServer } from "./faultyServer.ts"

it.live("does not blame the server for a stall of its own", () =>
  Effect.gen(function* () {
    const peer = yield* greeted({ ...(yield* faultyServer("")), patience: 10_000 })
    peer.target.patience = 1
    yield* Effect.promise(() => new Promise(setImmediate))
    peer.send("LOGIN ana")
    const answer = yield* Effect.forkChild(peer.next(), { startImmediately: true })
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
    expect(yield* Fiber.join(answer)).toBe("OK")
  })
)
