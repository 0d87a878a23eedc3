import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { resolve } from "node:path"
import { Catalogue, summaryOf } from "./internal/Catalogue.ts"
import { Folder } from "./internal/Folder.ts"
import { eventsOf, everyMatch } from "./internal/follow.ts"
import { failedTo, type JournalError } from "./JournalError.ts"
import type { MatchEvent, MatchPart, MatchQuery, MatchSummary } from "./Match.ts"

/** No match has the id, or several begin with it. */
export class MatchNotFound extends Data.TaggedError("MatchNotFound")<{
  readonly id: string
  /** Some of the ids that begin with it. */
  readonly candidates: ReadonlyArray<string>
}> {
  override get message(): string {
    return this.candidates.length === 0
      ? `No match has the id ${JSON.stringify(this.id)}: the "matches" command lists them.`
      : `Several matches begin with ${JSON.stringify(this.id)}, such as ${this.candidates.join(" and ")}: give more of the id.`
  }
}

/** The past, wherever it is kept. Every method may be used while a node is writing. */
export interface HistoryReader {
  /** Oldest first. */
  matches(query?: MatchQuery): Stream.Stream<MatchSummary, JournalError>
  /** By id, or by a beginning that only one id has. */
  find(id: string): Effect.Effect<MatchSummary, JournalError | MatchNotFound>
  /** All that was recorded of one match, in order. */
  events(match: MatchSummary): Stream.Stream<MatchEvent, JournalError>
  /** Every match's events, in one pass. The parts of one match come in order, with those of others between them. */
  readonly everything: Stream.Stream<MatchPart, JournalError>
}

const ofFolder = (data: string): HistoryReader => {
  const folder = new Folder(resolve(data))
  const failed = failedTo(`read the journal in ${folder.data}`)
  const attempt = <A>(work: () => Promise<A>): Effect.Effect<A, JournalError> =>
    Effect.tryPromise({ try: work, catch: failed })
  const read = <A>(
    batches: (catalogue: Catalogue) => AsyncIterable<ReadonlyArray<A>>
  ): Stream.Stream<A, JournalError> =>
    attempt(() => Catalogue.open(folder)).pipe(
      Effect.map((catalogue) => Stream.fromAsyncIterable(batches(catalogue), failed)),
      Stream.unwrap,
      Stream.flattenIterable
    )

  return {
    matches: (query = {}) => read((catalogue) => catalogue.list(query)),
    find: Effect.fnUntraced(function* (typed) {
      const id = typed.trim().toLowerCase()
      const [match, other] = yield* attempt(async () => (await Catalogue.open(folder)).find(id))
      if (match && !other) return summaryOf(match)
      return yield* new MatchNotFound({ id, candidates: match && other ? [match.id, other.id] : [] })
    }),
    events: (match) => read((catalogue) => eventsOf(catalogue, match.id)),
    everything: read(everyMatch)
  }
}

export class History extends Context.Service<History, HistoryReader>()("@croupier/journal/History") {
  /** Reads the journal in a data folder. It takes no lock and changes nothing. */
  static readonly ofFolder: (data: string) => HistoryReader = ofFolder

  static readonly layer = (data: string): Layer.Layer<History> => Layer.succeed(History, ofFolder(data))
}
