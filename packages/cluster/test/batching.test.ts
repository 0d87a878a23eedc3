import { Deferred, Effect, Exit, Fiber } from "effect"
import { expect, it } from "vitest"
import { batching } from "../src/batching.ts"

const run = (program) => Effect.runPromise(Effect.scoped(Effect.gen(program)))

it("batches what is asked meanwhile, and keeps nothing for a caller that has given up", () =>
  run(function* () {
    const [begun, gate] = [yield* Deferred.make(), yield* Deferred.make()]
    const batches = []
    const double = yield* batching(2, (items) =>
      Effect.gen(function* () {
        batches.push(items)
        yield* Deferred.succeed(begun, undefined)
        yield* Deferred.await(gate)
        return items.map((item) => item * 2)
      })
    )
    const ask = (item) => Effect.forkChild(double(item), { startImmediately: true })
    const first = yield* ask(1)
    yield* Deferred.await(begun)
    const [impatient, ...others] = yield* Effect.forEach([2, 3, 4, 5], ask)
    yield* Fiber.interrupt(impatient)
    yield* Deferred.succeed(gate, undefined)
    expect(yield* Effect.forEach([first, ...others], Fiber.join)).toEqual([2, 6, 8, 10])
    expect(batches).toEqual([[1], [3, 4], [5]])
  }))

it("fails only the batch whose work throws", () =>
  run(function* () {
    const parse = yield* batching(1, (texts) => Effect.succeed(texts.map((text) => JSON.parse(text))))
    expect(Exit.hasDies(yield* Effect.exit(parse("{")))).toBe(true)
    expect(yield* parse("1")).toBe(1)
  }))
