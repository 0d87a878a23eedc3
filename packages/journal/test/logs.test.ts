import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Folder } from "../src/internal/Folder.ts"
import { recover } from "../src/internal/recover.ts"
import { begin, client, flushed, listed, open, segmentText } from "./support.ts"

describe("a room's log", () => {
  it("refuses a stale owner, a repeated entry and a gap", async () => {
    const { logs } = (await open(temporaryFolder())).journal
    const old = logs.claim("room")
    expect(logs.append("room", old, 0, "1")).toBe(true)
    const current = logs.claim("room")
    expect([logs.append("room", old, 1, "2"), logs.trim("room", old, 1), logs.close("room", old)]).not.toContain(true)
    expect([logs.append("room", current, 0, "2"), logs.append("room", current, 2, "2")]).toEqual([false, false])
    expect(logs.append("room", current, 1, "3")).toBe(true)
    expect(logs.load("room")).toEqual({ snapshot: undefined, from: 0, entries: ["1", "3"] })
  })

  it("keeps the owner of a closed log out of a new one with the same key", async () => {
    const { logs } = (await open(temporaryFolder())).journal
    const first = logs.claim("room")
    logs.close("room", first)
    expect(logs.has("room")).toBe(false)
    logs.claim("room")
    expect(logs.append("room", first, 0, "1")).toBe(false)
  })
})

describe("a restart", () => {
  it("finds the live logs in the last segment alone, with their snapshots and open matches", async () => {
    const data = temporaryFolder()
    const first = await open(data, { segmentBytes: 500 })
    const { logs } = first.journal
    begin(first.journal, "over").end()
    const match = begin(first.journal, "on")
    const epoch = logs.claim(match.key)
    logs.trim(match.key, epoch, 1, '{"sticks":"dziewięć"}')
    for (let seq = 1; seq <= 40; seq++) {
      logs.append(match.key, epoch, seq, `[${seq}]`)
      await flushed(first.journal)
    }
    const before = logs.load(match.key)
    const lastConnection = client(first.journal).connection.id
    await first.close()
    const folder = new Folder(data)
    const [, ...older] = (await folder.plainSegments()).toReversed()
    expect(older.length).toBeGreaterThan(1)
    const texts = older.map((segment) => segmentText(data, segment))
    for (const segment of older) writeFileSync(folder.plain(segment), "unreadable\n")

    const { journal } = await open(data)
    expect(journal.logs.live()).toEqual([match.key])
    expect(journal.logs.load(match.key)).toEqual(before)
    expect(journal.logs.append(match.key, epoch, 41, "0")).toBe(false)
    expect(client(journal).connection.id).toBeGreaterThan(lastConnection)

    older.forEach((segment, position) => writeFileSync(folder.plain(segment), texts[position]!))
    journal.logs.close(match.key, journal.logs.claim(match.key))
    await flushed(journal)
    expect((await listed(data)).map(({ end }) => end?.status)).toEqual(["finished", "interrupted"])
  })

  it("keeps whole ticks and nothing else, at whichever byte the file was torn", async () => {
    const data = temporaryFolder()
    const folder = new Folder(data)
    const { journal, close } = await open(data)
    const epoch = journal.logs.claim("room")
    const ends: Array<number> = []
    for (const seq of [0, 2]) {
      journal.logs.append("room", epoch, seq, '"é"')
      journal.logs.append("room", epoch, seq + 1, "[]")
      await flushed(journal)
      ends.push(statSync(folder.plain(1)).size)
    }
    await close()
    const whole = readFileSync(folder.plain(1))
    for (let size = 0; size <= whole.length; size++) {
      writeFileSync(folder.plain(1), whole.subarray(0, size))
      const { logs } = await recover(folder)
      expect(logs[0]?.entries.length ?? 0).toBe(2 * ends.filter((end) => end <= size).length)
    }
  })

  it("writes on cleanly after a torn line", async () => {
    const data = temporaryFolder()
    await (await open(data)).close()
    appendFileSync(new Folder(data).plain(1), '[0,"tick",5,2]\n[9,"in","whole"]\n[9,"in","to\0\0\0'.padEnd(999, "\0"))
    await (await open(data)).close()
    const kinds = segmentText(data)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)[1])
    expect(kinds).toEqual(["journal", "tick", "boot", "carried", "tick", "boot"])
  })

  it.each(["", '[0,"jour', '[0,"journal",{"version":1,"segment":2,"next":9}]\n[0,"tick",5,1]\n[1,"log",{"ke'])(
    "goes back to the segment before a rotation that got as far as %j",
    async (begun) => {
      const data = temporaryFolder()
      const first = await open(data)
      const match = begin(first.journal, "on")
      await first.close()
      writeFileSync(new Folder(data).plain(2), begun)
      expect(await listed(data)).toHaveLength(1)
      const { journal } = await open(data)
      expect([journal.segment, journal.logs.live()]).toEqual([1, [match.key]])
    }
  )

  it("loses no room and revives none, wherever a crash cuts a checkpoint that takes many ticks", async () => {
    const data = temporaryFolder()
    const folder = new Folder(data)
    const { journal, close } = await open(data, { segmentBytes: 400_000 })
    const { logs } = journal
    const keys = Array.from({ length: 100 }, (_, room) => `room ${room}`)
    const epochs = keys.map((key) => logs.claim(key))
    keys.forEach((key, room) => logs.append(key, epochs[room]!, 0, JSON.stringify(key.padEnd(5000))))
    const contents = (found) => Object.fromEntries(found.map(({ key, entries }) => [key, entries.length]))
    const crashes = []
    // The last rooms change before the checkpoint has come to them.
    for (let room = 99; room > 79; room -= 2) {
      await flushed(journal)
      const live = contents(logs.live().map((key) => ({ key, ...logs.load(key) })))
      crashes.push({ size: statSync(folder.plain(2)).size, live })
      if (room === 99) await journal.upkeep()
      logs.append(keys[room]!, epochs[room]!, 1, "1")
      logs.close(keys[room - 1]!, epochs[room - 1]!)
    }
    await close()
    expect(await folder.plainSegments()).toEqual([1, 2])
    const whole = readFileSync(folder.plain(2))
    expect(crashes.map(({ size }) => whole.subarray(0, size).includes('"carried"'))).toContain(false)

    for (const { size, live } of crashes) {
      writeFileSync(folder.plain(2), whole.subarray(0, size))
      expect(contents((await recover(folder)).logs)).toEqual(live)
    }

    writeFileSync(folder.plain(2), whole.subarray(0, crashes[0]!.size))
    const resumed = await open(data, { segmentBytes: 4_000_000 })
    await expect.poll(() => resumed.journal.upkeep().then(() => folder.plainSegments())).toEqual([2])
    await resumed.close()
    expect(contents((await recover(folder)).logs)).toEqual(crashes[0]!.live)
  })

  describe("in the middle of a checkpoint", () => {
    const stoppedMidway = async () => {
      const data = temporaryFolder()
      const folder = new Folder(data)
      const { journal, close } = await open(data, { segmentBytes: 400_000 })
      const { logs } = journal
      for (let room = 0; room < 100; room++) logs.append(`r${room}`, logs.claim(`r${room}`), 0, `"${"x".repeat(5000)}"`)
      await flushed(journal)
      logs.append("r99", logs.claim("r99"), 1, "1")
      logs.close("r98", logs.claim("r98"))
      await flushed(journal)
      const crashed = segmentText(data, 2)
      expect(crashed).not.toContain('"carried"')
      await close()
      return { data, folder, crashed }
    }

    it("after a clean stop, needs the last segment alone", async () => {
      const { data, folder } = await stoppedMidway()
      rmSync(folder.plain(1))
      const { journal, logged } = await open(data)
      expect([journal.logs.live().length, logged]).toEqual([99, []])
    })

    it("after a crash, says so if the segment before is gone", async () => {
      const { data, folder, crashed } = await stoppedMidway()
      writeFileSync(folder.plain(2), crashed)
      rmSync(folder.plain(1))
      expect((await open(data)).logged).toEqual([`${folder.plain(1)} is missing. Rooms in play may be lost with it.`])
    })

    it("neither rewinds nor revives a room whose copy in the checkpoint is damaged", async () => {
      const { data, folder, crashed } = await stoppedMidway()
      writeFileSync(folder.plain(2), crashed.replaceAll(/"key":"r9[89]"/g, "?"))
      const { journal, logged } = await open(data)
      expect([journal.logs.has("r98"), journal.logs.has("r99")]).toEqual([false, false])
      expect(logged).toEqual(['The room "r99" is closed, because its journal is damaged.'])
    })
  })

  it("closes a room that has lost an entry, says so, and keeps the others", async () => {
    const data = temporaryFolder()
    const first = await open(data)
    begin(first.journal, "hurt").move(0, "three")
    const sound = begin(first.journal, "sound")
    await first.close()
    writeFileSync(new Folder(data).plain(1), segmentText(data).replace('[0,"three"]', '[0,"thr'))
    const { journal, logged } = await open(data)
    expect(journal.logs.live()).toEqual([sound.key])
    expect(logged).toEqual(['The room "nim/hurt" is closed, because its journal is damaged.'])
  })

  it("leaves alone a journal in a later format", async () => {
    const data = temporaryFolder()
    await (await open(data)).close()
    const later = '[0,"journal",{"version":2}]\nwho knows\n'
    writeFileSync(new Folder(data).plain(1), later)
    await expect(open(data)).rejects.toThrow("is in journal format 2")
    await expect(listed(data)).rejects.toThrow("is in journal format 2")
    expect(segmentText(data)).toBe(later)
  })
})

