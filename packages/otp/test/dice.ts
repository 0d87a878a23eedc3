import { Random } from "effect"

/** Seeded choices that can be made anywhere, in a plain handler too. */
export const diceFrom = (seed: number) =>
  Random.Random.useSync((random) => {
    const below = (limit: number) => Math.floor(random.nextDoubleUnsafe() * limit)
    return {
      below,
      oneIn: (odds: number) => below(odds) === 0,
      oneOf: (choices) => choices[below(choices.length)]
    }
  }).pipe(Random.withSeed(seed))

/** `SEEDS=5000 npx vitest run properties` searches further. */
export const seeds = (count: number) => Array.from({ length: Number(process.env.SEEDS ?? count) }, (_, seed) => seed)
