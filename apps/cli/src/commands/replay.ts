import { Replay } from "@croupier/engine"
import { dialects, games } from "@croupier/games"
import { History, type JournalError, type MatchSummary, sameName } from "@croupier/journal"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { historyAt, historyFlag } from "../clusterFlags.ts"
import { fail, type Failure } from "../Failure.ts"
import * as Flags from "../flags.ts"
import { hint } from "../hint.ts"
import { json, jsonArray, matchAsJson, print } from "../history/output.ts"
import { asText, heading, lineFormat, result, verdictLines } from "../history/replayText.ts"

type Past<A> = Stream.Stream<A, JournalError, History>

const rulesWith = (files: ReadonlyArray<string>): Effect.Effect<Replay.Rules, Failure> =>
  Effect.forEach(files, (file) =>
    Effect.flatMap(
      Effect.promise(() => import("../loadGame.ts")),
      ({ loadGame }) => loadGame(file)
    )
  ).pipe(Effect.map((loaded) => ({ games: [...games, ...loaded], dialects })))

/** A transcript is private, so a name that could mean two players means neither. */
const seatOf = ({ id, players }: MatchSummary, name: string): Effect.Effect<number, Failure> => {
  const [alike, ...others] = [...players.keys()].filter((seat) => sameName(players[seat]!, name))
  if (players.includes(name)) return Effect.succeed(players.indexOf(name))
  if (alike !== undefined && others.length === 0) return Effect.succeed(alike)
  const names = players.map((player) => JSON.stringify(player)).join(", ")
  return fail(`${JSON.stringify(name)} does not name one player of match ${id}; give one of ${names}.`)
}

const noteFailure = ({ verdict }: Replay.Checked): void => {
  if (verdict.status === "wrong") process.exitCode = 1
}

const verdictAsJson = ({ verdict }: Replay.Checked): object => ({
  ...verdict,
  problems: verdict.problems.map(({ at, text }) => ({ at: new Date(at), text }))
})

const one = (match: MatchSummary, replay: Past<Replay.Line | Replay.Checked>, asJson: boolean): Past<string> => {
  let checked: Replay.Checked | undefined
  const lines = Stream.filter(replay, (item): item is Replay.Line => {
    if (item._tag === "Checked") noteFailure((checked = item))
    return item._tag === "Line"
  })
  const lineAsJson = ({ at, kind, seat, text }: Replay.Line): object => ({ at: new Date(at), kind, seat, text })
  const [before, body, after] = asJson
    ? ([
        `{"match":${json(matchAsJson(match))},"lines":`,
        jsonArray(Stream.map(lines, lineAsJson)),
        () => (checked ? `,"verdict":${json(verdictAsJson(checked))}}\n` : "}\n")
      ] as const)
    : ([
        heading(match),
        Stream.map(lines, lineFormat(match)),
        () => result(match) + asText(checked ? verdictLines(checked) : [])
      ] as const)
  return Stream.make(before).pipe(Stream.concat(body), Stream.concat(Stream.sync(after)))
}

const all = (rules: Replay.Rules, asJson: boolean): Past<string> => {
  const counts = { right: 0, wrong: 0, unchecked: 0 }
  const checks = Stream.map(Replay.checkAll(rules), (checked) => {
    noteFailure(checked)
    counts[checked.verdict.status]++
    return checked
  })
  if (asJson) {
    const values = Stream.map(checks, (it) => ({ match: matchAsJson(it.match), verdict: verdictAsJson(it) }))
    return Stream.concat(jsonArray(values), Stream.make("\n"))
  }
  return checks.pipe(
    Stream.filter(({ verdict }) => verdict.status !== "right"),
    Stream.map((checked) => asText([`Match ${checked.match.id}`, ...verdictLines(checked), ""])),
    Stream.concat(Stream.sync(() => `${counts.right} right, ${counts.wrong} wrong, ${counts.unchecked} not checked\n`))
  )
}

export const command = Command.make(
  "replay",
  {
    id: Argument.String("MATCH").pipe(Argument.withDescription("A match's id, or the start of it"), Argument.optional),
    data: Flags.data,
    cluster: historyFlag,
    player: Flag.String("player").pipe(
      Flag.withMetavar("NAME"),
      Flag.withDescription("Show only this player's own transcript, which is safe to hand to them"),
      Flag.optional
    ),
    files: Flag.String("game").pipe(
      Flag.withMetavar("FILE"),
      Flag.withDescription("The file of a game that is not built in; may be repeated"),
      Flag.atLeast(0)
    ),
    everyMatch: Flags.toggle("all", "Check every match, and show only those that do not check"),
    asJson: Flags.json
  },
  ({ id, data, cluster, player, files, everyMatch, asJson }) =>
    Effect.gen(function* () {
      if (everyMatch) {
        if (Option.isSome(id) || Option.isSome(player)) return yield* fail("--all takes neither a match nor --player.")
        return yield* print(all(yield* rulesWith(files), asJson))
      }
      if (Option.isNone(id))
        return yield* fail(
          `Name a match, or give --all; to list them: ${hint("matches", ...(cluster ? ["--cluster", "URL"] : ["--data", data]))}`
        )
      const match = yield* History.use((history) => history.find(id.value))
      const replay = Option.isSome(player)
        ? Replay.transcript(match, yield* seatOf(match, player.value))
        : Replay.show(match, yield* rulesWith(files))
      yield* print(one(match, replay, asJson))
    }).pipe(Effect.provide(historyAt(data, cluster)))
)
