/** Real nodes and a real database, with 200 matches in play through one fault after another. */
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { Program } from "../../cluster/test/support/Program.ts"
import { Client } from "../../engine/test/Client.ts"
import { startNode } from "./support/nodes.ts"
import { movesAt, Seat } from "./support/Seat.ts"

let postgres, database, cli
/** The first of `nodes` is never harmed. */
const nodes = []
const everyNode = []
const tables = []
const duellists = []

const query = (statement) => postgres.query(database, statement)
const roomsOn = async ({ address }) =>
  Number(await query(`SELECT count(*) FROM croupier_rooms WHERE node = '${address}' AND summary IS NOT NULL`))

const join = async () => {
  const node = await startNode(cli, database)
  nodes.push(node)
  everyNode.push(node)
  return node
}

/** Waits until each of these tables has made moves that it had not yet been prompted for. */
const playGoesOn = async (watched = tables) => {
  const before = watched.map(movesAt)
  const rounds = duellists.map((duellist) => duellist.heard.length)
  await expect
    .poll(() => ({
      complaints: tables.flat().flatMap((seat) => seat.complaints),
      stalled: watched.filter((table, at) => movesAt(table) < before[at] + 3).map(([seat]) => seat.room),
      stalledDuellists: duellists.filter(({ heard }, at) => heard.length < rounds[at] + 6).length
    }))
    .toEqual({ complaints: [], stalled: [], stalledDuellists: 0 })
}

/** The newest node, once it runs rooms and has players of its own. */
const victim = async () => {
  const node = nodes.at(-1)
  await expect.poll(() => roomsOn(node)).toBeGreaterThan(20)
  const guests = tables.flat().filter(({ port }) => port === node.native)
  expect(guests.length).toBeGreaterThan(20)
  return { node, guests, others: tables.flat().filter((seat) => !guests.includes(seat)) }
}

const resumesOf = (seats) => seats.map(({ resumes }) => resumes)

let fallbacks = 0
const habits = {
  fallback: () => nodes[fallbacks++ % nodes.length].native,
  thinkMillis: () => 300 + (fallbacks++ % 7) * 100
}

/** On RPSLS's own port, which has no RESUME. */
const duel = async (client) => {
  for (let line = await client.next(); line !== undefined; line = await client.next()) {
    if (line.startsWith("Ingrese"))
      setTimeout(() => client.closed || client.send(`${1 + (client.heard.length % 5)}`), 300)
  }
}

beforeAll(async () => {
  ;[postgres, cli] = await Promise.all([Postgres.start(), Program.build("apps/cli/src/main.ts")])
  database = await postgres.database()
})

afterAll(async () => {
  for (const seat of tables.flat()) seat.leave()
  await cli.remove()
  await postgres.remove()
})

