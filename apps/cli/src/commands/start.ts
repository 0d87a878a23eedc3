import { Protocol } from "@croupier/client"
import { Shutdown } from "@croupier/engine"
import type { Game } from "@croupier/game-kit"
import { games as bundled, loveLetter, loveLetterDialect, rpslsDialect } from "@croupier/games"
import { formatRecord, formatTime, Journal } from "@croupier/journal"
import { Server } from "@croupier/server"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Console from "effect/Console"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import { clusterFlags, clusterOptions } from "../clusterFlags.ts"
import { fail } from "../Failure.ts"
import * as Flags from "../flags.ts"
import { portFailure } from "../portFailure.ts"
import { nextSignal } from "../Signals.ts"
import { collectSeldom } from "../start/heap.ts"
import { localAddress, readyMessage } from "../start/ready.ts"
import { webFlags, webOptions } from "../start/webFlags.ts"

const described = <A>(flag: Flag.Flag<A>, fallback: NoInfer<A>, description: string): Flag.Flag<A> =>
  flag.pipe(Flag.withDescription(description), Flag.withDefault(fallback))

const port = (name: string, usual: number, what: string): Flag.Flag<number | "off"> =>
  described(Flags.listenPort(name), usual, `The port for ${what}, or off (default: ${usual})`)

const cap = (name: string, usual: number, what: string): Flag.Flag<number> =>
  described(Flags.integer(name, 1, 10_000_000), usual, `The most ${what} (default: ${usual})`)

const flags = {
  host: described(
    Flag.withMetavar(Flag.String("host"), "ADDRESS"),
    "127.0.0.1",
    "Where to listen; 0.0.0.0 admits other machines"
  ),
  rpslsPort: port("rpsls-port", rpslsDialect.port, "RPSLS's own protocol"),
  loveLetterPort: port("love-letter-port", loveLetterDialect.port, "Love Letter's own protocol"),
  nativePort: port("port", Protocol.defaultPort, "the native protocol"),
  web: webFlags,
  cluster: clusterFlags,
  data: Flags.data,
  moveTimeout: described(Flags.duration("move-timeout"), Duration.seconds(2), "The time for a move (default: 2s)"),
  game: Flag.String("game").pipe(
    Flag.withMetavar("FILE"),
    Flag.withDescription("Serve the game in this file too; may be repeated"),
    Flag.atLeast(0)
  ),
  seed: Flag.String("seed").pipe(
    Flag.withMetavar("TEXT"),
    Flag.withDescription("Deal the same cards on every run; whoever knows it knows the cards"),
    Flag.optional
  ),
  demo: Flags.toggle("demo", "Have bots play each game in a room named demo"),
  verbose: Flags.toggle("verbose", "Show each line in and out, with the reason for each error"),
  grace: described(
    Flags.duration("grace"),
    Duration.seconds(8),
    "On SIGTERM, the time for matches that cannot be resumed to finish (default: 8s)"
  ),
  maxConnections: cap("max-connections", 20_000, "connections in all"),
  maxPerAddress: cap("max-per-address", 1000, "connections from one address, loopback apart"),
  maxRooms: cap("max-rooms", 20_000, "rooms"),
  maxSpectators: cap("max-spectators", 200, "spectators in a room")
}

const loadGames = Effect.fnUntraced(function* (files: ReadonlyArray<string>) {
  const games: Array<Game.Any> = []
  for (const file of files) {
    const { loadGame } = yield* Effect.promise(() => import("../loadGame.ts"))
    const game = yield* loadGame(file)
    if ([...bundled, ...games].some(({ name }) => name === game.name)) {
      return yield* fail(`The node has a game named ${game.name} already; give the one in ${file} another name.`)
    }
    games.push(game)
  }
  return games
})

/** A terminal that cannot keep up must not fill the node's memory. The journal has every line. */
const mostUnprinted = 1024 * 1024

const showLines = Effect.flatMap(Journal, (journal) =>
  Effect.acquireRelease(
    Effect.sync(() =>
      journal.tap((record) => {
        if (process.stdout.writableLength > mostUnprinted) return
        process.stdout.write(`${formatTime(record.at)} #${record.connection} ${formatRecord(record)}\n`)
      })
    ),
    (stop) => Effect.sync(stop)
  )
)

const finishMatches = Effect.fnUntraced(function* (grace: Duration.Duration) {
  const count = yield* Shutdown.atRisk
  if (count === 0) return
  const matches = count === 1 ? "1 match that cannot be resumed has" : `${count} matches that cannot be resumed have`
  yield* Console.log(
    `Stopping: ${matches} ${Duration.format(grace)} to finish. A second signal stops the node at once.`
  )
  yield* Shutdown.drain(grace)
})

export const command = Command.make(
  "start",
  flags,
  Effect.fnUntraced(function* (given) {
    const { data, demo } = given
    if (demo && given.nativePort === "off")
      return yield* fail("--demo needs the native protocol, so --port cannot be off.")
    if (given.host.trim() === "") return yield* fail("--host needs an address, such as 127.0.0.1.")
    const web = yield* webOptions(given.web)
    const cluster = yield* clusterOptions(given.cluster, given.host.trim())
    const games = yield* loadGames(given.game)

    const serve = Effect.gen(function* () {
      const server = yield* Server
      const signal = yield* Effect.forkChild(nextSignal, { startImmediately: true })
      const bots = demo
        ? yield* (yield* Effect.promise(() => import("../start/demo.ts"))).prepareDemo(
            localAddress(server.host),
            server.ports.native!
          )
        : Effect.void
      const names = [...bundled, ...games].map(({ name }) => name)
      yield* Console.log(
        readyMessage(server, { featured: (games[0] ?? loveLetter).name, games: names, data, demo, web })
      )
      if (given.verbose) yield* showLines
      yield* collectSeldom
      const playing = yield* Effect.forkChild(bots)
      const received = yield* Fiber.join(signal)
      yield* Fiber.interrupt(playing)
      if (received === "SIGTERM") yield* finishMatches(given.grace)
    })

    const node = Server.layer({
      ...given,
      web,
      cluster,
      games,
      ports: {
        native: given.nativePort,
        [rpslsDialect.name]: given.rpslsPort,
        [loveLetterDialect.name]: given.loveLetterPort
      },
      clock: Duration.toMillis(given.moveTimeout),
      seed: Option.getOrUndefined(given.seed)
    })
    yield* serve.pipe(Effect.scoped, Effect.provide(node), Effect.catchTag("PortError", portFailure))
    yield* Console.log("Croupier has stopped.")
  })
)
