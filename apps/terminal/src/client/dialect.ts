import { type Dialect, Match } from "@croupier/game-kit"
import { rpslsDialect } from "@croupier/games"
import { printable } from "@croupier/otp/printable"
import { type Page, sentence, showMoves, showView } from "../play/wording.ts"
import type { Conversation } from "./Conversation.ts"

/** The RPSLS assignment shows its whole screen, so nothing is added to it: each line after a prefix, each move as typed. */
const rpslsConversation = ({ client }: Dialect.Dialect): Conversation => {
  const tracker = client.track()
  let prompted = false
  return {
    hear: (line) => {
      const { kind } = tracker.read(line)
      if (kind !== "unknown") prompted = kind === "prompt"
      return `servidor: ${printable(line.replace(/^\s*servidor:\s*/i, ""))}`
    },
    advice: () => [],
    wants: () => prompted,
    say: (line) => {
      prompted = false
      return line
    },
    choices: () => [],
    idle: false
  }
}

const guidedConversation = ({ client, game }: Dialect.Dialect, page: Page): Conversation => {
  const tracker = client.track()
  let heard: Dialect.Heard = { kind: "unknown", meaning: "" }
  let loggedIn = false
  let wanted = false
  /** Why the last move will be refused, since ERROR does not say. */
  let objection: string | undefined

  return {
    hear: (line) => {
      heard = tracker.read(line)
      if (heard.kind === "accepted" || heard.kind === "news") loggedIn = true
      if (heard.kind !== "unknown") wanted = ["login", "prompt", "refused"].includes(heard.kind)
      return printable(line)
    },
    advice: () => {
      const note = (text: string | undefined): ReadonlyArray<string> =>
        text ? [page.style.dim(`  ${printable(text)}`)] : []
      if (heard.kind === "login") return note("Type your login.")
      if (heard.kind === "refused") {
        return note(loggedIn ? objection && sentence(objection) : "A login is one word, which nobody at the table has.")
      }
      if (heard.kind !== "prompt") return note(heard.meaning)
      const { view, seat, legal } = tracker.sight()
      return [showView(Match.render(game, view, seat, tracker.players()), page), showMoves(legal, page.style)]
    },
    wants: () => wanted,
    say: (line) => {
      const [, verb, rest = ""] = /^(?:(login|choose)(?:\s+|$))?(.*)$/is.exec(line) ?? []
      const login = verb === undefined ? !loggedIn : verb.toLowerCase() === "login"
      const sent = login && client.login ? client.login(rest) : client.move(rest)
      objection = login ? "You are logged in already" : tracker.objection(rest.toUpperCase())
      wanted = false
      tracker.wrote(sent)
      return sent
    },
    choices: () => tracker.sight().legal.flatMap((move) => [move, client.move(move)]),
    idle: false
  }
}

export const dialectConversation = (dialect: Dialect.Dialect, page: Page): Conversation =>
  dialect.name === rpslsDialect.name ? rpslsConversation(dialect) : guidedConversation(dialect, page)
