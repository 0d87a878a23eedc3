/** The bots that fill a room's seats. They think beside the GameServer, in slices, and see only what a seat is sent. */
import { Bot, type Game, Match, Random } from "@croupier/game-kit"
import { type Pid, Process } from "@croupier/otp"
import * as Effect from "effect/Effect"
import type { Engine } from "../Engine.ts"
import type { Transition } from "../room/reduce.ts"
import * as Room from "../room/Room.ts"
import { describeThrown } from "./describeThrown.ts"

export interface BotMoved {
  readonly _tag: "BotMoved"
  readonly seat: number
  readonly turn: number
  /** Absent if the bot failed, which counts as a missed clock. */
  readonly move: string | undefined
}

/** A bot is not held to a short clock, since a busy node would be to blame. */
const leastThinkingMillis = 10_000
/** After this long, a search settles for the best move that it has. */
const patienceMillis = 1000

export class Bots {
  readonly #engine: Engine["Service"]
  readonly #game: Game.Any
  readonly #self: Pid<BotMoved>
  /** By seat: the events of this match, and the last turn that it has been set to think about. */
  #events: Array<Array<unknown>> = []
  readonly #asked: Array<number | undefined> = []

  constructor(engine: Engine["Service"], game: Game.Any, self: Pid<BotMoved>) {
    this.#engine = engine
    this.#game = game
    this.#self = self
  }

  observe({ entry, room, step }: Transition): void {
    if (entry.t === "start") this.#events = []
    if (step === undefined) return
    for (const seat of Room.seatsWhere(room, ({ bot }) => bot)) {
      ;(this.#events[seat] ??= []).push(...Match.eventsFor(step, seat))
    }
  }

  /** Starts a fiber of the GameServer for each bot that has newly become due. */
  prompt(room: Room.Room): Effect.Effect<void> {
    const due = Room.seatsWhere(room, ({ bot }) => bot).filter(
      (seat) => room.due[seat] && room.due[seat].turn !== this.#asked[seat]
    )
    for (const seat of due) this.#asked[seat] = room.due[seat]!.turn
    return Effect.forEach(due, (seat) => Effect.forkChild(this.#play(room, seat)), { discard: true })
  }

  #play(room: Room.Room, seat: number): Effect.Effect<void> {
    const { turn } = room.due[seat]!
    return this.#think(room, seat).pipe(
      Effect.timeout(Math.max(leastThinkingMillis, room.settings.clock)),
      Effect.catchDefect((defect) => Effect.fail(defect)),
      Effect.catch((error) =>
        Effect.as(Effect.logWarning(`A ${room.game} bot failed to move: ${describeThrown(error)}`), undefined)
      ),
      Effect.map((move) => void Process.sendUnsafe(this.#self, { _tag: "BotMoved", seat, turn, move }))
    )
  }

  #think({ match, settings }: Room.Room, seat: number): Effect.Effect<string> {
    return Effect.gen({ self: this }, function* () {
      const random = Random.make(match!.seed, `bot ${seat} at ${match!.inputs}`)
      const sight = Bot.sightOf(this.#game, match!, seat, this.#events[seat] ?? [], random)
      const thought = Bot.think(this.#game, settings.bots!, sight, Math.min(patienceMillis, settings.clock / 2))
      const slice = this.#engine.thinking.withPermit(Effect.map(Effect.yieldNow, () => thought.next()))
      while (true) {
        const result = yield* slice
        if (result.done) return result.value
      }
    })
  }
}
