/** The members' side: every link from this node to a room, carried by one session with each hall. */
import { Engine, type Link, type Messages, Settings } from "@croupier/engine"
import { type Pid, Process } from "@croupier/otp"
import type { Sharding } from "effect/cluster/Sharding"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import * as Queue from "effect/Queue"
import * as Schedule from "effect/Schedule"
import * as Scope from "effect/Scope"
import { Halls } from "./Hall.ts"
import { hallOf } from "./Hosting.ts"
import type { Incoming, Outgoing } from "./protocol.ts"

type Owner = Pid<Messages.Delivery | Messages.Lost>

interface Open {
  readonly owner: Owner
  readonly key: string
  /** Stops watching for the owner's end. */
  readonly unwatch: () => void
  member: string
  /** When the command that waits for its answer was sent. */
  since: number | undefined
}

interface Channel {
  readonly links: Map<number, Open>
  readonly outbox: Queue.Queue<Outgoing>
  /** Set once the hall has given one. */
  session: string | undefined
}

export interface Gateway {
  connect(address: Settings.Address, owner: Owner): Effect.Effect<Link>
  /** The keys of the rooms that have a link from here. */
  keys(): Array<string>
  /** Ends every session for good. A hall that cannot be told in time finds out from the silence. */
  readonly withdraw: Effect.Effect<void>
}

const mostPerBatch = 1000

const hand = ({ links }: Channel, { link, delivery }: Incoming): void => {
  const open = links.get(link)
  if (open === undefined) return
  Process.sendUnsafe(open.owner, delivery ?? { _tag: "Lost", member: open.member, since: open.since })
  if (delivery?.answer) open.since = undefined
  if (delivery && !delivery.gone) return
  links.delete(link)
  open.unwatch()
}

/** Ends when the session is lost, or has no links left. */
const converse = Effect.fnUntraced(function* (hall: number, channel: Channel) {
  const client = Halls.named(String(hall))
  const session = yield* Effect.retry(client.open(), Schedule.spaced("100 millis"))
  channel.session = session
  let unsent = 0

  const sending = Effect.gen(function* () {
    for (let batch = 0; ; batch++) {
      const outgoing = yield* Queue.takeBetween(channel.outbox, 1, mostPerBatch)
      unsent = outgoing.length
      if (!(yield* client.send(session, batch, JSON.stringify(outgoing)))) return
      unsent = 0
    }
  })
  const polling = Effect.gen(function* () {
    for (let poll = 0; ; poll++) {
      const json = yield* client.poll(session, poll)
      if (json === null) return
      const news = JSON.parse(json) as Array<Incoming>
      for (const incoming of news) hand(channel, incoming)
      if (news.length + channel.links.size + unsent + Queue.sizeUnsafe(channel.outbox) === 0) return
    }
  })
  yield* Effect.raceFirst(sending, polling)
})

export const make: Effect.Effect<Gateway, never, Engine | Sharding | Scope.Scope> = Effect.gen(function* () {
  const engine = yield* Engine
  const services = yield* Effect.context<Sharding>()
  const talking = yield* Scope.fork(yield* Effect.scope)
  const run = yield* Scope.provide(FiberSet.makeRuntime<Sharding>(), talking)
  const channels = new Map<number, Channel>()
  let linked = 0

  const channelTo = (hall: number, outbox: Channel["outbox"]): Channel => {
    const channel: Channel = { links: new Map(), outbox, session: undefined }
    channels.set(hall, channel)
    run(Effect.ignore(converse(hall, channel))).addObserver(() => {
      channels.delete(hall)
      for (const link of channel.links.keys()) hand(channel, { link, delivery: null })
    })
    return channel
  }

  const connect: Gateway["connect"] = (address, owner) =>
    Effect.map(Queue.unbounded<Outgoing>(), (spare) => {
      const key = Settings.keyOf(address)
      const hall = hallOf(key)
      const { links, outbox } = channels.get(hall) ?? channelTo(hall, spare)
      const link = ++linked
      const close = (): void => {
        if (!links.delete(link)) return
        open.unwatch()
        Queue.offerUnsafe(outbox, { link, request: null })
      }
      const open: Open = { owner, key, member: "", since: undefined, unwatch: () => watching.interruptUnsafe() }
      links.set(link, open)
      const watching = run(Effect.map(Effect.andThen(Effect.yieldNow, Process.awaitExit(owner)), close))
      return {
        close,
        send: (request) => {
          open.member = request.member
          if (request._tag === "Command") open.since = engine.now()
          if (links.has(link)) Queue.offerUnsafe(outbox, { link, key, request })
        }
      }
    })

  const withdraw = Effect.gen(function* () {
    const farewells = [...channels].flatMap(([hall, { session }]) =>
      session === undefined ? [] : Effect.ignore(Halls.named(String(hall), { timeout: "1 second" }).close(session))
    )
    yield* Scope.close(talking, Exit.void)
    yield* Effect.all(farewells, { concurrency: "unbounded", discard: true })
  })

  return {
    connect,
    withdraw: withdraw.pipe(Effect.interruptible, Effect.provideContext(services)),
    keys: () => [...channels.values()].flatMap(({ links }) => Array.from(links.values(), ({ key }) => key))
  }
})
