/** Rooms are spread over a fixed number of halls, and effect/cluster spreads the halls over the nodes. */
import { Cluster } from "@croupier/cluster"
import type { Otp, Pid } from "@croupier/otp"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fnv1a from "effect/encoding/Fnv1a"
import type * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"

/** It is stored with each room, so it cannot change without a migration. */
export const hallCount = 128

export const hallOf = (key: string): number => (Fnv1a.hash32(key) >>> 0) % hallCount

export interface Tick {
  readonly _tag: "Tick"
}

/** A hall's stay on this node. */
export interface Tenure {
  readonly pid: Pid<Tick>
  /** The rooms that have run during it. */
  readonly rooms: Set<string>
}

export class Hosted {
  readonly halls: Map<number, Tenure> = new Map()
  readonly #cluster: Cluster["Service"]

  /** Runs an Effect outside any process. */
  readonly run: (effect: Effect.Effect<void, never, Otp.Otp>) => Fiber.Fiber<void>

  constructor(cluster: Cluster["Service"], context: Context.Context<Otp.Otp>) {
    this.run = Effect.runForkWith(context)
    this.#cluster = cluster
  }

  hosts(key: string): boolean {
    const hall = hallOf(key)
    return this.halls.has(hall) && this.#cluster.owns(String(hall))
  }

  /** Notes that a room runs here, and tells whether that is new. */
  adopt(key: string): boolean {
    const rooms = this.halls.get(hallOf(key))?.rooms
    const known = rooms?.has(key)
    rooms?.add(key)
    return !known
  }

  forget(key: string): void {
    this.halls.get(hallOf(key))?.rooms.delete(key)
  }
}

export class Hosting extends Context.Service<Hosting, Hosted>()("@croupier/engine-cluster/Hosting") {
  static readonly layer: Layer.Layer<Hosting, never, Cluster | Otp.Otp> = Layer.effect(
    Hosting,
    Effect.zipWith(Cluster, Effect.context<Otp.Otp>(), (cluster, context) => new Hosted(cluster, context))
  )
}
