/** What each protocol says for an update. Pure, so that a replay can work the same lines out again. */
import type { Protocol } from "@croupier/client"
import { type Dialect, type Game, Match } from "@croupier/game-kit"
import type { Connection } from "@croupier/journal"
import type { Update } from "../room/Update.ts"

export interface Reader {
  readonly seat: number | null
  /** The turn of the last prompt that it was sent, which is not sent again. */
  readonly prompted: number | undefined
}

/** Where the lines go. */
export type Mouth = Pick<Connection, "send" | "sendJson">

// The move is committed by now, so a value or a wording that fails gives way to a note for the game's author.

export const notJson = { error: "The game gave a value that is not JSON; croupier check says which." } as const

const json = (value: unknown): string => {
  try {
    return JSON.stringify(value) ?? "null"
  } catch {
    return json(notJson)
  }
}

const caption = (rule: string, words: () => string): string => {
  try {
    return json(words())
  } catch {
    return json(`(The game's ${rule} function threw.)`)
  }
}

export const sayNative = (to: Mouth, game: Game.Any, update: Update, reader: Reader, details: boolean): void => {
  const { room, players, view, prompt, ending } = update
  if (details && room) to.sendJson("ROOM", json(room))
  for (const event of update.events) {
    if (details)
      to.sendJson(
        "TEXT",
        caption("narrate", () => Match.narrate(game, event, reader.seat, players))
      )
    to.sendJson("EVENT", json(event))
  }
  if (view !== undefined) {
    if (details && room?.phase !== "waiting") {
      to.sendJson(
        "TEXT",
        caption("render", () => Match.render(game, view, reader.seat, players))
      )
    }
    to.sendJson("STATE", json(view))
  }
  if (prompt && prompt.turn !== reader.prompted) {
    to.sendJson(
      "YOUR MOVE",
      json({ legal: prompt.legal, ms: prompt.ms, turn: details ? String(prompt.turn) : undefined })
    )
  }
  if (ending && ending.status !== "abandoned") {
    const winners = ending.winners.map((seat) => players[seat]!)
    to.sendJson("OVER", json({ match: ending.match, winners, reason: ending.reason } satisfies Protocol.Outcome))
  }
}

export const sayAll = (to: Mouth, lines: Dialect.Lines): void => {
  for (const line of lines) to.send(line)
}

export const sayInDialect = (to: Mouth, dialect: Dialect.Dialect, update: Update, reader: Reader): void => {
  const { arrived, departed, prompt } = update
  const seat = reader.seat!
  if (arrived !== undefined)
    sayAll(to, arrived === seat ? dialect.seated(seat, update.room!.players) : dialect.joined(arrived))
  for (const event of update.events) sayAll(to, dialect.event(event, seat, update.players))
  if (prompt && prompt.turn !== reader.prompted) sayAll(to, dialect.prompt)
  if (departed !== undefined) sayAll(to, dialect.left(departed))
}

/** What is said, as text. */
export const transcript = (say: (to: Mouth) => void): Array<string> => {
  const lines: Array<string> = []
  say({ send: (line) => lines.push(line), sendJson: (verb, text) => lines.push(`${verb} ${text}`) })
  return lines
}
