import { LocalRooms, MatchStore, Rooms } from "@croupier/engine"
import { Effect, Layer } from "effect"
import { behavesAsAnEngine } from "./behaviour/index.ts"

/** Waits on both sides of each commit, so that a kill can fall before it, or between it and the telling. */
const slowStore = Layer.effect(
  MatchStore,
  Effect.map(MatchStore, (store) => ({
    ...store,
    append: (...args) =>
      Effect.yieldNow.pipe(
        Effect.map(() => store.append(...args)),
        Effect.tap(Effect.yieldNow)
      )
  }))
).pipe(Layer.provide(MatchStore.layerJournal))

const throughJson = Layer.effect(
  Rooms,
  Effect.map(Rooms, (rooms) => ({
    ...rooms,
    connect: (address, owner) =>
      Effect.map(rooms.connect(address, owner), (link) => ({
        close: () => link.close(),
        send: (request) => link.send(JSON.parse(JSON.stringify(request)))
      }))
  }))
)

behavesAsAnEngine({
  layer: Layer.provideMerge(throughJson, LocalRooms.layerOn(slowStore)),
  children: LocalRooms.children
})
