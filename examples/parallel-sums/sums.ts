import { Effect } from "effect"
import { Process, Task } from "effect-croupier/otp"

/** Stands for slow work that waits, such as a request to another service. */
const slowSum = (x: number, y: number): Effect.Effect<number> => Effect.delay(Effect.succeed(x + y), "2 seconds")

/** Takes 2 s for each number. */
export const oneByOne = (numbers: ReadonlyArray<number>) => Effect.forEach(numbers, (n) => slowSum(n, 2))

/** Takes 2 s in all, with a process for each number. */
export const inParallel = (numbers: ReadonlyArray<number>) =>
  Process.run(function* () {
    const tasks = yield* Effect.forEach(numbers, (n) => Task.async(slowSum(n, 2)))
    return yield* Task.awaitMany(tasks)
  })
