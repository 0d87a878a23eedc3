import { Protocol } from "@croupier/client"
import { printable } from "@croupier/otp/printable"
import type { Style } from "../Style.ts"
import type { Conversation } from "./Conversation.ts"

const verbs = ["LOGIN", "LIST", "JOIN", "WATCH", "RESUME", "MOVE", "AGAIN", "LEAVE", "DETAILS", "PLAY", "BOTS"]

const verbOf = (line: string): string => line.split(/\s/, 1).join("").toUpperCase()

export const nativeConversation = (style: Style): Conversation => {
  /** The verbs that await their replies. */
  const asked: Array<string> = []
  let place: "outside" | "watching" | "playing" | "over" = "outside"
  let prompted = false
  let last = ""

  const accepted = (verb: string | undefined): void => {
    if (verb === "JOIN" || verb === "RESUME" || verb === "AGAIN") place = "playing"
    if (verb === "WATCH") place = "watching"
    if (verb === "LEAVE") place = "outside"
    if (verb === "MOVE" || verb === "PLAY" || verb === "LEAVE") prompted = false
  }
  /** At a seat, a line that begins with no verb is a move. */
  const complete = (line: string): string =>
    place === "playing" && !verbs.includes(verbOf(line)) ? `MOVE ${line}` : line

  return {
    hear: (line) => {
      last = line
      const verb = verbOf(line)
      if (verb === "OK") accepted(asked.shift())
      if (verb === "ERROR") asked.shift()
      if (verb === "YOUR" || verb === "OVER") prompted = verb === "YOUR"
      if (verb === "OVER" && place === "playing") place = "over"
      return printable(line)
    },
    advice: () =>
      last === Protocol.greeting
        ? [style.dim("  Try LOGIN <name>, LIST, JOIN <game> [<room>] [bots=yes clock=60s], MOVE <move>.")]
        : [],
    wants: (line) => {
      const verb = verbOf(complete(line))
      const early = place === "playing" && (verb === "AGAIN" || (verb === "MOVE" && !prompted))
      return asked.length === 0 && !early
    },
    say: (line) => {
      asked.push(verbOf(complete(line)))
      return complete(line)
    },
    choices: () => verbs,
    get idle() {
      return asked.length === 0 && (place === "outside" || place === "over")
    }
  }
}
