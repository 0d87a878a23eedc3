/**
 * Who sits where. The entrants stand in a ring, and each game seats the next few, until every one has had every seat
 * once. Then a new ring is drawn.
 */
import type { Random } from "@croupier/game-kit"

export interface Field<A> {
  readonly entrants: ReadonlyArray<A>
  /** Those who take the seats that the entrants leave empty, in turn. */
  readonly spares: ReadonlyArray<A>
  readonly seats: number
}

/** Rings in which those who have met least stand together. */
function* mixedRings<A>({ entrants, seats }: Field<A>, random: Random.Random): Generator<Array<A>, never> {
  const count = entrants.length
  const met = entrants.map(() => entrants.map(() => 0))
  while (true) {
    const ring: Array<number> = []
    const left = random.shuffle([...entrants.keys()])
    /** How many games the next to join the ring will share with the one at this place. */
    const shared = (place: number): number =>
      Math.max(0, seats - (ring.length - place)) + Math.max(0, seats - (count - ring.length + place))
    while (left.length > 0) {
      const near = ring.map((other, place) => ({ other, games: shared(place) })).filter(({ games }) => games > 0)
      const costs = left.map((one) => near.reduce((sum, { other, games }) => sum + games * met[one]![other]!, 0))
      const next = left.splice(costs.indexOf(Math.min(...costs)), 1)[0]!
      for (const { other, games } of near) met[other]![next] = met[next]![other]! += games
      ring.push(next)
    }
    yield ring.map((index) => entrants[index]!)
  }
}

function* filledRings<A>({ entrants, spares, seats }: Field<A>, random: Random.Random): Generator<Array<A>, never> {
  for (let turn = 0; ;) {
    const extras = Array.from({ length: seats - entrants.length }, () => spares[turn++ % spares.length]!)
    yield random.shuffle([...entrants, ...extras])
  }
}

/** Each game's entrants, by seat. More games with the same chance begin with the same lineups. */
export const lineups = <A>(field: Field<A>, games: number, random: Random.Random): Array<Array<A>> => {
  const { entrants, seats } = field
  const all: Array<Array<A>> = []
  const rings = entrants.length > seats ? mixedRings(field, random) : filledRings(field, random)
  while (all.length < games) {
    const ring = rings.next().value
    const starts = new Set<number>()
    // A table's length at a stride, so that games in a row have different players and a ring cut short is still even.
    for (let start = 0; starts.size < ring.length; start = (start + seats) % ring.length) {
      if (starts.has(start)) start++
      starts.add(start)
    }
    for (const start of starts)
      all.push(Array.from({ length: seats }, (_, seat) => ring[(start + seat) % ring.length]!))
  }
  return all.slice(0, games)
}
