import * as Effect from "effect/Effect"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { gunzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { History, type MatchEvent, type Writer } from "../src/index.ts"
import { Folder } from "../src/internal/Folder.ts"
import { begin, client, collect, eventsOf, flushed, listed, open, segmentText } from "./support.ts"

const brief = (event: MatchEvent) =>
  event.kind === "entry" ? `entry ${event.seq}` : "seat" in event ? `${event.seat} ${event.kind}` : event.kind

/** One match that lasts throughout, and twelve short ones beside it. */
const busyFolder = async () => {
  const data = temporaryFolder()
  const { journal, close } = await open(data, { segmentBytes: 1500 })
  const long = begin(journal, "long", ["Zoë_B", "bo"], "go")
  const ids = [long.id]
  for (let room = 0; room < 12; room++) {
    const short = begin(journal, `room-${room}`)
    ids.push(short.id)
    await flushed(journal)
    long.move(room % 2, `move ${room}`)
    short.move(0, "take")
    await flushed(journal)
    short.end()
  }
  long.end()
  await flushed(journal)
  return { data, journal, close, ids, folder: new Folder(data) }
}

const readAll = async (data: string) => {
  const matches = await listed(data)
  return Promise.all(matches.map(async (match) => ({ match, events: await eventsOf(data, match.id) })))
}

it("tells the same story from plain segments, from the archive, and in one pass", async () => {
  const { data, journal, folder, ids } = await busyFolder()
  const plain = await readAll(data)
  expect(plain.map(({ match }) => [match.id, match.end?.status])).toEqual(ids.map((id) => [id, "finished"]))
  expect(plain[0]!.events.filter(({ kind }) => kind === "entry")).toHaveLength(13)
  const story = "0 open,0 in,1 open,1 in,entry 0,0 seat,1 seat,0 in,entry 1,0 out,0 out,0 close,1 out,1 close".split(
    ","
  )
  for (const { events } of plain.slice(1)) expect(events.map(brief)).toEqual(story)

  const first = segmentText(data)
  await journal.upkeep()
  expect(await folder.plainSegments()).toEqual([journal.segment])
  expect(gunzipSync(readFileSync(folder.compressed(1))).toString()).toBe(first)
  expect(await readAll(data)).toEqual(plain)
  const everything = await collect(History.ofFolder(data).everything)
  const partsOf = (id: string) => everything.filter(({ match }) => match.id === id)
  expect(everything.filter(({ last }) => last)).toHaveLength(ids.length)
  for (const { match, events } of plain) {
    expect(partsOf(match.id).flatMap((part) => part.events)).toEqual(events)
    expect(partsOf(match.id).at(-1)).toMatchObject({ match, last: true })
  }
  // The long match is not held until its end.
  expect(partsOf(ids[0]!).length).toBeGreaterThan(3)
})

it("lists by game, player, time and recency", async () => {
  const { data, journal, ids } = await busyFolder()
  await journal.upkeep()
  const all = await listed(data)
  const idsOf = async (query: object) => (await listed(data, query)).map(({ id }) => id)
  expect(await idsOf({ game: "go" })).toEqual([ids[0]])
  expect(await idsOf({ player: " ZOE\u0308 b" })).toEqual([ids[0]])
  expect(await idsOf({ last: 5 })).toEqual(ids.slice(-5))
  expect(await idsOf({ last: 5, game: "go" })).toEqual([ids[0]])
  const time = all[7]!.startedAt
  expect(await listed(data, { since: time })).toEqual(all.filter(({ startedAt }) => startedAt >= time))
  expect(await listed(data, { until: time })).toEqual(all.filter(({ startedAt }) => startedAt < time))
})

it("reads nothing old to find or list a recent match", async () => {
  const { data, journal, folder, ids } = await busyFolder()
  await journal.upkeep()
  for (const path of [folder.compressed(1), folder.index(1)]) writeFileSync(path, "rubbish")
  expect(await eventsOf(data, ids[10]!)).toHaveLength(14)
  expect(await listed(data, { last: 2 })).toHaveLength(2)
  await expect(listed(data)).rejects.toThrow("00000001.index.json.gz is damaged")
})

it("does without a deleted index, and without deleted old segments", async () => {
  const { data, journal, folder } = await busyFolder()
  await journal.upkeep()
  const all = await listed(data)
  rmSync(folder.index(1))
  expect(await listed(data)).toEqual(all)
  rmSync(folder.compressed(1))
  const rest = await listed(data)
  expect(rest).toEqual(all.slice(-rest.length))
  expect(rest.length).toBeLessThan(all.length)
})

it("finishes an archiving that a crash cut short", async () => {
  const { data, journal, close, folder } = await busyFolder()
  const before = await readAll(data)
  const [second, third] = [segmentText(data, 2), segmentText(data, 3)]
  await journal.upkeep()
  await close()
  writeFileSync(folder.plain(2), second)
  writeFileSync(folder.plain(3), third)
  rmSync(folder.compressed(3))
  writeFileSync(`${folder.compressed(3)}.tmp`, "half")
  expect(await readAll(data)).toEqual(before)
  const restarted = (await open(data)).journal
  await restarted.upkeep()
  expect(await folder.plainSegments()).toEqual([restarted.segment])
  expect(await readAll(data)).toEqual(before)
})

it("is read correctly while the node rotates and archives", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data, { segmentBytes: 1000 }, { sync: async () => {} })
  const done: Array<string> = []
  const play = async () => {
    for (let room = 0; room < 40; room++) {
      const match = begin(journal, `room-${room}`)
      await journal.upkeep()
      match.end()
      await flushed(journal)
      done.push(match.id)
    }
  }
  const playing = play()
  for (let known: Array<string> = []; known.length < 40;) {
    known = [...done]
    const matches = (await listed(data)).slice(0, known.length)
    expect(matches.map(({ id, end }) => end && id)).toEqual(known)
    if (known.length > 0) expect(await eventsOf(data, known.at(-1)!)).toHaveLength(11)
  }
  await playing
})

