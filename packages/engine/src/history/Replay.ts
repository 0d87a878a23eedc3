/** Past matches, shown step by step and checked against their rules. It reads through History, wherever that is kept. */
import { Match } from "@croupier/game-kit"
import {
  type ConnectionEvent,
  type EntryEvent,
  History,
  type JournalError,
  type MatchEvent,
  type MatchPart,
  type MatchSummary,
  Token
} from "@croupier/journal"
import * as Stream from "effect/Stream"
import type { Entry } from "../room/Entry.ts"
import type { Transition } from "../room/reduce.ts"
import { Audit, type Rules, type Verdict } from "./Audit.ts"
import { isMatchEntry } from "./storedEntry.ts"

export type { Problem, Rules, Verdict } from "./Audit.ts"

/** One line of a replay. Its text is as it was given, so make it printable before showing it. */
export interface Line {
  readonly _tag: "Line"
  readonly at: number
  /** `input`: what the room took in. `told`: what came of it, as a spectator hears it. `node`: a note on the record. */
  readonly kind: ConnectionEvent["kind"] | "input" | "told" | "node"
  readonly seat: number | null
  readonly text: string
  /** With an input that the rules were run on: the whole room before and after it, hidden cards and all. */
  readonly transition?: Transition | undefined
}

export interface Checked {
  readonly _tag: "Checked"
  readonly match: MatchSummary
  readonly verdict: Verdict
}

const wordEntry = (entry: Entry, match: MatchSummary): string => {
  switch (entry.t) {
    case "start":
      // The seed foretells the cards, so it is shown only once that can do no harm.
      return `the match begins, with ${entry.room.settings.clock} ms a move${match.end ? ` and the seed ${entry.seed}` : ""}`
    case "move":
      return `plays ${Token.conceal(entry.move)}`
    case "timeout":
      return "misses the clock"
    case "drop":
      return "loses its connection, and its seat is held"
    case "resume":
      return "resumes its seat"
    case "leave":
      return "leaves"
    case "strand":
      return `the clocks wait for ${entry.seats.map((seat) => match.players[seat]).join(", ")}`
    case "close":
      return `the room closes: ${entry.reason}`
    default:
      return entry.t
  }
}

const line = (at: number, kind: Line["kind"], seat: number | null, text: string): Line => ({
  _tag: "Line",
  at,
  kind,
  seat,
  text
})

const inputLine = ({ at, entry }: EntryEvent, match: MatchSummary): Line =>
  isMatchEntry(entry)
    ? line(at, "input", "seat" in entry ? entry.seat : null, wordEntry(entry, match))
    : line(at, "node", null, "an input cannot be read")

const lineOf = (event: MatchEvent, match: MatchSummary): Line => {
  if (event.kind === "entry") return inputLine(event, match)
  if ("connection" in event) return line(event.at, event.kind, event.seat, event.text)
  return line(event.at, "node", null, event.kind === "restart" ? "the node starts again" : "a record cannot be read")
}

const narration = (rules: Rules, { before, step }: Transition): Array<string> => {
  const game = rules.games.findLast(({ name }) => name === before.game)
  if (!game?.rules.narrate || !step) return []
  try {
    return Match.eventsFor(step, null).map((event) => Match.narrate(game, event, null, step.match.players))
  } catch {
    // Play never needed these sentences, and neither does the verdict.
    return []
  }
}

/** Every line of a match in order, and last the verdict. */
export const show = (match: MatchSummary, rules: Rules): Stream.Stream<Line | Checked, JournalError, History> =>
  Stream.unwrap(
    History.useSync((history) => {
      const audit = new Audit(match, rules)
      const linesOf = (event: MatchEvent): Array<Line> => {
        const transition = audit.take(event)
        if (event.kind === "unseat") return []
        if (!transition) return [lineOf(event, match)]
        const told = narration(rules, transition).filter((text) => text !== "")
        return [{ ...lineOf(event, match), transition }, ...told.map((text) => line(event.at, "told", null, text))]
      }
      const verdict = Stream.sync((): Checked => ({ _tag: "Checked", match, verdict: audit.verdict() }))
      return history.events(match).pipe(Stream.map(linesOf), Stream.flattenIterable, Stream.concat(verdict))
    })
  )

/** What one seat's own connections sent and were sent, and the rulings on them. It is safe to hand to that player. */
export const transcript = (match: MatchSummary, seat: number): Stream.Stream<Line, JournalError, History> =>
  Stream.unwrap(
    History.useSync((history) =>
      history.events(match).pipe(
        Stream.filter((event) => event.kind === "restart" || ("connection" in event && event.seat === seat)),
        Stream.filter(({ kind }) => kind !== "unseat"),
        Stream.map((event) => lineOf(event, match))
      )
    )
  )

/** Checks every match, in one pass over the history. One that is still in play is checked as far as it has got. */
export const checkAll = (rules: Rules): Stream.Stream<Checked, JournalError, History> =>
  Stream.unwrap(
    History.useSync(({ everything }) => {
      const audits = new Map<string, Audit>()
      const check = ({ match, events, last }: MatchPart): Array<Checked> => {
        const audit = audits.get(match.id) ?? new Audit(match, rules)
        for (const event of events) audit.take(event)
        if (last) audits.delete(match.id)
        else audits.set(match.id, audit)
        return last ? [{ _tag: "Checked", match, verdict: audit.verdict() }] : []
      }
      return Stream.flattenIterable(Stream.map(everything, check))
    })
  )
