// npx tsx examples/parallel-sums/main.ts
import { Array, Console, Duration, Effect } from "effect"
import { Otp } from "effect-croupier/otp"
import { inParallel, oneByOne } from "./sums.ts"

const report = <E, R>(how: string, sums: Effect.Effect<ReadonlyArray<number>, E, R>) =>
  Effect.flatMap(Effect.timed(sums), ([time, { length }]) =>
    Console.log(`${length} sums ${how}: ${Duration.toSeconds(time).toFixed(1)} s`)
  )

const program = Effect.gen(function* () {
  yield* report("one by one", oneByOne(Array.range(1, 3)))
  yield* report("in parallel", inParallel(Array.range(1, 3)))
  yield* report("in parallel", inParallel(Array.range(1, 10_000)))
})

await program.pipe(Effect.provide(Otp.layer), Effect.runPromise)
