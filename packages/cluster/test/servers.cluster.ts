import { ClusterServer } from "@croupier/cluster"
import { GenServer, Process } from "@croupier/otp"
import { Clock, Duration, Effect, Layer, Schema } from "effect"
import { once } from "node:events"
import { connect, createServer } from "node:net"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { startNode } from "./support/node.ts"
import { freePort, Postgres } from "./support/Postgres.ts"

let postgres
beforeAll(async () => void (postgres = await Postgres.start()))
afterAll(() => postgres.remove())

class Empty extends Schema.TaggedError()("Empty", { since: Schema.Date }) {}

/** A server that writes down what it is made to do. Its saved states stand for a store that all nodes share. */
const makeStacks = (name = "Stack", options = {}) => {
  const log = []
  const saved = new Map()
  const parked = []
  const park = (stack) => GenServer.defer((from) => (parked.push(from), GenServer.next(stack)))
  const Stack = GenServer.make(name, {
    init: (id) => (log.push(`start ${id}`), []),
    load: (initial, id) => saved.get(id) ?? initial,
    save: (stack, id) => void saved.set(id, stack),
    calls: {
      pop: ([top, ...rest]) =>
        top === undefined ? GenServer.fail(new Empty({ since: new Date(0) }), []) : GenServer.reply(top, rest),
      size: (stack) => GenServer.reply(stack.length, stack),
      park,
      parkAgain: park,
      crash: () => {
        log.push("crash")
        throw new Error("boom")
      },
      *slowPush(stack) {
        yield* Effect.sleep("600 millis")
        return GenServer.reply(undefined, [0n, ...stack])
      },
      freeze: (stack) => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100)
        return GenServer.reply(undefined, stack)
      }
    },
    casts: { push: (stack, item) => GenServer.next([item, ...stack]) }
  })
  const Stacks = ClusterServer.make(Stack, {
    ...options,
    calls: {
      pop: { reply: Schema.BigInt, error: Empty },
      size: { reply: Schema.Int, idempotent: true },
      park: {},
      parkAgain: { idempotent: true },
      crash: {},
      slowPush: {},
      freeze: {}
    },
    casts: { push: { args: [Schema.BigInt] } }
  })
  return { Stacks, log, parked, named: (id, timeout = "1 minute") => Stacks.named(id, { timeout }) }
}

const names = Array.from({ length: 40 }, (_, at) => `s${at}`)

/** A name that the second node owns, once the two have shared them out. */
const ownedBy = async (here, there) => {
  await expect
    .poll(
      () =>
        names.every((name) => here.owns(name) !== there.owns(name)) && names.some(there.owns) && names.some(here.owns)
    )
    .toBe(true)
  return names.find(there.owns)
}

const startPair = async (stacks, options = {}) => {
  const database = await postgres.database()
  const [here, there] = await Promise.all([
    startNode({ database }, stacks.Stacks.layer),
    startNode({ database, ...options }, stacks.Stacks.layer)
  ])
  return { database, here, there, name: await ownedBy(here, there) }
}

it("runs one server for a name, and carries typed values, errors, crashes and timeouts between nodes", async () => {
  const stacks = makeStacks()
  const { here, there, name } = await startPair(stacks)
  const stack = stacks.named(name)
  await here.run(Effect.andThen(stack.push(1n), stack.push(2n)))
  expect([await there.run(stack.pop()), await here.run(stack.pop())]).toEqual([2n, 1n])
  expect(await here.run(Effect.flip(stack.pop()))).toEqual(new Empty({ since: new Date(0) }))
  expect(await here.run(Process.whereis(`Stack ${name}`))).toBeUndefined()

  // A crash is reported, restarted by the supervisor, and not played again.
  const crash = await here.run(Effect.flip(stack.crash()))
  expect([crash._tag, crash.message]).toEqual(["CallError", expect.stringContaining("boom")])
  await expect.poll(() => stacks.log).toEqual([`start ${name}`, "crash", `start ${name}`])

  // A caller that gives up does not interrupt the handler.
  expect((await here.run(Effect.flip(stacks.named(name, "500 millis").slowPush()))).reason).toBe("timeout")
  await expect.poll(() => here.run(stack.size())).toBe(1)

  // A call that stays open holds up no other.
  const waiting = here.run(stack.park())
  await expect.poll(() => stacks.parked).toHaveLength(1)
  expect(await here.run(stack.size())).toBe(1)
  GenServer.replyToUnsafe(stacks.parked[0], undefined)
  await waiting
  expect(stacks.log).toHaveLength(3)
})

