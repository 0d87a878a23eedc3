/** Two real nodes, as players and operators meet them. */
import { readdirSync, readFileSync } from "node:fs"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { Program } from "../../cluster/test/support/Program.ts"
import { Client } from "../../engine/test/Client.ts"
import { startNode } from "./support/nodes.ts"

let postgres, database, cli, one, two

beforeAll(async () => {
  ;[postgres, cli] = await Promise.all([Postgres.start(), Program.build("apps/cli/src/main.ts")])
  database = await postgres.database()
  ;[one, two] = await Promise.all([startNode(cli, database, "--verbose"), startNode(cli, database)])
})

afterAll(async () => {
  await cli.remove()
  await postgres.remove()
})

const join = async (node, name, words) => {
  const client = new Client(node.native)
  await client.ask(`LOGIN ${name}`)
  return Object.assign(client, JSON.parse((await client.ask(`JOIN ${words}`)).slice(3)))
}
const repl = async (node, line) => (await cli.run("repl", "--data", node.data, "-e", line)).output

it("fills the lobby's tables from both nodes, on any protocol", async () => {
  const players = await Promise.all(
    Array.from({ length: 40 }, (_, at) => join([one, two][at % 2], `p${at}`, "tic-tac-toe"))
  )
  expect(new Set(players.map(({ room }) => room)).size).toBe(20)
  expect(JSON.parse((await players[0].ask("LIST")).slice(3)).rooms).toHaveLength(20)

  const first = new Client(one.rpsls)
  await first.until("Esperando")
  const second = new Client(two.rpsls)
  await Promise.all([first.until("Ingrese"), second.until("Ingrese")])
  first.send("2")
  second.send("1")
  expect(await first.next()).toBe("Haz ganado.")
  for (const { socket } of [first, second]) socket.destroy()
})

it("lists the nodes in the REPL, and says where a room runs", async () => {
  await join(one, "Ana", "rpsls den")
  const nodes = await repl(two, "nodes")
  expect([nodes.includes(one.address), nodes.includes(two.address)]).toEqual([true, true])
  const [, home] = /rpsls\/den .* (127\S+)/.exec(await repl(two, "rooms den"))
  expect(await repl(home === one.address ? one : two, "info rpsls/den")).toContain("rpsls/den")
  expect(await repl(one, "tree")).not.toContain(postgres.password)
})

it("replays a match with the lines of both nodes, and gives each player their own", async () => {
  const x = await join(one, "Felipe", "tic-tac-toe final")
  const o = await join(two, "Renan", "tic-tac-toe final")
  expect(await o.ask("MOVE 12")).toMatch(/^ERROR/)
  const [{ match }] = await Promise.all([x.playNative(), o.playNative()])
  const replay = async (...flags) => (await cli.run("replay", match, "--cluster", database, ...flags)).output
  await expect.poll(async () => (await replay()).match(/OVER \{/g)).toHaveLength(2)
  expect(JSON.parse(await replay("--json")).verdict.status).toBe("right")
  const transcript = JSON.parse(await replay("--player", "renan", "--json")).lines
  expect(transcript.filter(({ kind }) => kind === "out").map(({ text }) => text)).toEqual(
    o.heard.slice(o.heard.findIndex((line) => line.startsWith("OK {")) + 1)
  )
  expect(transcript.map(({ kind }) => kind)).toContain("refused")
  expect((await cli.run("matches", "--cluster", database, "--player", "felipe")).output).toContain(match)
})

it("carries a match across a stop of every node", async () => {
  const x = await join(one, "a", "tic-tac-toe night")
  const o = await join(two, "b", "tic-tac-toe night")
  expect(await x.ask("MOVE 4")).toBe("OK")
  for (const { running } of [one, two]) running.child.kill("SIGINT")
  expect(await Promise.all([one.running.ended, two.running.ended])).toEqual([0, 0])
  expect(one.running.output).not.toContain(postgres.password)
  const next = await startNode(cli, database)
  const back = [new Client(next.native), new Client(next.native)]
  for (const [at, { token }] of [x, o].entries()) expect(await back[at].ask(`RESUME ${token}`)).toMatch(/^OK/)
  expect(await back[1].json("YOUR MOVE")).toMatchObject({ ms: 60_000, legal: expect.not.arrayContaining(["4"]) })
})

it("stops on SIGTERM while the database is down", async () => {
  const { running } = await startNode(cli, database)
  await postgres.halt("fast")
  onTestFinished(() => postgres.resume())
  running.child.kill("SIGTERM")
  expect(await running.ended).toBe(0)
  expect(running.output).not.toContain(postgres.password)
})

it("explains a mistake in one line, without the password", async () => {
  const unused = await postgres.database()
  const cases = [
    [["start", "--cluster-port", "7000"], "need --cluster"],
    [["start", "--cluster", database, "--host", "0.0.0.0"], "--cluster-address"],
    [["start", database], "postgres://***@"],
    [["matches", "--last", database], "postgres://***@"],
    [["matches", "--cluster", unused], "has ever used this database"],
    [["replay", "zzz", "--cluster", database], "No match has the id"]
  ]
  for (const [args, words] of cases) {
    const { status, output } = await cli.run(...args)
    expect([status, output]).toEqual([1, expect.stringContaining(words)])
    expect(output).not.toContain(postgres.password)
  }
})

it("loads no cluster or database code without --cluster", async () => {
  const loaded = async (database) => {
    const coverage = `${cli.folder}/coverage-${database === undefined}`
    const { running } = await startNode(
      { folder: cli.folder, start: (args) => cli.start(args, { NODE_V8_COVERAGE: coverage }) },
      database
    )
    running.child.kill("SIGINT")
    await running.ended
    return /effect\/dist\/(cluster|sql)\/|sql-pg/.test(
      readdirSync(coverage)
        .map((file) => readFileSync(`${coverage}/${file}`))
        .join()
    )
  }
  expect([await loaded(undefined), await loaded(await postgres.database())]).toEqual([false, true])
})
