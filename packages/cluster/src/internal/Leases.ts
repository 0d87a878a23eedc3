/**
 * effect/cluster learns that it has lost a shard at its next refresh, so a node that wakes from a pause still takes
 * itself for the owner. This notes when each lock was last confirmed, and so knows without asking.
 */
import type { RunnerStorage } from "effect/cluster/RunnerStorage"
import type { ShardId } from "effect/cluster/ShardId"
import * as Effect from "effect/Effect"

type Storage = RunnerStorage["Service"]

export const leaseMillis = 3000

export class Leases {
  /** By shard: when the request that last confirmed it was sent, which is before the database dated it. */
  readonly #confirmed = new Map<number, number>()

  holds(shard: ShardId): boolean {
    return performance.now() - (this.#confirmed.get(shard.id) ?? -Infinity) < leaseMillis
  }

  /** The same storage, watched. */
  watch(storage: Storage): Storage {
    return {
      ...storage,
      acquire: (address, shards) => this.#confirm(shards, storage.acquire(address, shards)),
      refresh: (address, shards, options) => this.#confirm(shards, storage.refresh(address, shards, options)),
      release: (address, shard) =>
        this.#giveUp(storage.release(address, shard), () => this.#confirmed.delete(shard.id)),
      releaseAll: (address) => this.#giveUp(storage.releaseAll(address), () => this.#confirmed.clear())
    }
  }

  /** It forgets again afterwards, since a refresh that was ahead of the request will have confirmed the lock. */
  #giveUp<E>(request: Effect.Effect<void, E>, forget: () => void): Effect.Effect<void, E> {
    return Effect.andThen(Effect.sync(forget), Effect.ensuring(request, Effect.sync(forget)))
  }

  #confirm<E>(asked: Iterable<ShardId>, request: Effect.Effect<Array<ShardId>, E>): Effect.Effect<Array<ShardId>, E> {
    return Effect.suspend(() => {
      const sentAt = performance.now()
      return Effect.map(request, (held) => {
        for (const { id } of asked) this.#confirmed.delete(id)
        for (const { id } of held) this.#confirmed.set(id, sentAt)
        return held
      })
    })
  }
}
