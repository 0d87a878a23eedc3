import { formatDateTime, History, type MatchSummary } from "@croupier/journal"
import { printable } from "@croupier/otp/printable"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Stream from "effect/Stream"
import { historyAt, historyFlag } from "../clusterFlags.ts"
import * as Flags from "../flags.ts"
import { jsonArray, matchAsJson, print, resultOf } from "../history/output.ts"
import { parsePeriod, type Period } from "../history/period.ts"

const named = (flag: string): Flag.Flag<string> => Flag.String(flag).pipe(Flag.withMetavar("NAME"))

const period = (flag: string): Flag.Flag<Period> =>
  Flag.String(flag).pipe(
    Flag.withMetavar("DATE"),
    Flag.filterMap(
      (text) => parsePeriod(text),
      () => 'a local date or time, such as 2027-01-31, "2027-01-31 14:30", today or yesterday'
    )
  )

// The widths are fixed, since rows are printed before the widest is known.
const row = (id: string, started: string, game: string, players: string, result: string): string =>
  `${printable(`${id.padEnd(12)}  ${started.padEnd(19)}  ${game.padEnd(12)}  ${players.padEnd(24)}  ${result}`)}\n`

const table = <E>(matches: Stream.Stream<MatchSummary, E>): Stream.Stream<string, E> =>
  matches.pipe(
    Stream.map(
      (match, position) =>
        (position === 0 ? row("ID", "STARTED", "GAME", "PLAYERS", "RESULT") : "") +
        row(match.id, formatDateTime(match.startedAt), match.game, match.players.join(", "), resultOf(match))
    ),
    Stream.orElseIfEmpty(() => Stream.make("No matches found.\n"))
  )

export const command = Command.make(
  "matches",
  {
    data: Flags.data,
    cluster: historyFlag,
    game: Flags.maybe(named("game"), "Only matches of this game"),
    player: Flags.maybe(named("player"), "Only matches that this player was in"),
    date: Flags.maybe(period("date"), "Only matches that started on this date"),
    since: Flags.maybe(period("since"), "Only matches that started on or after this date or time"),
    until: Flags.maybe(period("until"), "Only matches that started on or before this date or time"),
    last: Flags.maybe(Flags.integer("last", 1, 1_000_000_000), "Only the latest N of them"),
    json: Flags.json
  },
  ({ data, cluster, game, player, date, since, until, last, json }) => {
    const query = {
      game,
      player,
      last,
      since: (date ?? since) && Math.max(date?.from ?? -Infinity, since?.from ?? -Infinity),
      until: Math.min(date?.to ?? Infinity, until?.to ?? Infinity)
    }
    const matches = History.useSync((history) => history.matches(query)).pipe(
      Stream.unwrap,
      Stream.provide(historyAt(data, cluster))
    )
    return print(json ? Stream.concat(jsonArray(Stream.map(matches, matchAsJson)), Stream.make("\n")) : table(matches))
  }
)
