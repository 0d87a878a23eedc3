import { Database } from "@croupier/cluster"
import { Effect } from "effect"
import { once } from "node:events"
import * as net from "node:net"
import * as tls from "node:tls"
import { inspect } from "node:util"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { dial, suite } from "../src/internal/transport.ts"
import { startNode } from "./support/node.ts"
import { freePort, Postgres } from "./support/Postgres.ts"
import { Program } from "./support/Program.ts"

let postgres
beforeAll(async () => void (postgres = await Postgres.start()))
afterAll(() => postgres.remove())

const refusalOf = (options) =>
  startNode(options).then(
    () => expect.unreachable(),
    (error) => error
  )

it("migrates once and agrees on one secret when eight nodes start together", async () => {
  const database = await postgres.database()
  const nodes = await Promise.all(Array.from({ length: 8 }, () => startNode({ database })))
  await expect.poll(() => nodes[0].run(nodes[0].peers)).toHaveLength(8)
  expect(await postgres.query(database, "SELECT count(*) FROM croupier_secret")).toBe("1")
})

it("applies only the versions that are new, and refuses tables from a later release", async () => {
  const database = await postgres.database()
  const versions = [
    ["CREATE TABLE notes (n integer)", "INSERT INTO notes VALUES (1)"],
    ["INSERT INTO notes VALUES (2)"]
  ]
  const migrate = (count) =>
    Effect.runPromise(
      Effect.provide(
        Database.migrate({ table: "versions", versions: versions.slice(0, count) }),
        Database.layer(database)
      )
    )
  await migrate(1)
  await Promise.all([migrate(2), migrate(2), migrate(2)])
  expect(await postgres.query(database, "SELECT array_agg(n ORDER BY n) FROM notes")).toBe("{1,2}")
  await expect(migrate(1)).rejects.toThrow("at version 2 and this program's are at 1")
})

it("answers a peer that has the secret, and no other", async () => {
  const database = await postgres.database()
  const port = Number((await startNode({ database })).address.split(":")[1])
  const secret = Buffer.from(await postgres.query(database, "SELECT encode(secret, 'hex') FROM croupier_secret"), "hex")
  const replyTo = (socket) =>
    new Promise((resolve) => {
      socket.on("error", () => {}).on("close", () => resolve(""))
      socket.once("data", (data) => (resolve(String(data)), socket.destroy())).write('{"_tag":"Ping"}\n')
    })
  const withKey = (psk) =>
    tls.connect({
      ...suite,
      port,
      host: "127.0.0.1",
      checkServerIdentity() {},
      pskCallback: () => ({ psk, identity: "croupier" })
    })

  expect(await replyTo(withKey(secret))).toContain("Pong")
  expect(await replyTo(withKey(Buffer.alloc(32)))).toBe("")
  expect(await replyTo(tls.connect({ port, host: "127.0.0.1", rejectUnauthorized: false }))).toBe("")
  expect(await replyTo(net.connect(port, "127.0.0.1"))).not.toContain("Pong")
})

it("will not talk to a server that lacks the secret", async () => {
  const server = tls.createServer({ ...suite, pskCallback: () => Buffer.alloc(32, 1) }).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close())
  const connects = (fill) =>
    Effect.runPromise(Effect.isSuccess(Effect.scoped(dial(Buffer.alloc(32, fill), "127.0.0.1", server.address().port))))
  expect([await connects(1), await connects(2)]).toEqual([true, false])
})

it("says what is wrong with a database, and never its password", async () => {
  const [url, closed] = [postgres.url("postgres"), await freePort()]
  const cases = [
    [url.replace(postgres.password, "hunter2"), "password authentication failed"],
    [postgres.url("missing"), 'database "missing" does not exist'],
    [`postgres://me:hunter2@127.0.0.1:${closed}/x`, "ECONNREFUSED"],
    [`postgres://me:hunter2/x@127.0.0.1:${closed}/x`, "percent-encoded"],
    [`postgres://me:1/hunter2@127.0.0.1:${closed}/x`, "percent-encoded"],
    [`postgres://me:a@127.0.0.1:${closed}/hunter2?b@127.0.0.1:${closed}/x`, "percent-encoded"],
    [`postgres://me:hunter2%@127.0.0.1:${closed}/x`, "percent-encoding"],
    [`mysql://me:hunter2@127.0.0.1:${closed}/x`, "must read postgres://"]
  ]
  for (const [database, words] of cases) {
    const error = await refusalOf({ database })
    expect(error.message).toContain(words)
    expect(inspect(error, { depth: null })).not.toMatch(new RegExp(`hunter2|${postgres.password}`))
  }
})

it("refuses an address that is taken, or that the others could not dial", async () => {
  const database = await postgres.database()
  const first = await startNode({ database })
  await expect.poll(() => first.run(first.peers)).toHaveLength(1)
  const refusal = async (options) => (await refusalOf({ database, ...options })).message
  expect(await refusal({ port: Number(first.address.split(":")[1]) })).toContain("EADDRINUSE")
  expect(await refusal({ address: first.address })).toContain("an address of its own")
  expect(await refusal({ address: "0.0.0.0" })).toContain("cannot dial")
  expect(await refusal({ address: "a b" })).toContain("HOST or HOST:PORT")
  expect(await refusal({ host: "127.0.0.1", address: "node.invalid" })).toContain("several machines")
})

it("runs the example, whose counter outlives the process that hosts it", async () => {
  const example = await Program.build("examples/cluster-counter/main.ts")
  onTestFinished(() => example.remove())
  const env = { DATABASE_URL: await postgres.database() }
  const both = [example.start([], env), example.start([], env)]
  const hostAccordingTo = ({ output }) => Number([...output.matchAll(/counted by process (\d+)/g)].at(-1)?.[1])
  await Promise.all(both.map((running) => running.says(/(visits[^]*){3}/)))
  const host = both.find(({ child }) => child.pid === hostAccordingTo(both[0]))
  const heir = both.find((running) => running !== host)
  host.child.kill("SIGKILL")
  const said = heir.output.length
  await expect.poll(() => heir.output.slice(said)).toContain(`counted by process ${heir.child.pid}`)
  const counts = both.flatMap(({ output }) => output.match(/^\d+(?= visits)/gm))
  expect(new Set(counts).size).toBe(counts.length)
})
