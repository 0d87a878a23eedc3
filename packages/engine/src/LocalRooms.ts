/**
 * Rooms on one machine:
 *
 *     games (restForOne)
 *     ├─ Registry
 *     ├─ GameSupervisor (DynamicSupervisor, a restart budget for each child)
 *     │  └─ GameServer GAME/ROOM …
 *     └─ Recovery
 *     Lobby
 */
import {
  DynamicSupervisor,
  GenServer,
  type HasPid,
  type Monitor,
  Otp,
  type Pid,
  Process,
  Registry,
  Supervisor
} from "@croupier/otp"
import type { Journal } from "@croupier/journal"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { Engine } from "./Engine.ts"
import { GameServer } from "./game-server/GameServer.ts"
import type { Message } from "./game-server/Keeper.ts"
import { Directory } from "./lobby/Directory.ts"
import { Lobby } from "./lobby/Lobby.ts"
import { MatchStore } from "./MatchStore.ts"
import type { Delivery, Request } from "./messages.ts"
import { type Address, addressOf, keyOf } from "./room/Settings.ts"
import { type Link, Rooms } from "./Rooms.ts"

type Needs = Engine | MatchStore | Directory | Otp.Otp

const registry = Registry.make<string, void, Message>("Registry")
const supervisor = "GameSupervisor"
const lobby = Lobby.named("Lobby")

/** For a process that its supervisor is restarting. */
const soon = Schedule.min([Schedule.exponential("2 millis"), Schedule.spaced("500 millis")])

export const findOrStart = Effect.fnUntraced(function* (
  address: Address
): Effect.fn.Return<Pid<Message>, unknown, Needs> {
  const key = keyOf(address)
  const [running] = yield* registry.lookup(key)
  if (running) return running.pid
  const spec = GameServer.child(address, { id: key, name: registry.via(key), label: key, restart: "transient" })
  return yield* DynamicSupervisor.startChild(supervisor, spec).pipe(
    Effect.map(({ pid }) => pid),
    Effect.catchTag("StartError", (error) =>
      error.holder ? Effect.succeed(error.holder as Pid<Message>) : Effect.fail(error)
    )
  )
})

/** Stops the GameServers of some rooms, which stay in the store. */
export const stop = (chosen: (key: string) => boolean): Effect.Effect<void, never, Otp.Otp> =>
  registry.entries.pipe(
    Effect.map((entries) => entries.filter(({ key }) => chosen(key))),
    Effect.flatMap(Effect.forEach(({ pid }) => Effect.ignore(DynamicSupervisor.terminateChild(supervisor, pid)))),
    Effect.ignore
  )

/** Starts the rooms that have no GameServer and may have no player to ask for one. It gives those whose game is missing. */
const revive = Effect.gen(function* () {
  const served = (yield* Engine).games
  const rooms = (yield* (yield* MatchStore).live).map(addressOf)
  for (const address of rooms) if (served.has(address.game)) yield* Effect.ignore(findOrStart(address))
  return rooms.filter(({ game }) => !served.has(game))
})

const again = { timeout: "30 seconds" } as const

const Recovery = GenServer.make("Recovery", {
  *init() {
    for (const game of new Set((yield* revive).map((address) => address.game))) {
      yield* Effect.logWarning(`Rooms of ${game} stay frozen until the node is started with that game.`)
    }
    return GenServer.next(null, again)
  },
  timeout: () => Effect.as(revive, GenServer.next(null, again))
})

/** The GameServers' own tree. */
export const games: Supervisor.ChildSpec<HasPid, Needs | Process.Current> = Supervisor.make({
  label: "games",
  strategy: "restForOne",
  maxRestarts: 100,
  children: [
    registry,
    DynamicSupervisor.make({ name: supervisor, budget: "perChild", maxRestarts: 10 }),
    Recovery.child()
  ]
})

/** The processes that `layer` talks to, for a supervisor's children. */
export const children: ReadonlyArray<Supervisor.ChildSpec<HasPid, Needs | Process.Current>> = [
  games,
  Lobby.child(undefined, { name: "Lobby" })
]

class LocalLink implements Link {
  readonly #owner: Pid<Delivery>
  readonly #server: Pid<Message>
  readonly #monitor: Monitor

  constructor(owner: Pid<Delivery>, server: Pid<Message>) {
    this.#owner = owner
    this.#server = server
    this.#monitor = Process.monitorUnsafe(owner, server)
  }

  send(request: Request): void {
    Process.sendUnsafe(this.#server, request._tag === "Attach" ? { ...request, from: this.#owner } : request)
  }

  close(): void {
    Process.demonitorUnsafe(this.#monitor)
  }
}

export const make: Effect.Effect<Rooms["Service"], never, Needs | Scope.Scope> = Effect.gen(function* () {
  const scope = yield* Effect.scope
  const directory = yield* Directory
  const services = yield* Effect.context<Needs>()
  // These services alone: merged with the caller's, they would be a new table for each GameServer to keep.
  const persistently = <A>(effect: Effect.Effect<A, unknown, Needs>): Effect.Effect<A> =>
    effect.pipe(Effect.retry(soon), Effect.orDie, Effect.setContext(services))

  const list = Effect.sync(() => directory.all())

  return Rooms.of({
    connect: (address, owner) =>
      Effect.map(persistently(findOrStart(address)), (server) => new LocalLink(owner, server)),
    apply: (application) => persistently(lobby.assign(application)),
    settle: (member) =>
      Effect.asVoid(Effect.forkIn(persistently(lobby.settle(member)), scope, { startImmediately: true })),
    list,
    attended: list,
    handOver: Effect.void,
    withdraw: Effect.void
  })
})

/** Rooms over any store. */
export const layerOn = <E, R>(
  store: Layer.Layer<MatchStore, E, R>
): Layer.Layer<Rooms | MatchStore | Directory, E, R | Engine | Otp.Otp> =>
  Layer.provideMerge(Layer.effect(Rooms, make), Layer.merge(store, Directory.layer))

/** Rooms that are kept in the journal. */
export const layer: Layer.Layer<Rooms | MatchStore | Directory, never, Journal | Engine | Otp.Otp> = layerOn(
  MatchStore.layerJournal
)
