/** The server's side of the assignment's protocol. */
import type { Dialect, Game } from "@croupier/game-kit"
import { type Event, pointsToWin } from "./model.ts"

const login = /^[^\p{Control}\p{Bidi_Control}\p{Surrogate}\p{White_Space}\uFFFD]{1,64}$/u

const bad = (reason: string): Dialect.Command => ({ _tag: "Bad", reason })

export const decode = (line: string): Dialect.Command => {
  const [verb, ...words] = line.trim().split(/\s+/)
  const rest = words.join(" ")
  if (verb === "LOGIN") {
    return login.test(rest)
      ? { _tag: "Login", name: rest }
      : bad("A login is 1 to 64 printable characters without spaces")
  }
  if (verb !== "CHOOSE") return bad("The commands are LOGIN and CHOOSE, in upper case")
  return /^[A-Z0-9 ]*$/.test(rest) ? { _tag: "Move", text: rest } : bad("A move is card names in upper case, and ids")
}

const results = (points: ReadonlyArray<number>, players: ReadonlyArray<string>): string =>
  players.map((name, seat) => `${name} ${points[seat]}`).join(" ")

export const encode = (event: Event, seat: Game.Seat, players: ReadonlyArray<string>): Dialect.Lines => {
  if ("present" in event && !event.present.includes(seat)) return []
  switch (event.type) {
    case "round":
    case "skipped":
      return []
    case "dealt":
      return [`START ${event.id} ${event.card}`]
    case "drew":
      return [`YOUR MOVE ${event.card}`]
    case "replaced":
      return [`NEW CARD ${event.card} ${event.id}`]
    case "traded":
      return [`TRADE ${event.card}`]
    case "played":
      return [["MOVE", event.card, event.target?.id, event.guess].filter((word) => word !== undefined).join(" ")]
    case "eliminated":
      return [`ELIMINATED ${event.id}`]
    case "roundWon":
      return event.points[event.seat] === pointsToWin
        ? []
        : [`ROUND WINNER ${event.id}`, `ROUND RESULTS ${results(event.points, players)}`]
    case "gameWon":
      return [`GAME WINNER ${players[event.seat]}`, `FINAL RESULTS ${results(event.points, players)}`]
  }
}
