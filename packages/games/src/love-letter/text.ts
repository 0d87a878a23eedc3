import type { Game } from "@croupier/game-kit"
import { type Card, cards, info } from "./cards.ts"
import { type Event, type Player, pointsToWin, type View, type Who } from "./model.ts"
import { usage } from "./moves.ts"

const cardLine = (card: Card): string => `  ${info[card].value}  ${usage(card).padEnd(17)}  ${info[card].effect}`

export const help = [
  "In your turn you draw a card and play one of your two. The last player in wins the round, or the one with",
  `the highest card when the deck runs out. ${pointsToWin} rounds win the game. A move reads like GUARD 2 BARON.`,
  ...cards.map((card) => `${cardLine(card)} (×${info[card].count})`)
].join("\n")

const condition = (player: Player, { removed }: View): string => {
  if (removed.includes(player.seat)) return "gone"
  return player.out ? "out" : player.protected ? "protected" : player.skips ? "skips" : ""
}

export const render = (view: View, seat: Game.Seat | null, players: ReadonlyArray<string>): string => {
  const names = view.players.map((player) => `${players[player.seat]}${player.seat === seat ? " (you)" : ""}`)
  const width = Math.max(...names.map((name) => name.length))
  const rows = view.players.map((player, index) => {
    const points = "●".repeat(view.points[player.seat] ?? 0).padEnd(pointsToWin, "·")
    const cells = [
      player.id,
      names[index]!.padEnd(width),
      points,
      condition(player, view).padEnd(9),
      player.played.join(" ")
    ]
    return `${player.id === view.turn ? ">" : " "} ${cells.join("  ")}`.trimEnd()
  })
  const hand = view.hand.length === 0 ? [] : ["Your hand:", ...view.hand.map(cardLine)]
  return [`Round ${view.round}, ${view.deck} ${view.deck === 1 ? "card" : "cards"} to draw`, ...rows, ...hand].join(
    "\n"
  )
}

const causes = { card: "", clock: " (out of time)", left: " (left the game)", absent: " (no longer playing)" }

const victories = { survival: "as the last one in", card: "with the highest card", tiebreak: "on the tie-break" }

export const narrate = (event: Event, seat: Game.Seat | null, players: ReadonlyArray<string>): string => {
  const name = (who: Who, you = "You"): string => (who.seat === seat ? you : `${players[who.seat]} [${who.id}]`)
  switch (event.type) {
    case "round":
      return `Round ${event.round} begins.`
    case "dealt":
      return `You are player ${event.id}, and hold ${event.card}.`
    case "drew":
      return `You drew ${event.card}.`
    case "replaced":
      return `A PRINCE makes you discard, and you draw ${event.card}.`
    case "traded":
      return `A KING trades your card for ${event.card}.`
    case "skipped":
      return `${name(event)} skipped a turn.`
    case "played": {
      const { id, card, target, guess, blocked } = event
      const self = event.seat === seat ? "yourself" : "themselves"
      const on = target === undefined ? "" : ` on ${target.id === id ? self : name(target, "you")}`
      const naming = guess === undefined ? "" : `, naming ${guess}`
      return `${name(event)} played ${card}${on}${naming}${blocked ? ", but HANDMAIDEN stopped it" : ""}.`
    }
    case "eliminated":
      return `${name(event)} ${event.seat === seat ? "are" : "is"} out${causes[event.cause]}.`
    case "roundWon":
      return `${name(event)} won the round ${victories[event.by]}.`
    case "gameWon":
      return `${event.seat === seat ? "You" : players[event.seat]} won the game.`
  }
}
