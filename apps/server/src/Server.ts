/**
 * A whole node, as one Layer:
 *
 *     croupier (oneForOne)
 *     ├─ Journal
 *     ├─ games: Registry, GameSupervisor, Recovery
 *     ├─ Lobby
 *     ├─ listener:PORT, for each port
 *     └─ Observer
 */
import {
  type Directory,
  Engine,
  type EngineOptions,
  LocalRooms,
  type MatchStore,
  Player,
  type Rooms,
  Shutdown
} from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import { games as bundled } from "@croupier/games"
import { Journal, type JournalError, type JournalOptions, JournalServer } from "@croupier/journal"
import { Source } from "@croupier/observer"
import { Application, Otp, type StartError, Supervisor } from "@croupier/otp"
import { Admission, Listener } from "@croupier/tcp"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { observer } from "./observing.ts"
import { openPorts, type PortError } from "./ports.ts"

export interface ServerOptions extends JournalOptions, Omit<EngineOptions, "games">, Admission.Caps, Player.Options {
  /** 127.0.0.1 by default. */
  readonly host?: string | undefined
  /** By protocol: `native`, `rpsls`, `love-letter`. One that is left out has its usual port, and 0 is any free one. */
  readonly ports?: Readonly<Record<string, number | "off" | undefined>> | undefined
  /** Served beside the bundled games. */
  readonly games?: ReadonlyArray<Game.Any> | undefined
  /** Whether `croupier repl` can attach. It can by default. */
  readonly repl?: boolean | undefined
}

export interface Listening {
  readonly host: string
  /** The ports that are open, by protocol. */
  readonly ports: Readonly<Record<string, number>>
  /** The caps on connections, which all ports share. */
  readonly admission: Admission.Admission
}

export type ServerServices = Server | Engine | Rooms | MatchStore | Directory | Journal | Source.Source | Otp.Otp

const start = Effect.fnUntraced(function* (options: ServerOptions, games: ReadonlyArray<Game.Any>) {
  const { host = "127.0.0.1", repl = true } = options
  const admission = Admission.make(options)
  const opened = yield* openPorts(host, options.ports ?? {}, admission)
  const tree = Supervisor.make({
    label: "croupier",
    strategy: "oneForOne",
    maxRestarts: 100,
    children: [
      JournalServer.child(),
      ...LocalRooms.children,
      ...opened.map(({ port, protocol }) => Listener.make(port, Player.serve(protocol, options))),
      ...(repl ? [observer(options.data, games, admission)] : [])
    ]
  })
  yield* Application.start(tree, { prepStop: Shutdown.freeze })
  return { host, admission, ports: Object.fromEntries(opened.map(({ name, port }) => [name, port.port])) }
})

export class Server extends Context.Service<Server, Listening>()("@croupier/server/Server") {
  /** Closing its scope freezes the matches, stops the tree in order, and flushes the journal. */
  static readonly layer = (
    options: ServerOptions
  ): Layer.Layer<ServerServices, PortError | JournalError | StartError> => {
    const games = [...bundled, ...(options.games ?? [])]
    return Layer.effect(Server, start(options, games)).pipe(
      Layer.provideMerge(Layer.merge(LocalRooms.layer, Source.layer)),
      Layer.provideMerge(Layer.merge(Engine.layer({ ...options, games }), Otp.layer)),
      Layer.provideMerge(Journal.layer(options))
    )
  }
}
