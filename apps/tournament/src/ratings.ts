/** Weng and Lin's Bayesian ratings, in the Plackett-Luce model. */
import { rate, type Rating, rating } from "openskill"

export interface Finish<A> {
  readonly entrant: A
  /** Lower is better, and equal ranks tie. */
  readonly rank: number
}

export interface Estimate {
  readonly rating: number
  /** The ends of the 95% interval. */
  readonly low: number
  readonly high: number
}

/** A program's skill does not drift, so the library's two allowances for that are off, and early games count in full. */
const fixedSkill = { tau: 0, gamma: () => 1 }

/** Takes the games in the order given. */
export const estimate = <A>(games: ReadonlyArray<ReadonlyArray<Finish<A>>>): ((entrant: A) => Estimate) => {
  const ratings = new Map<A, Rating>()
  const ratingOf = (entrant: A): Rating => ratings.get(entrant) ?? rating()
  for (const finishes of games) {
    if (new Set(finishes.map(({ entrant }) => entrant)).size < 2) continue
    const before = finishes.map(({ entrant }) => [ratingOf(entrant)])
    const after = rate(before, { ...fixedSkill, rank: finishes.map(({ rank }) => rank) })
    // An entrant with several seats takes the change of each.
    finishes.forEach(({ entrant }, seat) => {
      const [was, now, { mu, sigma }] = [before[seat]![0]!, after[seat]![0]!, ratingOf(entrant)]
      ratings.set(entrant, { mu: mu + now.mu - was.mu, sigma: (sigma * now.sigma) / was.sigma })
    })
  }
  return (entrant) => {
    const { mu, sigma } = ratingOf(entrant)
    return { rating: mu, low: mu - 1.96 * sigma, high: mu + 1.96 * sigma }
  }
}
