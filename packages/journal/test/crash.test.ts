import { buildSync } from "esbuild"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { expect, it, onTestFinished } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Folder } from "../src/internal/Folder.ts"
import { eventsOf, listed, open } from "./support.ts"

const bundle = () => {
  const outfile = join(temporaryFolder(), "node.mjs")
  const entryPoints = [join(import.meta.dirname, "writeUntilKilled.ts")]
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", format: "esm" })
  return outfile
}

/** Runs a node until it prints a line that `enough` accepts, kills it, and returns the last entry it acknowledged. */
const run = async (args: Array<string>, enough: (line: string) => boolean | Promise<boolean>, limit = "unlimited") => {
  const child = spawn("sh", ["-c", `ulimit -f ${limit} && exec "$@"`, "sh", process.execPath, ...args])
  onTestFinished(() => void child.kill("SIGKILL"))
  const exited = once(child, "exit")
  let acknowledged = -1
  for await (const line of createInterface(child.stdout)) {
    if (/^\d+$/.test(line)) acknowledged = Number(line)
    if (!child.killed && (await enough(line))) child.kill("SIGKILL")
  }
  await exited
  return acknowledged
}

const storedEntries = async (data: string) => {
  const events = await eventsOf(data, (await listed(data))[0]!.id)
  return events.flatMap((event) => (event.kind === "entry" ? [event.entry] : []))
}

it("keeps every acknowledged entry, once and in order, through kill -9 amid rotation and archiving", async () => {
  const data = temporaryFolder()
  const args = [bundle(), data, "20000"]
  let acknowledged = 0
  for (const more of [700, 1100, 1500]) {
    const target = acknowledged + more
    acknowledged = await run(args, async (line) => {
      if (Number(line) < target || Number.isNaN(Number(line))) return false
      await expect(open(data)).rejects.toThrow("Another node")
      return true
    })
    const entries = await storedEntries(data)
    expect(entries.length).toBeGreaterThan(acknowledged)
    expect(entries).toEqual(entries.map((_, seq) => seq))
  }
  const before = await storedEntries(data)
  const { journal } = await open(data)
  await journal.upkeep()
  expect(await new Folder(data).plainSegments()).toEqual([journal.segment])
  expect(await storedEntries(data)).toEqual(before)
})

it("acknowledges just what is on file when the system refuses a write", async () => {
  const data = temporaryFolder()
  const acknowledged = await run([bundle(), data, "1000000"], (line) => line === "full", "8")
  expect(acknowledged).toBeGreaterThan(0)
  const { journal } = await open(data)
  expect(journal.logs.load("room")!.entries).toHaveLength(acknowledged + 1)
})
