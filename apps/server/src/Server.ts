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
import type { ClusterError, ClusterOptions } from "@croupier/cluster"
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
import { History, Journal, type JournalError, type JournalOptions, JournalServer } from "@croupier/journal"
import { Source } from "@croupier/observer"
import { Application, Otp, type StartError, Supervisor } from "@croupier/otp"
import { Admission, Listener } from "@croupier/tcp"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { observer } from "./observing.ts"
import { RoomHost } from "./RoomHost.ts"
import { loadWebPort, openPorts, type PortError } from "./ports.ts"
import type { WebOptions } from "./web/WebPort.ts"

export interface ServerOptions extends JournalOptions, Omit<EngineOptions, "games">, Admission.Caps, Player.Options {
  /** 127.0.0.1 by default. */
  readonly host?: string | undefined
  /** By protocol: `native`, `rpsls`, `love-letter`. One that is left out has its usual port, and 0 is any free one. */
  readonly ports?: Readonly<Record<string, number | "off" | undefined>> | undefined
  /** The pages, the dashboard and WebSockets. Without this there is no web port. */
  readonly web?: WebOptions | undefined
  /** Makes it a node of a cluster, with its rooms in the cluster's database. */
  readonly cluster?: ClusterOptions | undefined
  /** Served beside the bundled games. */
  readonly games?: ReadonlyArray<Game.Any> | undefined
  /** Whether `croupier repl` can attach. It can by default. */
  readonly repl?: boolean | undefined
}

export interface Listening {
  readonly host: string
  /** The ports that are open, by protocol. */
  readonly ports: Readonly<Record<string, number>>
  /** The web port, and the secret that opens its dashboard. */
  readonly web: { readonly port: number; readonly secret: string } | undefined
  /** The address that the cluster's other nodes dial. */
  readonly cluster: string | undefined
  /** The caps on connections, which all ports share. */
  readonly admission: Admission.Admission
}

export type ServerServices =
  | Server
  | Engine
  | Rooms
  | MatchStore
  | Directory
  | Journal
  | History
  | Source.Source
  | Otp.Otp

const start = Effect.fnUntraced(function* (options: ServerOptions, games: ReadonlyArray<Game.Any>) {
  const { host = "127.0.0.1", repl = true } = options
  const roomHost = yield* RoomHost
  const admission = Admission.make(options)
  const openWebPort = options.web && (yield* loadWebPort(host, options.web, admission))
  const opened = yield* openPorts(host, options.ports ?? {}, admission)
  const web = openWebPort && (yield* openWebPort)
  const tree = Supervisor.make({
    label: "croupier",
    strategy: "oneForOne",
    maxRestarts: 100,
    children: [
      JournalServer.child(),
      ...roomHost.children,
      ...opened.map(({ port, protocol }) => Listener.make(port, Player.serve(protocol, options))),
      ...(web ? [Listener.make(web, Player.serve("native", options))] : []),
      ...(repl ? [observer(options.data, games, admission, roomHost.words)] : [])
    ]
  })
  yield* Application.start(tree, { prepStop: Shutdown.freeze })
  return {
    host,
    admission,
    cluster: roomHost.address,
    web: web && { port: web.port, secret: web.secret },
    ports: Object.fromEntries(opened.map(({ name, port }) => [name, port.port]))
  }
})

const rooms = ({
  cluster,
  data
}: ServerOptions): Layer.Layer<
  Rooms | MatchStore | Directory | History,
  ClusterError | StartError,
  Journal | Engine | Otp.Otp
> =>
  cluster === undefined
    ? Layer.merge(LocalRooms.layer, History.layer(data))
    : Layer.unwrap(
        Effect.map(
          Effect.promise(() => import("./clustering.ts")),
          ({ layer }) => layer(cluster)
        )
      )

export class Server extends Context.Service<Server, Listening>()("@croupier/server/Server") {
  /** Closing its scope freezes the matches, stops the tree in order, and flushes the journal. */
  static readonly layer = (
    options: ServerOptions
  ): Layer.Layer<ServerServices, PortError | JournalError | StartError | ClusterError> => {
    const games = [...bundled, ...(options.games ?? [])]
    return Layer.effect(Server, start(options, games)).pipe(
      Layer.provideMerge(Layer.merge(rooms(options), Source.layer)),
      Layer.provideMerge(Layer.merge(Engine.layer({ ...options, games }), Otp.layer)),
      Layer.provideMerge(Journal.layer(options))
    )
  }
}
