/**
 * The writing side of the journal. It is on the path of every move, so its methods are plain and synchronous: they add
 * to the current tick's batch, which goes to the file in one write and only then to the sockets.
 */

/** Where a connection's lines go once they are on file. Neither method may throw. */
export interface Sink {
  /** Called at most once per tick, with one or more lines that each end in LF. */
  write(text: string): void
  /** Called once, after the last `write`: when `close` is on file, or when the journal has to drop the connection. */
  end(): void
}

export interface ConnectionInfo {
  readonly port: number
  /** Names the dialect spoken, so that a replay can work out the lines again. */
  readonly protocol: string
  readonly peer: string
}

/** One client's connection. After `close`, every method does nothing. Tokens in any text are stored as hashes. */
export interface Connection {
  readonly id: number
  /** Records a line from the client. */
  received(line: string): void
  /** Counts blank lines from the client; a tick's worth makes one record. */
  blank(count: number): void
  /** Records a line, given without its LF, and passes it to the sink once it is on file. */
  send(line: string): void
  /** Sends a line of a verb, a space and what `JSON.stringify` gave. It is stored without being escaped again. */
  sendJson(verb: string, json: string): void
  /** Records why the last line received was refused. Call it before sending the error. */
  refused(reason: string): void
  /** Records that the last line received came `ms` after its deadline. */
  late(ms: number): void
  /** Records why the player lost a turn or a place: a missed clock, too many bad lines. */
  removed(reason: string): void
  /** The lines from here on belong to this seat of this match. Call it before the match's first line is sent. */
  seat(match: string, seat: number): void
  /** Call it after the match's last line is sent. Another `seat` or a `close` implies it. */
  unseat(): void
  /** Records the reason, and ends the sink after the lines already sent. */
  close(reason: string): void
}

/** A room's log as it stands. Entries and the snapshot are JSON texts of one line, which the journal never reads. */
export interface LogContents {
  /** Stands for every entry before `from`, if `trim` was given one. */
  readonly snapshot: string | undefined
  /** The sequence number of `entries[0]`. A new log starts at 0. */
  readonly from: number
  readonly entries: ReadonlyArray<string>
}

export interface MatchStart {
  /** From `newMatchId`. */
  readonly id: string
  readonly game: string
  readonly room: string
  /** Names, by seat. */
  readonly players: ReadonlyArray<string>
  /** The first entry that a replay needs. */
  readonly seq: number
}

export interface MatchEnd {
  /** `finished` by the rules; `abandoned` by its players; `interrupted` by the node; `failed` by a fault. */
  readonly status: "finished" | "abandoned" | "interrupted" | "failed"
  /** Seats. A draw has none. */
  readonly winners: ReadonlyArray<number>
  readonly reason: string
}

/** Durable logs, one per room. A method that takes an epoch does nothing and returns false if the epoch is stale. */
export interface Logs {
  /** The keys of the logs that are not closed, those that an earlier run left included. */
  live(): ReadonlyArray<string>
  has(key: string): boolean
  load(key: string): LogContents | undefined
  /** Takes the log over, creating it if need be, and returns the epoch that fences off its earlier owners. */
  claim(key: string): number
  /** Also false unless `seq` is the next number. Lines sent after this call reach no socket before it is on file. */
  append(key: string, epoch: number, seq: number, entry: string): boolean
  /**
   * Forgets the entries before `seq`, so that memory and checkpoints stay small. It writes nothing, so after a restart
   * `load` may give an earlier snapshot and more entries.
   */
  trim(key: string, epoch: number, seq: number, snapshot?: string): boolean
  /** Lists a match in the index. A log has one match at a time: one still open is ended as interrupted. */
  startMatch(key: string, epoch: number, match: MatchStart): boolean
  /** Call it after appending the match's last entry. It does nothing if no match is open. */
  endMatch(key: string, epoch: number, end: MatchEnd): boolean
  /** Ends the log, and its open match as interrupted. The key is free again. */
  close(key: string, epoch: number): boolean
}

/**
 * - `low`: free space is under the reserve. Refuse new matches.
 * - `full`: a write failed. `slow`: an fsync has hung. In both the gate is shut: stop reading and stop the clocks.
 */
export type Condition = "ok" | "low" | "full" | "slow"

/** What a live tap sees of a connection. */
export interface Tapped {
  readonly at: number
  readonly connection: number
  readonly kind: "open" | "in" | "blank" | "out" | "refused" | "late" | "removed" | "seat" | "unseat" | "close"
  readonly text: string
  /** With `seat`. */
  readonly place?: { readonly match: string; readonly seat: number; readonly protocol: string } | undefined
}

export interface Writer {
  connect(info: ConnectionInfo, sink: Sink): Connection
  readonly logs: Logs
  /** A short unique id that also tells a reader where to look for the match. */
  newMatchId(): string
  /** Calls back once everything recorded so far is on file and its lines are with their sinks; at once if it is. */
  afterFlush(callback: () => void): void
  readonly condition: Condition
  /** Whether the gate is shut: the condition is `full` or `slow`. */
  readonly holding: boolean
  /** Calls the listener at each change of condition, until the function returned is called. */
  onCondition(listener: (condition: Condition) => void): () => void
  /** Shows the listener each connection's records as they are written, until the function returned is called. */
  tap(listener: (record: Tapped) => void): () => void
}
