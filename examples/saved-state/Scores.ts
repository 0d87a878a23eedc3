import { Option, Schema } from "effect"
import { GenServer } from "effect-croupier/otp"
import { KeyValueStore } from "effect/persistence"

const Saved = Schema.Struct({ version: Schema.Literal(1), points: Schema.ReadonlyMap(Schema.String, Schema.Int) })

const store = KeyValueStore.KeyValueStore.useSync(KeyValueStore.toSchemaStore(Saved))

/** A table of scores that outlives its process. Its argument is its key in the store. */
export const Scores = GenServer.make("Scores", {
  init: (_key: string): ReadonlyMap<string, number> => new Map(),
  *load(empty, key) {
    const saved = yield* (yield* store).get(key)
    return Option.isSome(saved) ? saved.value.points : empty
  },
  *save(points, key) {
    yield* (yield* store).set(key, { version: 1, points })
  },
  calls: {
    // Returning the same state saves nothing.
    of: (points, player: string) => GenServer.reply(points.get(player) ?? 0, points),
    award: (points, player: string) => {
      const total = (points.get(player) ?? 0) + 1
      return GenServer.reply(total, new Map(points).set(player, total))
    }
  }
})
