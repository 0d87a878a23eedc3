/** A tournament's results, for a person. */
import type { Game } from "@croupier/game-kit"
import { Text } from "@croupier/observer/terminal"
import type { Standings, Tournament } from "@croupier/tournament"
import { hint } from "../hint.ts"

type Standing = Standings.Standing

export interface Context {
  readonly game: Game.Any
  /** The game's file, unless it is bundled. */
  readonly file: string | undefined
  /** Where the results are, without `.json` or `.csv`. */
  readonly saved: string | undefined
}

const outputLines = 6
const outputColumns = 160

const column = (title: string, text: (row: Standing) => string): Text.Column<Standing> => ({
  title,
  right: true,
  cell: (row) => [text(row)]
})

const trouble = (title: string, count: (row: Standing) => number): Text.Column<Standing> => ({
  title,
  right: true,
  cell: (row) => [[String(count(row)), count(row) > 0 ? "red" : "dim"]]
})

const table = (rows: ReadonlyArray<Standing>): Iterable<Text.Line> =>
  Text.table(
    [
      column("#", ({ rank }) => String(rank)),
      { title: "Name", cell: ({ name }) => [name] },
      column(rows.some(({ games, seats }) => games !== seats) ? "Seats" : "Games", ({ seats }) => String(seats)),
      column("Wins", ({ wins }) => String(wins)),
      ...(rows.some(({ draws }) => draws > 0) ? [column("Draws", ({ draws }) => String(draws))] : []),
      column("Score", ({ score }) => `${(100 * score).toFixed(1)}%`),
      column("Rating", ({ rating, ratingHigh }) => `${rating.toFixed(1)} ±${(ratingHigh - rating).toFixed(1)}`),
      trouble("Forfeits", ({ forfeits }) => forfeits),
      trouble("Timeouts", ({ timeouts }) => timeouts),
      trouble("Illegal", ({ illegalMoves }) => illegalMoves),
      column("Reply ms", ({ meanReplyMs }) => meanReplyMs?.toFixed(1) ?? "-"),
      column("Slowest", ({ maxReplyMs }) => maxReplyMs?.toFixed(0) ?? "-")
    ],
    rows
  )

const labels = { timeout: "First timeout", illegal: "First illegal move", left: "First departure" }

const troubles = ({ name, withdrawn, fault, lastOutput, incidents }: Standing): Array<Text.Line> => {
  const firsts = incidents.filter(({ kind }, index) => kind !== incidents[index - 1]?.kind)
  const output = lastOutput?.split(/[\r\n]+/).filter((line) => line.trim() !== "") ?? []
  const lines: Array<Text.Line> = [
    ...(withdrawn === null ? [] : [[`  Withdrawn: ${withdrawn}.`]]),
    ...firsts.map(({ kind, match, detail }) => [`  ${labels[kind]}, in match ${match}: ${detail}`]),
    ...(fault === null || withdrawn?.includes(fault) ? [] : [[`  It ${fault}.`]]),
    ...(output.length === 0 ? [] : [["  Its last output:"]]),
    ...output
      .slice(-outputLines)
      .map((line): Text.Line => ["    ", [line.replaceAll("\t", "  ").slice(0, outputColumns), "dim"]])
  ]
  return lines.length === 0 ? [] : [[[name, "bold"]], ...lines, []]
}

const pointers = (
  { data, seed, standings, matches }: Tournament.Report,
  { file, saved }: Context
): Array<Text.Line> => {
  const disputed = standings.flatMap(({ incidents }) => incidents).find(({ kind }) => kind === "timeout")
  const match = disputed?.match ?? matches.find((game) => game.match !== null)?.match
  const entries: Array<readonly [string, string]> = [["Seed", seed]]
  if (saved) entries.push(["Results", `${saved}.json and .csv`])
  if (match) {
    const replay = ["replay", match, "--data", data]
    entries.push(["List matches", hint("matches", "--data", data)])
    entries.push(["Replay one", hint(...replay, ...(file ? ["--game", file] : []))])
    if (disputed) entries.push(["One player's side", hint(...replay, "--player", disputed.player)])
  }
  return Text.fields(entries)
}

export const reportLines = (
  report: Tournament.Report,
  context: Context
): { readonly table: Array<Text.Line>; readonly notes: Array<Text.Line> } => {
  const { played, planned, stopped, options, standings, matches } = report
  const settings = Object.entries(options).map((pair) => pair.join("="))
  const spoilt = matches.filter((game) => game.spoilt !== null)
  const warnings = [
    ...(stopped === null ? [] : [`The tournament ended after ${played} of ${planned} games: ${stopped}.`]),
    ...(spoilt.length === 0
      ? []
      : [`Games that count for nobody: ${spoilt.length}. In the first, ${spoilt[0]!.spoilt}.`])
  ]
  const heading: Text.Line = [
    [`${context.game.title}: ${played} ${played === 1 ? "game" : "games"}`, "bold"],
    [`  ${settings.join(" ")}`, "dim"]
  ]
  return {
    table: standings.length === 0 ? [heading] : [heading, [], ...table(standings)],
    notes: [
      ...warnings.flatMap((warning): Array<Text.Line> => [[[warning, "yellow"]], []]),
      ...standings.flatMap(troubles),
      ...pointers(report, context)
    ]
  }
}
