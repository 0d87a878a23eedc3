import type { Replay } from "@croupier/engine"
import { formatDateTime, formatRecord, formatTime, type MatchSummary } from "@croupier/journal"
import { printable } from "@croupier/otp/printable"
import { resultOf } from "./output.ts"

export const asText = (lines: ReadonlyArray<string>): string => lines.map((line) => `${printable(line)}\n`).join("")

export const heading = (match: MatchSummary): string =>
  asText([
    `Match ${match.id}: ${match.game} in room ${match.room}, started ${formatDateTime(match.startedAt)}`,
    `Seats: ${match.players.map((name, seat) => `${seat} ${name}`).join(", ")}`,
    ""
  ])

const marks = { input: "=>", told: "..", node: "--" }

export const lineFormat = ({ players }: MatchSummary): ((line: Replay.Line) => string) => {
  const width = Math.max(...players.map((name) => name.length), 0)
  return ({ at, kind, seat, text }) => {
    const name = seat === null ? "" : (players[seat] ?? "")
    const said =
      kind === "input" || kind === "told" || kind === "node" ? `${marks[kind]} ${text}` : formatRecord({ kind, text })
    return asText([`${formatTime(at)}  ${name.padEnd(width)}  ${said}`])
  }
}

export const result = (match: MatchSummary): string => asText(["", `Result: ${resultOf(match)}`])

export const verdictLines = ({
  match,
  verdict: { status, problems, inputs, lines }
}: Replay.Checked): Array<string> => {
  if (status === "unchecked") return [`Not checked: ${problems[0]?.text}. Name the game's file with --game.`]
  if (status === "wrong") {
    return [
      "The server was wrong, or the journal has been altered:",
      ...problems.map(({ at, text }) => `  ${formatTime(at)}  ${text}`)
    ]
  }
  const compared = `${inputs} inputs played again from the seed, and ${lines} lines to players compared`
  return [`The server was right${match.end ? "" : " so far"}: ${compared}.`]
}