const startWithId = (journal: Writer, id: string) =>
  journal.logs.startMatch(id, journal.logs.claim(id), { id, game: "nim", room: id, players: [], seq: 0 })

it("finds a match by a beginning of its id that no other has", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  for (const id of ["1-abc", "1-abcd", "1-xyz"]) startWithId(journal, id)
  await flushed(journal)
  const find = (id: string) => Effect.runPromise(History.ofFolder(data).find(id))
  expect([(await find(" 1-X ")).id, (await find("1-abc")).id]).toEqual(["1-xyz", "1-abc"])
  await expect(find("1-a")).rejects.toThrow('Several matches begin with "1-a", such as 1-abc and 1-abcd')
  for (const id of ["9-abc", "../x", "(["]) await expect(find(id)).rejects.toThrow("No match has the id")
})

it("keeps apart the matches of one room and one connection", async () => {
  const data = temporaryFolder()
  const { journal } = await open(data)
  const { connection } = client(journal)
  const epoch = journal.logs.claim("room")
  const ids = [0, 1].map((seq) => {
    const id = journal.newMatchId()
    connection.received(`before ${seq}`)
    journal.logs.append("room", epoch, seq, "0")
    journal.logs.startMatch("room", epoch, { id, game: "nim", room: "room", players: ["ana", "bo"], seq })
    connection.seat(id, seq)
    journal.logs.endMatch("room", epoch, { status: "finished", winners: [], reason: "a draw" })
    connection.send("OVER")
    connection.unseat()
    return id
  })
  await flushed(journal)
  expect((await eventsOf(data, ids[0]!)).map(brief).join()).toBe("0 open,0 in,entry 0,0 seat,0 out,0 unseat")
  expect((await eventsOf(data, ids[1]!)).map(brief).join()).toBe("1 in,entry 1,1 seat,1 out,1 unseat")
})

it("marks a restart, and a record that cannot be read", async () => {
  const data = temporaryFolder()
  const first = await open(data)
  const match = begin(first.journal, "room", ["ana"])
  match.move(0, "take")
  await first.close()
  await (await open(data)).close()
  writeFileSync(new Folder(data).plain(1), segmentText(data).replace('"OK take"', "42"))
  expect((await eventsOf(data, match.id)).map(brief).slice(-3)).toEqual(["entry 1", "damaged", "restart"])
})

it("says so when a folder has no journal", async () => {
  await expect(listed(temporaryFolder())).rejects.toThrow(/^There is no journal in .*--data\.$/)
})

it("points to the latest journal within a folder that has none of its own", async () => {
  const data = temporaryFolder()
  for (const name of ["tournament-1", "tournament-2"]) await (await open(`${data}/${name}`)).close()
  writeFileSync(`${data}/zebra.txt`, "")
  await expect(listed(data)).rejects.toThrow(`did you mean --data ${data}/tournament-2?`)
})
