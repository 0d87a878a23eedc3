import { type Dialect, Game } from "@croupier/game-kit"
import { strong } from "./bot.ts"
import { client } from "./client.ts"
import { lines } from "./lines.ts"
import { type Event, rules, type State, type View } from "./rules.ts"
import { help, narrate, render } from "./text.ts"

export type { Choice, Event, View } from "./rules.ts"
export { beats, names, type Sign, signs, why } from "./signs.ts"

export const game: Game.Game<State, string, View, Event> = Game.make({
  ...rules,
  help,
  render,
  narrate,
  bots: { strong }
})

export const dialect: Dialect.Dialect<View, Event> = {
  name: "rpsls",
  game,
  port: 6502,
  options: { rounds: "1000", invalid: "tie" },
  login: false,
  typeAhead: 128,
  missedClocks: 10,
  afterMatch: "rematch",

  greeting: [],
  accepted: [],
  refused: [],
  prompt: [lines.prompt],

  decode: (text) => ({ _tag: "Move", text }),
  seated: (seat, players) =>
    players.includes(null) ? [lines.welcome(seat + 1), lines.waiting(2 - seat)] : [lines.welcome(seat + 1)],
  joined: (seat) => [lines.connected(seat + 1)],
  left: (seat) => [lines.disconnected(seat + 1), lines.waiting(seat + 1)],
  event: ({ choices, winner }, seat) => {
    const result = winner === null ? lines.tie : winner === seat ? lines.won : lines.lost
    return choices[seat] === "missed" ? [lines.missed, result] : [result]
  },

  client
}
