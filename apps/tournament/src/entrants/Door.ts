/** A port of the tournament's own. Whoever asks there for a seat waits until the tournament has one. */
import {
  type Applicant,
  type Engine,
  type Placement,
  Player,
  type Rooms,
  Settings,
  type Witness
} from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import { Application, type Otp } from "@croupier/otp"
import { type Admission, type Connection, Listener, Port } from "@croupier/tcp"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"

export type Node = Engine | Rooms | Otp.Otp

/** A connection that has asked for a seat. */
export interface Caller {
  readonly login: string | null
  readonly connection: Connection.Connection
  seat(placement: Placement, witness: Witness): void
  refuse(reason: string): void
}

export interface Options {
  readonly game: Game.Any
  readonly protocol: Player.Protocol
  readonly host: string
  readonly port: number
  readonly admission?: Admission.Admission
  readonly onCall: (caller: Caller) => void
}

const serve = ({ game, protocol, onCall }: Options, connection: Connection.Connection) => {
  let current: Witness | undefined
  // A protocol with no word of refusal takes any line as a move.
  const judge = protocol !== "native" && protocol.refused.length === 0 ? protocol.client.track() : undefined
  const witness: Witness = {
    moved: (move, millis) => {
      const objection = judge?.objection(move)
      if (objection !== undefined) current?.refused(move, objection, false)
      current?.moved(move, millis)
    },
    refused: (...refusal) => current?.refused(...refusal),
    late: (millis) => current?.late(millis)
  }
  const usher = (applicant: Applicant): Effect.Effect<Placement, Settings.Refusal> =>
    Effect.suspend(() => {
      if (applicant.game.name !== game.name) {
        return Effect.fail(Settings.refusal("unknown-game", `This is a tournament of ${game.name}`))
      }
      const answer = Deferred.makeUnsafe<Placement, Settings.Refusal>()
      onCall({
        login: applicant.name,
        connection,
        seat: (placement, seatWitness) => {
          current = seatWitness
          Deferred.doneUnsafe(answer, Effect.succeed(placement))
        },
        refuse: (reason) => void Deferred.doneUnsafe(answer, Effect.fail(Settings.refusal("unavailable", reason)))
      })
      return Deferred.await(answer)
    })
  return Player.serve(protocol, { usher, witness })(connection)
}

/** Gives the port's number. */
export const open = Effect.fnUntraced(function* (
  options: Options
): Effect.fn.Return<number, Port.ListenError, Node | Scope.Scope> {
  const port = yield* Port.open({ ...options, refusal: Player.refusalLine(options.protocol) })
  yield* Effect.orDie(Application.start(Listener.make(port, (connection) => serve(options, connection))))
  return port.port
})

/** Where one caller at a time waits for its next game. */
export class Bench {
  #caller: Caller | undefined = undefined
  readonly #called = Latch.makeUnsafe()

  /** Whether a caller waits, and is still connected. */
  get occupied(): boolean {
    return this.#caller !== undefined && !this.#caller.connection.spent
  }

  offer(caller: Caller): void {
    if (this.occupied) return caller.refuse("Another connection of yours is waiting for a game")
    this.#caller?.refuse("The connection was lost")
    this.#caller = caller
    Latch.openUnsafe(this.#called)
  }

  readonly awaitCaller: Effect.Effect<void> = Effect.suspend(() => {
    if (this.occupied) return Effect.void
    Latch.closeUnsafe(this.#called)
    return Effect.andThen(this.#called.await, this.awaitCaller)
  })

  /** Call it once `awaitCaller` has returned. */
  take(): Caller {
    const caller = this.#caller!
    this.#caller = undefined
    return caller
  }
}
