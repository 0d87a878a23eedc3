/** What each protocol says for an update. Pure, so that a replay can work the same lines out again. */
import type { Protocol } from "@croupier/client"
import { type Dialect, type Game, Match } from "@croupier/game-kit"
import type { Update } from "../room/Update.ts"

export interface Reader {
  readonly seat: number | null
  /** The turn of the last prompt that it was sent, which is not sent again. */
  readonly prompted: number | undefined
}

// The move is committed by now, so a value or a wording that fails gives way to a note for the game's author.

export const notJson = { error: "The game gave a value that is not JSON; croupier check says which." } as const

const json = (verb: string, value: unknown): string => {
  try {
    return `${verb} ${JSON.stringify(value) ?? "null"}`
  } catch {
    return json(verb, notJson)
  }
}

const caption = (rule: string, words: () => string): string => {
  try {
    return json("TEXT", words())
  } catch {
    return json("TEXT", `(The game's ${rule} function threw.)`)
  }
}

export const nativeLines = (game: Game.Any, update: Update, reader: Reader, details: boolean): Array<string> => {
  const { room, players, view, prompt, ending } = update
  const lines: Array<string> = []
  if (details && room) lines.push(json("ROOM", room))
  for (const event of update.events) {
    if (details) lines.push(caption("narrate", () => Match.narrate(game, event, reader.seat, players)))
    lines.push(json("EVENT", event))
  }
  if (view !== undefined) {
    if (details && room?.phase !== "waiting")
      lines.push(caption("render", () => Match.render(game, view, reader.seat, players)))
    lines.push(json("STATE", view))
  }
  if (prompt && prompt.turn !== reader.prompted) {
    lines.push(
      json("YOUR MOVE", { legal: prompt.legal, ms: prompt.ms, turn: details ? String(prompt.turn) : undefined })
    )
  }
  if (ending && ending.status !== "abandoned") {
    const winners = ending.winners.map((seat) => players[seat]!)
    lines.push(json("OVER", { match: ending.match, winners, reason: ending.reason } satisfies Protocol.Outcome))
  }
  return lines
}

export const dialectLines = (dialect: Dialect.Dialect, update: Update, reader: Reader): Array<string> => {
  const { arrived, departed, prompt } = update
  const seat = reader.seat!
  const lines: Array<string> = []
  if (arrived === seat) lines.push(...dialect.seated(seat, update.room!.players))
  else if (arrived !== undefined) lines.push(...dialect.joined(arrived))
  for (const event of update.events) lines.push(...dialect.event(event, seat, update.players))
  if (prompt && prompt.turn !== reader.prompted) lines.push(...dialect.prompt)
  if (departed !== undefined) lines.push(...dialect.left(departed))
  return lines
}
