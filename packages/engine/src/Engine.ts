/** What every process of a node shares: its games, its limits, its journal, and whether it is taking play. */
import type { Game } from "@croupier/game-kit"
import { Journal, type Writer } from "@croupier/journal"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Semaphore from "effect/Semaphore"
import { type Refusal, refusal } from "./room/Settings.ts"

export interface EngineOptions {
  readonly games: ReadonlyArray<Game.Any>
  /** The milliseconds for a move, unless the game or the room says otherwise. 2,000 by default. */
  readonly clock?: number | undefined
  /** Makes each match's chance follow from this text, its room's name and its number in that room. */
  readonly seed?: string | undefined
  /** 20,000 by default. */
  readonly maxRooms?: number | undefined
  /** For each room. 200 by default. */
  readonly maxSpectators?: number | undefined
}

/** `draining`: matches that can be resumed are frozen, and the others may finish. `stopped`: all are frozen. */
export type Mode = "running" | "draining" | "stopped"

/** However many bots think, this many slices of thought run between two polls of the sockets. */
const thoughtsAtOnce = 4

export class Shared {
  readonly games: ReadonlyMap<string, Game.Any>
  readonly clock: number
  readonly seed: string | undefined
  readonly maxRooms: number
  readonly maxSpectators: number
  readonly journal: Writer
  readonly thinking: Semaphore.Semaphore = Semaphore.makeUnsafe(thoughtsAtOnce)
  /** Milliseconds since 1970. */
  readonly now: () => number
  mode: Mode = "running"
  /** How often the journal has had to hold everything back. A clock that ran meanwhile blames nobody. */
  outages = 0
  #waiting: Array<() => void> = []

  constructor(options: EngineOptions, journal: Writer, clock: Clock.Clock) {
    this.games = new Map(options.games.map((game) => [game.name, game]))
    this.clock = options.clock ?? 2000
    this.seed = options.seed
    this.maxRooms = options.maxRooms ?? 20_000
    this.maxSpectators = options.maxSpectators ?? 200
    this.journal = journal
    this.now = () => clock.currentTimeMillisUnsafe()
    journal.onCondition(() => {
      if (journal.holding) this.outages++
      else for (const callback of this.#waiting.splice(0)) callback()
    })
  }

  /** Calls back when the journal, which is holding everything back now, stops doing so. */
  afterOutage(callback: () => void): void {
    this.#waiting.push(callback)
  }

  /** Why no match may start just now. */
  get closedForPlay(): Refusal | undefined {
    if (this.mode !== "running") return refusal("unavailable", "The node is stopping")
    if (this.journal.condition === "ok") return undefined
    return refusal("unavailable", "The node is short of disk space, and starts no new match")
  }
}

export class Engine extends Context.Service<Engine, Shared>()("@croupier/engine/Engine") {
  static readonly layer = (options: EngineOptions): Layer.Layer<Engine, never, Journal> =>
    Layer.effect(
      Engine,
      Effect.zipWith(Journal, Clock.Clock, (journal, clock) => new Shared(options, journal, clock))
    )
}
