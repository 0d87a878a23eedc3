/** Hears how one connection conducts itself in its matches. No method may throw. */
export interface Witness {
  /** A move was accepted. It was read this many milliseconds after its prompt was written. */
  moved(move: string, millis: number): void
  /** A line was refused, for a reason other than the clock. It `crossed` if another seat went while it was awaited. */
  refused(line: string, reason: string, crossed: boolean): void
  /** A move came this many milliseconds after its deadline. */
  late(millis: number): void
}
