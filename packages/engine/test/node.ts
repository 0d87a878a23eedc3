import { Engine, LocalRooms, Player, Shutdown } from "@croupier/engine"
import { dialects, games } from "@croupier/games"
import { Disk, History, Journal } from "@croupier/journal"
import { Application, Inspect, Otp, Process, Supervisor } from "@croupier/otp"
import { Listener, Port } from "@croupier/tcp"
import { Context, Effect, Layer, Logger, ManagedRuntime, Stream } from "effect"
import { TestClock } from "effect/testing"
import { onTestFinished } from "vitest"
import { settle, temporaryFolder } from "../../../test/support.ts"
import { Client } from "./Client.ts"

/** A way of running rooms: a Layer that gives `Rooms`, the processes that it needs, and perhaps its own `settle`. */
export const local = { layer: LocalRooms.layer, children: LocalRooms.children }

class Ports extends Context.Service()("test/Ports") {}

/** Starts a node on free ports for the length of a test. Its time stands still unless `live` is set. */
export const startNode = async (rooms, options = {}) => {
  const { data = temporaryFolder(), live = false, usher, disk } = options
  const logs = []
  const tree = Effect.gen(function* () {
    const protocols = ["native", ...dialects]
    const ports = yield* Effect.forEach(protocols, () => Port.open({ port: 0 }))
    const listeners = protocols.map((protocol, at) => Listener.make(ports[at], Player.serve(protocol, { usher })))
    const children = [...rooms.children, ...listeners]
    yield* Application.start(Supervisor.make({ strategy: "oneForOne", maxRestarts: 100, children }), {
      prepStop: Shutdown.freeze
    })
    return Object.fromEntries(protocols.map((protocol, at) => [protocol.name ?? protocol, ports[at].port]))
  })
  const runtime = ManagedRuntime.make(
    Layer.effect(Ports, tree).pipe(
      Layer.provideMerge(rooms.layer),
      Layer.provideMerge([Engine.layer({ ...options, games: [...games, ...(options.games ?? [])] }), Otp.layer]),
      Layer.provideMerge([Journal.layer({ data, reserveBytes: 1 }), History.layer(data)]),
      Layer.provideMerge([
        live ? Layer.empty : TestClock.layer(),
        Logger.layer([
          Logger.make((entry) => {
            const { message, annotations } = Logger.formatStructured.log(entry)
            logs.push([message, ...Object.values(annotations)].join(" "))
          })
        ]),
        Layer.succeed(Disk, { ...Disk.defaultValue(), sync: async () => {}, ...disk })
      ])
    )
  )
  const run = (effect) => runtime.runPromise(Effect.scoped(effect))
  const [ports, otp, journal] = await run(Effect.all([Ports, Otp.Otp, Journal]))
  const clients = []
  const stop = async () => {
    await runtime.dispose()
    for (const client of clients) client.socket.destroy()
  }
  onTestFinished(stop)

  const history = await run(History)
  const quiet = () => (rooms.settle ?? settle)(run)
  const node = {
    data,
    logs,
    journal,
    run,
    stop,
    processes: (label = "") => [...Inspect.processes(otp)].filter((pid) => pid.label.startsWith(label)),
    stats: () => Inspect.stats(otp),
    kill: (label) => node.processes(label).map((pid) => Process.exitUnsafe(pid, "kill")).length,
    matches: () => run(Stream.runCollect(history.matches())),
    eventsOf: (match) => run(Stream.runCollect(history.events(match))),
    async advance(millis) {
      await quiet()
      await run(TestClock.adjust(millis))
      await quiet()
    },
    connect(protocol) {
      clients.push(new Client(ports[protocol]))
      return clients.at(-1)
    },
    /** A native client that has logged in. */
    async login(name) {
      const client = node.connect("native")
      await client.next()
      await client.ask(`LOGIN ${name}`)
      return client
    },
    /** A native client that has joined, with its `room`, `seat` and `token`. */
    async join(name, words) {
      const client = await node.login(name)
      return Object.assign(client, JSON.parse((await client.ask(`JOIN ${words}`)).replace(/^OK /, "")))
    },
    /** Tic Tac Toe, with both players' lines read and x to move. */
    async ticTacToe(words = "den") {
      const x = await node.join("Felipe", `tic-tac-toe ${words}`)
      const o = await node.join("Renan", `tic-tac-toe ${words}`)
      await Promise.all([x.until("YOUR MOVE"), o.until("STATE")])
      return [x, o]
    },
    /** Two players on the RPSLS port, each at the first prompt. */
    async rpsls() {
      const one = node.connect("rpsls")
      await one.until("Esperando")
      const two = node.connect("rpsls")
      await Promise.all([one.until("Ingrese"), two.until("Ingrese")])
      return [one, two]
    },
    /** Five players on the Love Letter port, in the order of their ids, each past its START. */
    async loveLetter() {
      const players = []
      for (const name of ["ala", "ola", "ela", "jan", "iga"]) {
        const client = Object.assign(node.connect("love-letter"), { name })
        await client.next()
        await client.ask(`LOGIN ${name}`)
        players.push(client)
      }
      for (const player of players) player.id = Number((await player.until("START")).split(" ")[1])
      return players.sort((a, b) => a.id - b.id)
    }
  }
  return node
}
