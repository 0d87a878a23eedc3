import type { Game } from "@croupier/game-kit"
import type { Event, View } from "./rules.ts"
import { beats, names, signs, why } from "./signs.ts"

export const help = [
  "Both players choose a sign at once. Whoever wins more rounds takes the match. A move is a sign's number.",
  ...signs.map((sign) => {
    const victims = signs.filter((other) => beats(sign, other)).map((other) => names[other])
    return `  ${sign}  ${names[sign].padEnd(9)} beats ${victims.join(" and ")}`
  })
].join("\n")

export const render = (view: View, seat: Game.Seat | null, players: ReadonlyArray<string>): string => {
  const [first, second] = players.map((name, owner) => (owner === seat ? `${name} (you)` : name))
  const score = `Round ${view.round} of ${view.rounds}    ${first} ${view.score[0]} – ${view.score[1]} ${second}`
  if (seat === null || view.last?.round === view.rounds) return score
  const menu = signs.map((sign) => `${sign} ${names[sign]}`).join("   ")
  return `${score}\n${typeof view.choice === "number" ? `You chose ${names[view.choice]}.` : menu}`
}

export const narrate = ({ choices, winner }: Event, seat: Game.Seat | null, players: ReadonlyArray<string>): string => {
  const who = (owner: Game.Seat): string => (owner === seat ? "You" : players[owner]!)
  const [first, second] = choices
  const result = winner === null ? "A tie." : `${who(winner)} won the round.`
  if (typeof first === "number" && typeof second === "number") {
    return `${first === second ? `Both chose ${names[first]}` : why(first, second)}. ${result}`
  }
  const slips = choices.map((choice, owner) =>
    choice === "missed"
      ? `${who(owner)} ran out of time. `
      : choice === "invalid"
        ? `${who(owner)} chose no sign. `
        : ""
  )
  return slips.join("") + result
}
