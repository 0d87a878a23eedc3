import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"

interface Limited {
  readonly capacity: number
}

/** How far down the schedule a free table looks for a game whose entrants are free. */
const lookAhead = 256

/** Plays the games at several tables, as nearly in order as their entrants' capacities allow. */
export const dispatch = <A extends Limited, E, R>(
  lineups: ReadonlyArray<ReadonlyArray<A>>,
  tables: number,
  play: (lineup: ReadonlyArray<A>, index: number) => Effect.Effect<void, E, R>
): Effect.Effect<void, E, R> => {
  const held = new Map<A, number>()
  const upcoming: Array<number> = []
  const gameEnded = Latch.makeUnsafe()
  let next = 0

  const hold = (index: number, change: number): void => {
    for (const entrant of lineups[index]!) held.set(entrant, (held.get(entrant) ?? 0) + change)
  }
  // An entrant that sits nowhere may take all the seats that its game gives it.
  const isFree = (index: number): boolean =>
    lineups[index]!.every((entrant) => (held.get(entrant) ?? 0) < entrant.capacity)

  const table = Effect.gen(function* () {
    while (true) {
      while (upcoming.length < lookAhead && next < lineups.length) upcoming.push(next++)
      if (upcoming.length === 0) return
      const place = upcoming.findIndex(isFree)
      if (place === -1) {
        Latch.closeUnsafe(gameEnded)
        yield* gameEnded.await
        continue
      }
      const index = upcoming.splice(place, 1)[0]!
      hold(index, 1)
      yield* play(lineups[index]!, index)
      hold(index, -1)
      Latch.openUnsafe(gameEnded)
    }
  })
  return Effect.all(Array<typeof table>(tables).fill(table), { concurrency: "unbounded", discard: true })
}
