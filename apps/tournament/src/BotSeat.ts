/** The process that holds a seat for a bundled bot. It is held to no clock, since a busy node would be to blame. */
import { Engine, Member, type MemberMessage, type Placement, Rooms, type Update } from "@croupier/engine"
import { Bot, type Game, type Random } from "@croupier/game-kit"
import { GenServer, type Pid, Process, type Signal } from "@croupier/otp"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type * as Semaphore from "effect/Semaphore"
import type { Conduct } from "./Conduct.ts"
import type { Node } from "./entrants/Door.ts"

export interface Order {
  readonly game: Game.Any
  readonly placement: Placement
  /** Without one, it leaves at its first turn: any sooner could spoil a move that is on its way. */
  readonly level: string | undefined
  readonly random: Random.Random
  readonly conduct: Conduct
  /** One bot thinks at a time, so that the other tables do not use up its patience. */
  readonly thinking: Semaphore.Semaphore
}

const mostRefusals = 20
/** A bot that thinks for this long beyond its patience never will finish. */
const overtimeMillis = 10_000

class Occupant extends Member {
  done = false
  readonly #order: Order
  readonly #events: Array<unknown> = []
  #view: unknown = undefined
  #players: ReadonlyArray<string> = []
  #legal: ReadonlyArray<string> = []
  #refusals = 0
  #crossed = false

  constructor(self: Pid<MemberMessage>, engine: Engine["Service"], rooms: Rooms["Service"], order: Order) {
    super(self, { engine, rooms }, true, undefined)
    this.#order = order
    const { room, settings, seat, name = null } = order.placement
    const intent = { _tag: "Join", name, token: null, settings, seat } as const
    this.enter(order.game, room, intent, (refused) => (this.done = refused !== undefined))
  }

  updated({ events, view, players, prompt, departed }: Update.Update): void {
    if (departed !== undefined && this.stay?.due !== undefined) this.#crossed = true
    this.#events.push(...events)
    if (view !== undefined) this.#view = view
    if (players.length > 0) this.#players = players
    if (prompt) this.#legal = prompt.legal ?? []
  }

  ended(): void {
    this.done = true
  }

  pump(): void {
    const { stay } = this
    const { level } = this.#order
    const due = stay?.due
    if (this.busy || stay === undefined || due === undefined) return
    if (level === undefined || this.#refusals >= mostRefusals) return stay.ask({ _tag: "Leave" }, () => {})
    this.errand(this.#think(level, stay.seat!), (thought) => {
      if (Result.isSuccess(thought)) this.#play(thought.success, due)
      else this.#refusals = mostRefusals
    })
  }

  #think(level: string, seat: number): Effect.Effect<readonly [string, number], unknown> {
    const { game, random, placement, thinking } = this.#order
    const { clock } = placement.settings
    const sight = { seat, players: this.#players, view: this.#view, events: this.#events, legal: this.#legal, random }
    return Effect.gen(function* () {
      const started = performance.now()
      const thought = Bot.think(game, level, sight, clock)
      for (let slice = thought.next(); ; slice = thought.next()) {
        const millis = performance.now() - started
        if (slice.done) return [slice.value, millis] as const
        if (millis > clock + overtimeMillis) return yield* Effect.fail("it did not finish thinking")
        yield* Effect.yieldNow
      }
    }).pipe(
      thinking.withPermit,
      Effect.catchDefect((defect) => Effect.fail(defect)),
      Effect.tapError((error) => Effect.sync(() => (this.#order.conduct.failure = String(error))))
    )
  }

  #play([move, millis]: readonly [string, number], turn: number): void {
    const { conduct } = this.#order
    this.stay?.ask({ _tag: "Move", move, turn }, (refused) => {
      if (refused === undefined) {
        this.#refusals = 0
        this.#crossed = false
        conduct.moved(move, millis)
      } else if (refused.code === "illegal" || refused.code === "internal") {
        this.#refusals++
        conduct.refused(move, refused.reason, this.#crossed)
        this.#crossed = false
      }
    })
  }
}

const carryOn = (occupant: Occupant): GenServer.Step<Occupant> => {
  occupant.pump()
  return occupant.done ? GenServer.exit("normal") : GenServer.next(occupant)
}

const BotSeat = GenServer.make("BotSeat", {
  *init(order: Order, self: Pid<MemberMessage>) {
    return new Occupant(self, yield* Engine, yield* Rooms, order)
  },
  info: (occupant, message: MemberMessage | Signal) => {
    const work = message._tag === "Exit" ? undefined : occupant.receive(message)
    return work === undefined ? carryOn(occupant) : Effect.map(work, () => carryOn(occupant))
  },
  redact: ({ stay }) => ({ ...stay?.address, seat: stay?.seat })
})

export const sit = (order: Order): Effect.Effect<void, never, Node | Scope.Scope> =>
  Effect.asVoid(Effect.acquireRelease(Effect.orDie(BotSeat.start(order)), (seat) => Process.exit(seat, "shutdown")))
