import { setImmediate as nextTick } from "node:timers/promises"
import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import type { Condition, Disk } from "../src/index.ts"
import { Folder } from "../src/internal/Folder.ts"
import { begin, client, eventsOf, flushed, open, realDisk } from "./support.ts"

/** A disk with room for so many more bytes. */
const limited = () => {
  const space = { left: Infinity }
  const write: Disk["write"] = (fd, bytes, position) => {
    if (space.left === 0) throw new Error("ENOSPC: no space left on device")
    const written = realDisk.write(fd, bytes.subarray(0, Math.min(space.left, bytes.length)), position)
    space.left -= written
    return written
  }
  return { space, write }
}

it("says when free space is under the reserve, and goes on recording", async () => {
  let free = 999
  const { journal, logged } = await open(temporaryFolder(), { reserveBytes: 1000 }, { freeBytes: async () => free })
  const { connection, heard } = client(journal)
  connection.send("still here")
  await flushed(journal)
  expect([journal.condition, journal.holding, heard]).toEqual(["low", false, ["still here\n"]])
  free = 1000
  await journal.upkeep()
  expect(journal.condition).toBe("ok")
  expect(logged).toEqual([expect.stringContaining("low on disk space"), expect.stringContaining("normally again")])
})

it("acknowledges nothing while the disk is full, and loses nothing when space returns", async () => {
  const data = temporaryFolder()
  const { space, write } = limited()
  const { journal, logged } = await open(data, {}, { write })
  const conditions: Array<Condition> = []
  journal.onCondition((condition) => conditions.push(condition))
  const match = begin(journal, "room")
  const { connection, heard } = client(journal)
  await flushed(journal)

  space.left = 30
  let acknowledged = false
  for (const move of ["one", "two"]) {
    match.move(0, move)
    connection.send(move)
    journal.afterFlush(() => (acknowledged = true))
    await nextTick()
    await journal.upkeep()
  }
  expect([conditions, journal.holding, heard, acknowledged]).toEqual([["full"], true, [], false])
  expect(logged).toEqual([expect.stringContaining("no space left on device")])

  space.left = Infinity
  await journal.upkeep()
  expect([conditions, heard, acknowledged]).toEqual([["full", "ok"], ["one\ntwo\n"], true])
  const entries = (await eventsOf(data, match.id)).flatMap((event) => (event.kind === "entry" ? [event.entry] : []))
  expect(entries).toEqual([
    ["begin", "room"],
    [0, "one"],
    [0, "two"]
  ])
})

it("drops a connection rather than let its backlog grow, and keeps a quiet one", async () => {
  const { space, write } = limited()
  const { journal } = await open(temporaryFolder(), { backlogBytes: 10_000 }, { write })
  const [flood, quiet] = [client(journal), client(journal)]
  space.left = 0
  quiet.connection.send("held")
  for (let line = 0; line < 500; line++) {
    flood.connection.send("x".repeat(1000))
    await nextTick()
  }
  const newcomer = client(journal)
  await nextTick()
  expect(journal.backlogBytes).toBeLessThan(12_000)
  space.left = Infinity
  await journal.upkeep()
  expect([flood.heard, newcomer.heard, quiet.heard]).toEqual([["<end>"], ["<end>"], ["held\n"]])
})

it("goes on in the old segment when there is no room for a checkpoint", async () => {
  const data = temporaryFolder()
  let refuse = false
  const write: Disk["write"] = (fd, bytes, position) => {
    if (refuse && position === 0) throw new Error("ENOSPC")
    return realDisk.write(fd, bytes, position)
  }
  const { journal } = await open(data, { segmentBytes: 300 }, { write })
  refuse = true
  const match = begin(journal, "room")
  await flushed(journal)
  expect([journal.condition, await new Folder(data).plainSegments()]).toEqual(["ok", [1]])
  refuse = false
  match.end()
  await flushed(journal)
  expect(journal.segment).toBe(2)
})

it("holds play while an fsync hangs, and lets it go when the disk answers", async () => {
  let answer = () => {}
  const hung = new Promise<void>((resolve) => (answer = resolve))
  const { journal } = await open(temporaryFolder(), {}, { sync: () => hung })
  const syncing = journal.upkeep()
  for (let round = 0; round < 5; round++) {
    expect(journal.condition).toBe("ok")
    await journal.upkeep()
  }
  const { connection, heard } = client(journal)
  connection.send("wait")
  await nextTick()
  expect([journal.condition, heard]).toEqual(["slow", []])
  answer()
  await syncing
  expect([journal.condition, heard]).toEqual(["ok", ["wait\n"]])
})

it("holds play while fsync fails, and archives nothing that recovery might need", async () => {
  const data = temporaryFolder()
  let failing = true
  const sync = (fd: number) => (failing ? Promise.reject(new Error("EIO")) : realDisk.sync(fd))
  const { journal } = await open(data, { segmentBytes: 50 }, { sync })
  await journal.upkeep()
  expect([journal.condition, await new Folder(data).archivedSegments()]).toEqual(["full", []])
  failing = false
  await journal.upkeep()
  expect([journal.condition, await new Folder(data).archivedSegments()]).toEqual(["ok", [1]])
})

it("syncs only when something was written", async () => {
  let syncs = 0
  const { journal } = await open(temporaryFolder(), {}, { sync: async () => void syncs++ })
  await journal.upkeep()
  await journal.upkeep()
  client(journal)
  await flushed(journal)
  await journal.upkeep()
  expect(syncs).toBe(2)
})
