/** The one way to a room, wherever it runs. */
import type { Pid } from "@croupier/otp"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Application, Assignment, Delivery, Lost, Request, Summary } from "./messages.ts"
import type { Address } from "./room/Settings.ts"

/** Requests arrive in order, unless the owner is told that the link is lost. */
export interface Link {
  send(request: Request): void
  /** Stops watching for the link's loss. */
  close(): void
}

export class Rooms extends Context.Service<
  Rooms,
  {
    /** Finds or starts the room's GameServer, however long that takes. Its deliveries go to `owner`'s mailbox. */
    connect(address: Address, owner: Pid<Delivery | Lost>): Effect.Effect<Link>
    apply(application: Application): Effect.Effect<Assignment>
    /**
     * Gives up the place that `apply` held, once the room has answered. It does not wait for the lobby, which in a rush
     * may be seconds behind.
     */
    settle(member: string): Effect.Effect<void>
    /** Every room, oldest first. */
    readonly list: Effect.Effect<Iterable<Summary>>
    /** The rooms that this node's own players are in. */
    readonly attended: Effect.Effect<Iterable<Summary>>
    /** Ahead of a stop, gives the rooms that run here to other nodes, if there are any. */
    readonly handOver: Effect.Effect<void>
    /** The last step before a stop cuts this node's players off. They have not left, and rooms elsewhere must know it. */
    readonly withdraw: Effect.Effect<void>
  }
>()("@croupier/engine/Rooms") {}
