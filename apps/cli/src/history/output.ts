import type { MatchSummary } from "@croupier/journal"
import { printable } from "@croupier/otp/printable"
import * as Effect from "effect/Effect"
import type { PlatformError } from "effect/PlatformError"
import { Stdio } from "effect/Stdio"
import * as Stream from "effect/Stream"

/** Writes text as it comes, and no faster than the reader takes it. */
export const print = <E, R>(text: Stream.Stream<string, E, R>): Effect.Effect<void, E | PlatformError, R | Stdio> =>
  Stdio.use((stdio) =>
    text.pipe(
      Stream.mapArray((pieces) => [pieces.join("")]),
      Stream.run(stdio.stdout({ endOnDone: false }))
    )
  )

/** JSON leaves some characters that drive a terminal unescaped; escaping them does not change what it means. */
export const json = (value: unknown): string => printable(JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape))

const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`

/** A JSON array with an element to a line. */
export const jsonArray = <E, R>(values: Stream.Stream<unknown, E, R>): Stream.Stream<string, E, R> =>
  values.pipe(
    Stream.map((value, position) => `${position === 0 ? "[" : ","}\n${json(value)}`),
    Stream.orElseIfEmpty(() => Stream.make("[")),
    Stream.concat(Stream.make("\n]"))
  )

const winnersOf = ({ players, end }: MatchSummary): Array<string> =>
  end?.winners.map((seat) => players[seat] ?? `seat ${seat}`) ?? []

export const matchAsJson = (match: MatchSummary): object => ({
  id: match.id,
  game: match.game,
  room: match.room,
  players: match.players,
  startedAt: new Date(match.startedAt),
  endedAt: match.end ? new Date(match.end.at) : null,
  status: match.end?.status ?? "unfinished",
  winners: winnersOf(match),
  reason: match.end?.reason ?? null
})

export const resultOf = (match: MatchSummary): string => {
  if (!match.end) return "unfinished"
  const { status, winners, reason } = match.end
  const result = status !== "finished" ? status : winners.length === 0 ? "draw" : `${winnersOf(match).join(", ")} won`
  return reason === "" ? result : `${result}: ${reason}`
}
