/** What `croupier client` needs to know of a protocol. */
export interface Conversation {
  /** Takes a line from the server, and gives it as it is to be printed. */
  hear(line: string): string
  /** Advice for a person on the line last heard, ready to print. */
  advice(): ReadonlyArray<string>
  /** Whether the server is waiting for this piped line. */
  wants(line: string): boolean
  /** Takes a line from the user, and gives it as it is to be sent. */
  say(line: string): string
  /** The words that Tab may complete. */
  choices(): ReadonlyArray<string>
  /** Whether the server will say nothing more unless it is spoken to, and will not hang up either. */
  readonly idle: boolean
}
