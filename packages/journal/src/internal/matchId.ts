import { randomInt } from "node:crypto"

const digits = 8

/** `12-k3f9x0qa`: the segment that was being written, then 41 random bits. */
export const makeMatchId = (segment: number): string =>
  `${segment}-${randomInt(36 ** digits)
    .toString(36)
    .padStart(digits, "0")}`

/** The segment that an id, or the beginning of one, names. The match starts in that segment or the next. */
export const segmentOf = (id: string): number | undefined => {
  const found = /^(\d+)-[0-9a-z]*$/.exec(id)
  return found ? Number(found[1]) : undefined
}