describe("the data folder", () => {
  it("belongs to one node at a time, however long its path", async () => {
    const data = join(temporaryFolder(), "long-".repeat(40))
    const first = await open(data)
    await expect(open(data)).rejects.toThrow("Another node is using the data folder")
    await first.close()
    await expect(open(data)).resolves.toBeDefined()
  })

  it("never goes to two nodes that start together", async () => {
    const data = temporaryFolder()
    const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => open(data)))
    expect(outcomes.filter(({ status }) => status === "fulfilled").length).toBeLessThan(2)
  })

  it("is readable by its owner alone", async () => {
    const data = join(temporaryFolder(), "data")
    const { journal } = await open(data, { segmentBytes: 100 })
    await journal.upkeep()
    const paths = ["", ...readdirSync(data, { recursive: true, encoding: "utf8" })].filter(
      (p) => !p.startsWith("lock/")
    )
    expect(paths).toContain("journal/archive/00000001.jsonl.gz")
    expect(paths.filter((path) => statSync(join(data, path)).mode & 0o077)).toEqual([])
  })

  it("shuts others out of the journal in a folder that was open to them", async () => {
    const data = temporaryFolder()
    mkdirSync(join(data, "journal"), { mode: 0o755 })
    await open(data)
    expect(statSync(join(data, "journal")).mode & 0o777).toBe(0o700)
  })

  it("is refused in one sentence if it is a file", async () => {
    const data = join(temporaryFolder(), "file")
    writeFileSync(data, "")
    await expect(open(data)).rejects.toThrow(/^Cannot open the journal in .*not a directory.*\.$/)
  })
})
