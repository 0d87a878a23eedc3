/** A sign's number is its move. */
export type Sign = 1 | 2 | 3 | 4 | 5

export const signs: ReadonlyArray<Sign> = [1, 2, 3, 4, 5]

export const names: Readonly<Record<Sign, string>> = { 1: "Rock", 2: "Paper", 3: "Scissors", 4: "Lizard", 5: "Spock" }

/** What each sign does to the two that it beats. */
const verbs: Readonly<Record<Sign, Partial<Record<Sign, string>>>> = {
  1: { 3: "blunts", 4: "crushes" },
  2: { 1: "covers", 5: "disproves" },
  3: { 2: "cuts", 4: "beheads" },
  4: { 2: "eats", 5: "poisons" },
  5: { 1: "vaporises", 3: "smashes" }
}

export const beats = (sign: Sign, other: Sign): boolean => verbs[sign][other] !== undefined

/** Why one of two different signs wins, such as "Paper covers Rock". */
export const why = (sign: Sign, other: Sign): string =>
  beats(other, sign) ? why(other, sign) : `${names[sign]} ${verbs[sign][other]} ${names[other]}`

export const readSign = (text: string): Sign | undefined =>
  text.length === 1 && text >= "1" && text <= "5" ? (Number(text) as Sign) : undefined

export const expected = "Expected a number from 1 to 5"
