import { Cluster, Database } from "@croupier/cluster"
import { Engine, MatchStore, Room } from "@croupier/engine"
import { ticTacToe } from "@croupier/games"
import { History, Journal } from "@croupier/journal"
import { Effect, Layer, ManagedRuntime, Stream } from "effect"
import { randomBytes } from "node:crypto"
import { afterAll, beforeAll, expect, it } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { Hosting } from "../src/hall/Hosting.ts"
import { Patience } from "../src/store/Patience.ts"
import { prepare } from "../src/store/tables.ts"
import * as PgHistory from "../src/store/PgHistory.ts"
import * as PgStore from "../src/store/PgStore.ts"

let postgres, database, runtime, store, history
const run = (effect) => runtime.runPromise(effect)

beforeAll(async () => {
  postgres = await Postgres.start()
  database = await postgres.database()
  // A node that takes every room for its own, as one does that has not heard of its successor.
  const hosting = { halls: new Map(), hosts: () => true, adopt: () => false, forget() {} }
  runtime = ManagedRuntime.make(
    Layer.merge(PgStore.layer, PgHistory.layerOnClient).pipe(
      Layer.provide([Patience.layer, Layer.succeed(Hosting, hosting), Layer.succeed(Cluster, { address: "here" })]),
      Layer.provide([Layer.effectDiscard(prepare), Engine.layer({ games: [] })]),
      Layer.provide([Database.layer(database), Journal.layerTemporary])
    )
  )
  ;[store, history] = await run(Effect.all([MatchStore, History]))
})

afterAll(async () => {
  await runtime.dispose()
  await postgres.remove()
})

const room = Room.make(ticTacToe, "r", { seats: 2, queue: null })
const record = (seq, more = {}, at = seq) => ({
  seq,
  entry: JSON.stringify({ t: "move", at, move: "\0\ud800'\\" }),
  ...more
})
const append = (key, epoch, ...records) => store.append(key, epoch, records, room)

it("fences an owner off at the next claim, even from a later room of the same name", async () => {
  const old = await run(store.create("g/a"))
  expect(await run(store.create("g/a"))).toBeUndefined()
  expect(await run(append("g/a", old, record(0)))).toBe(true)
  const { epoch, entries } = await run(store.claim("g/a"))
  expect(entries).toEqual([record(0).entry])
  const both = [append("g/a", old, record(1, {}, 666)), append("g/a", epoch, record(1))]
  expect(await run(Effect.all(both, { concurrency: 2 }))).toEqual([false, true])
  await run(store.release("g/a", old, { status: "failed", winners: [], reason: "stale" }))
  expect((await run(store.load("g/a"))).entries).toEqual([record(0).entry, record(1).entry])

  await run(store.release("g/a", epoch, { status: "failed", winners: [], reason: "over" }))
  await run(store.create("g/a"))
  expect([await run(append("g/a", old, record(0))), await run(append("g/a", epoch, record(0)))]).toEqual([false, false])
})

it("shows a new owner exactly what the old one was told is committed, when the two race", async () => {
  for (let round = 0; round < 50; round++) {
    const key = `g/race${round}`
    const old = await run(store.create(key))
    const [committed, claim] = await run(
      Effect.all([append(key, old, record(0)), store.claim(key)], { concurrency: 2 })
    )
    expect(claim.entries).toHaveLength(committed ? 1 : 0)
  }
})

it("commits the moves of many rooms in a few transactions, and takes a repeat as one", async () => {
  const keys = Array.from({ length: 200 }, (_, at) => `g/batch${at}`)
  const epochs = await run(Effect.forEach(keys, store.create))
  const all = Effect.forEach(keys, (key, at) => append(key, epochs[at], record(0)), { concurrency: "unbounded" })
  expect([...(await run(all)), ...(await run(all))]).not.toContain(false)
  const counts = await postgres.query(
    database,
    "SELECT count(*), count(DISTINCT e.xmin::text) FROM croupier_entries e JOIN croupier_rooms USING (log) WHERE key LIKE 'g/batch%'"
  )
  expect(counts).toMatch(/^200\|\d$/)
})

it("keeps a closed room's log for one more owner, and loads from the snapshot", async () => {
  const epoch = await run(store.create("g/closed"))
  await run(append("g/closed", epoch, record(0), record(1, { snapshot: { from: 1, room: "{}" } })))
  await run(store.release("g/closed", epoch))
  const claim = await run(store.claim("g/closed"))
  expect(claim).toMatchObject({ snapshot: "{}", from: 1, entries: [record(1).entry] })
  await run(store.release("g/closed", claim.epoch))
  expect(await run(store.claim("g/closed"))).toBeUndefined()
})

it("finds matches by game, player, time and id, past the end of a page", async () => {
  const epoch = await run(store.create("duel/r"))
  const match = (n) => [
    record(2 * n, {
      starts: { id: `1-m${n}x`, game: "duel", room: "r", players: [n % 2 ? "Zoë" : "Al", "B"], seq: 2 * n }
    }),
    record(2 * n + 1, { ends: n < 2099 ? { status: "finished", winners: [0], reason: "won" } : undefined })
  ]
  await run(append("duel/r", epoch, ...Array.from({ length: 2100 }, (_, n) => match(n)).flat()))
  const ids = async (query) => (await run(Stream.runCollect(history.matches(query)))).map(({ id }) => id)
  expect(await ids({ game: "DUEL" })).toEqual(Array.from({ length: 2100 }, (_, n) => `1-m${n}x`))
  expect(await ids({ player: " zoe\u0308", last: 2 })).toEqual(["1-m2097x", "1-m2099x"])
  expect(await ids({ since: 2, until: 6 })).toEqual(["1-m1x", "1-m2x"])
  const found = await run(history.find(" 1-M7X"))
  expect(found.end).toEqual({ status: "finished", winners: [0], reason: "won", at: 15 })
  expect((await run(Stream.runCollect(history.events(found)))).map(({ seq }) => seq)).toEqual([14, 15])
  expect((await run(history.find("1-m2099"))).end).toBeUndefined()
  expect((await run(Effect.flip(history.find("1-m7")))).candidates).toHaveLength(2)
  expect((await run(Effect.flip(history.find("%")))).candidates).toEqual([])
})

it("stores and finds a player whose name no index could hold", async () => {
  const name = `\0\ud800${randomBytes(4000).toString("hex")}`
  const starts = { id: "2-long", game: "long", room: "r", players: [name], seq: 0 }
  expect(await run(append("long/r", await run(store.create("long/r")), record(0, { starts })))).toBe(true)
  expect(await run(Stream.runCollect(history.matches({ player: name })))).toMatchObject([{ players: [name] }])
})

it("refuses a database whose encoding cannot hold every name", async () => {
  const prepared = async (encoding) =>
    Effect.runPromise(Effect.provide(prepare, Database.layer(await postgres.database(encoding))))
  await expect(prepared("LATIN1")).rejects.toThrow("encoding is LATIN1")
  await expect(prepared("SQL_ASCII")).resolves.toBeUndefined()
})