describe("a cluster with 200 matches in play", () => {
  it("starts three nodes together on an empty database, and seats each table across them", async () => {
    await Promise.all([join(), join(), join()])
    for (let table = 0; table < 200; table++) {
      const [game, seats] = table % 10 === 0 ? ["love-letter", 5] : ["tic-tac-toe", 2]
      const port = (seat) => nodes[(table + (seat % 2)) % 3].native
      tables.push(
        Array.from({ length: seats }, (_, seat) => new Seat(port(seat), `p${seat}`, game, `r${table}`, habits))
      )
    }
    for (let count = 0; count < 20; count++) duellists.push(new Client(nodes[0].rpsls))
    duellists.forEach(duel)
    await playGoesOn()
  })

  it("goes on when a node is frozen, and when it wakes up as a stale owner", async () => {
    const { node, guests } = await victim()
    const before = resumesOf(tables.flat())
    node.running.child.kill("SIGSTOP")
    await playGoesOn(tables.filter((table) => !table.some((seat) => guests.includes(seat))))
    await expect.poll(() => roomsOn(node)).toBe(0)
    node.running.child.kill("SIGCONT")
    await playGoesOn()
    expect(resumesOf(tables.flat())).toEqual(before)
  })

  it("goes on after kill -9, with that node's players resuming elsewhere", async () => {
    const { node, guests, others } = await victim()
    nodes.pop()
    node.running.child.kill("SIGKILL")
    await playGoesOn()
    await expect.poll(() => guests.every(({ resumes }) => resumes > 0)).toBe(true)
    expect(others.filter(({ resumes }) => resumes > 0)).toEqual([])
  })

  it("hands live rooms to a node that joins", async () => {
    const before = resumesOf(tables.flat())
    const node = await join()
    await expect.poll(() => roomsOn(node)).toBeGreaterThan(20)
    await playGoesOn()
    expect(resumesOf(tables.flat())).toEqual(before)
  })

  it("goes on after a restart of the database", async () => {
    const before = resumesOf(tables.flat())
    await postgres.halt("fast")
    await postgres.resume()
    await playGoesOn()
    expect(resumesOf(tables.flat())).toEqual(before)
  })

  it("acknowledges nothing while the database is down, and goes on after its crash", async () => {
    const before = resumesOf(tables.flat())
    const said = nodes.map(({ running }) => running.output.length)
    await postgres.halt("immediate")
    const gaveUp = ({ running }, at) => running.output.slice(said[at]).split("is still unhealthy").length - 1
    await expect.poll(() => nodes.every((node, at) => gaveUp(node, at) >= 1)).toBe(true)
    const moves = movesAt(tables.flat())
    await expect.poll(() => nodes.every((node, at) => gaveUp(node, at) >= 4)).toBe(true)
    expect(movesAt(tables.flat())).toBe(moves)
    await postgres.resume()
    await playGoesOn()
    expect(resumesOf(tables.flat())).toEqual(before)
  })

  it("goes on when a node is stopped with SIGTERM", async () => {
    nodes.push(...nodes.splice(1, 1))
    const { node, others } = await victim()
    const before = resumesOf(others)
    nodes.pop()
    node.running.child.kill("SIGTERM")
    expect(await node.running.ended).toBe(0)
    await playGoesOn()
    expect(resumesOf(others)).toEqual(before)
  })

  it("finishes every match, with each acknowledged move stored once and no clock missed", async () => {
    for (const seat of tables.flat()) seat.wantsMore = false
    habits.thinkMillis = () => 0
    await expect
      .poll(() =>
        tables
          .flat()
          .filter(({ idle }) => !idle)
          .map(({ room }) => room)
      )
      .toEqual([])
    const stored = JSON.parse(
      await query(`
        SELECT json_object_agg(seat, moves) FROM (
          SELECT split_part(key, '/', 2) || ' ' || (entry::json->>'seat') AS seat, array_agg(entry::json->>'move' ORDER BY seq) AS moves
          FROM croupier_entries JOIN croupier_rooms USING (log)
          WHERE entry::json->>'t' = 'move' AND key NOT LIKE 'rpsls/%' GROUP BY 1) AS seats`)
    )
    expect(stored).toEqual(Object.fromEntries(tables.flat().map((it) => [`${it.room} ${it.seat}`, it.acknowledged])))
    expect(await query("SELECT count(*) FROM croupier_entries WHERE entry::json->>'t' IN ('timeout', 'leave')")).toBe(
      "0"
    )
    expect(tables.flat().flatMap(({ complaints }) => complaints)).toEqual([])
  })

  it("told the players on RPSLS's port of each round once", () => {
    for (const { heard, closed } of duellists) {
      const rounds = heard.slice(heard.findIndex((line) => line.startsWith("Ingrese")))
      const letter = (line) =>
        line.startsWith("Ingrese") ? "?" : /^(Haz ganado|Perdiste|Empate)/.test(line) ? "!" : line
      expect(rounds.map(letter).join("")).toMatch(/^(\?!)+\??$/)
      expect(closed).toBe(false)
    }
  })

  it("lists every match, and every replay checks", async () => {
    const all = JSON.parse((await cli.run("replay", "--all", "--json", "--cluster", database)).output)
    expect(all.filter(({ verdict }) => verdict.status !== "right")).toEqual([])
    const native = all.filter(({ match }) => match.game !== "rpsls")
    expect(new Set(native.map(({ match }) => match.room)).size).toBe(200)
    expect(native.filter(({ match }) => match.status !== "finished")).toEqual([])
    const listed = JSON.parse(
      (await cli.run("matches", "--json", "--game", "love-letter", "--cluster", database)).output
    )
    expect(listed).toEqual(native.map(({ match }) => match).filter(({ game }) => game === "love-letter"))
  })

  it("never printed the database's password", () => {
    expect(everyNode.map(({ running }) => running.output).join()).not.toContain(postgres.password)
  })
})
