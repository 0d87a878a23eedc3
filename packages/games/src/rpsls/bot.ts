import type { Bot } from "@croupier/game-kit"
import type { Event, View } from "./rules.ts"
import { beats, type Sign, signs } from "./signs.ts"

const memory = 40
const fade = 0.9

/** What the other seat may have played. Where the server tells only the result, that leaves two signs. */
const suspects = ({ choices, winner }: Event, seat: number): ReadonlyArray<Sign> => {
  const mine = choices[seat]
  const theirs = choices[1 - seat]
  if (theirs !== null) return typeof theirs === "number" ? [theirs] : []
  if (typeof mine !== "number") return []
  return signs.filter((sign) =>
    winner === null ? sign === mine : winner === seat ? beats(mine, sign) : beats(sign, mine)
  )
}

/**
 * Nothing beats a random player, so this one looks for habits: a favourite sign, a sign that tends to follow another,
 * or a usual answer to its own last sign. While it is not ahead over its memory it mixes in random moves, so that it
 * cannot be led on.
 */
export const strong = ({ seat, events, random }: Bot.Sight<View, string, Event>): string => {
  const recent = events.slice(-memory)
  const lead = recent.reduce((sum, { winner }) => sum + (winner === null ? 0 : winner === seat ? 1 : -1), 0)
  if (recent.length === 0 || (lead < 0 && random.int(0, 1) === 0)) return String(random.pick(signs))

  const seen = recent.map((round) => ({ mine: round.choices[seat], theirs: suspects(round, seat) }))
  const latest = seen.at(-1)!
  const gains = signs.map(() => 0)
  seen.forEach(({ theirs }, index) => {
    const before = seen[index - 1]
    const followsTheirs = before?.theirs.some((sign) => latest.theirs.includes(sign)) ?? false
    const followsMine = before?.mine === latest.mine
    const weight = fade ** (seen.length - index) * (followsTheirs ? 8 : 1) * (followsMine ? 4 : 1)
    for (const guess of theirs) {
      for (const sign of signs) {
        gains[sign - 1]! += ((beats(sign, guess) ? 1 : beats(guess, sign) ? -1 : 0) * weight) / theirs.length
      }
    }
  })
  const top = Math.max(...gains)
  return String(random.pick(signs.filter((sign) => gains[sign - 1] === top)))
}
