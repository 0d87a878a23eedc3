import { type Dialect, Game } from "@croupier/game-kit"
import { strong } from "./bot.ts"
import { client } from "./client.ts"
import { decode, encode } from "./dialect.ts"
import type { Event, View } from "./model.ts"
import { rules } from "./rules.ts"
import type { State } from "./table.ts"
import { help, narrate, render } from "./text.ts"

export { type Card, type CardInfo, cards, guesses, info } from "./cards.ts"
export { type Event, type Id, type Move, type Player, pointsToWin, type View } from "./model.ts"
export { parse, spell, usage } from "./moves.ts"

export const game: Game.Game<State, string, View, Event> = Game.make({
  ...rules,
  help,
  render,
  narrate,
  bots: { strong }
})

export const dialect: Dialect.Dialect<View, Event> = {
  name: "love-letter",
  game,
  port: 9001,
  options: {},
  login: true,
  typeAhead: 0,
  missedClocks: 1,
  afterMatch: "close",

  greeting: ["CONNECT"],
  accepted: ["OK"],
  refused: ["ERROR"],
  // YOUR MOVE names the card drawn, so it is the line of the `drew` event, which comes last before every prompt.
  prompt: [],

  decode,
  seated: () => [],
  joined: () => [],
  left: () => [],
  event: encode,

  client
}