it("runs a call once when its connection is cut, unless it is idempotent", async () => {
  const port = await freePort()
  const sockets = []
  const proxy = createServer((socket) => {
    const onward = connect(port, "127.0.0.1")
    for (const end of [socket, onward]) sockets.push(end.on("error", () => {}))
    socket.pipe(onward).pipe(socket)
  }).listen(0, "127.0.0.1")
  await once(proxy, "listening")
  onTestFinished(() => void proxy.close())
  const stacks = makeStacks()
  const { here, name } = await startPair(stacks, { port, address: `127.0.0.1:${proxy.address().port}` })

  const single = here.run(Effect.flip(stacks.named(name).park()))
  const repeated = here.run(stacks.named(name).parkAgain())
  await expect.poll(() => stacks.parked).toHaveLength(2)
  for (const socket of sockets) socket.destroy()
  expect((await single).reason).toBe("noconnection")
  await expect.poll(() => stacks.parked).toHaveLength(3)
  GenServer.replyToUnsafe(stacks.parked[2], undefined)
  await repeated
})

it("moves live servers to a node that joins, and back when it retires, with what they saved", async () => {
  const stacks = makeStacks()
  const database = await postgres.database()
  const first = await startNode({ database }, stacks.Stacks.layer)
  const pushAll = (node) => node.run(Effect.forEach(names, (name) => stacks.named(name).push(1n)))
  const sizes = (node) => node.run(Effect.forEach(names, (name) => stacks.named(name).size()))
  await pushAll(first)
  const second = await startNode({ database }, stacks.Stacks.layer)
  const moved = await ownedBy(first, second)
  expect(await first.run(Process.whereis(`Stack ${moved}`))).toBeUndefined()
  await pushAll(first)
  await second.run(second.retire)
  await expect.poll(() => names.every(first.owns)).toBe(true)
  expect(await sizes(second)).toEqual(names.map(() => 2))
  expect((await first.run(first.peers)).filter(({ healthy }) => !healthy)).toEqual([
    { address: second.address, self: false, healthy: false }
  ])
})

it("gives no answer that was made after its lease ran out", async () => {
  const stacks = makeStacks()
  const node = await startNode({ database: await postgres.database() }, stacks.Stacks.layer)
  expect((await node.run(Effect.flip(stacks.named("s").freeze()))).reason).toBe("noconnection")
  expect(await node.run(stacks.named("s").size())).toBe(0)
})

it("keeps its servers when the database ends every session", async () => {
  const stacks = makeStacks()
  const database = await postgres.database()
  const node = await startNode({ database }, stacks.Stacks.layer)
  await node.run(stacks.named("s").size())
  const now = await postgres.query(
    database,
    "SELECT now() AT TIME ZONE 'UTC' FROM pg_stat_activity WHERE application_name = 'croupier' AND (SELECT pg_terminate_backend(pid)) LIMIT 100"
  )
  const renewed = `SELECT min(acquired_at) > '${now.split("\n")[0]}'::timestamp + interval '1 second' FROM cluster_locks`
  await expect.poll(() => postgres.query(database, renewed)).toBe("t")
  await node.run(stacks.named("s").size())
  expect(stacks.log).toEqual(["start s"])
})

it("stops an idle server only if asked to, and hosts more than 10,000", async () => {
  const real = Clock.Clock.defaultValue()
  let skipped = 0
  const hasty = Object.assign(Object.create(real), {
    currentTimeMillisUnsafe: () => Date.now() + skipped,
    sleep: (time) => real.sleep([30_000, 60_000].includes(Duration.toMillis(time)) ? Duration.millis(100) : time)
  })
  const [kept, fleeting] = [makeStacks("Kept"), makeStacks("Fleeting", { stopAfterIdle: "1 minute" })]
  const node = await startNode(
    { database: await postgres.database() },
    Layer.merge(kept.Stacks.layer, fleeting.Stacks.layer),
    Layer.succeed(Clock.Clock, hasty)
  )
  await node.run(Effect.all([kept.named("s", "50 seconds").size(), fleeting.named("s", "50 seconds").size()]))
  skipped = 3_600_000
  await expect.poll(() => node.run(Process.whereis("Fleeting s"))).toBeUndefined()
  expect(await node.run(Process.whereis("Kept s"))).toBeDefined()

  for (let at = 0; at < 10_000; at += 100) {
    await node.run(Effect.forEach(Array(100).keys(), (n) => kept.named(`${at + n}`, "50 seconds").size()))
    await new Promise(setImmediate)
  }
  expect(new Set(kept.log).size).toBe(10_001)
})
