// The fixtures were written by real nodes. Every later version must still open them: add fixtures, and never change one.
import { cpSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { eventsOf, listed, open } from "./support.ts"

const fixture = join(import.meta.dirname, "fixtures", "format-1")
const carried = join(import.meta.dirname, "fixtures", "format-1-carried")

it("reads the matches in a journal of format 1", async () => {
  const matches = await listed(fixture)
  expect(matches.map(({ id, players, end }) => [id, players, end?.winners])).toEqual([
    ["1-b1n8mc3z", ["Zoë", "bo"], [1]],
    ["2-zwk0n5ae", ["player 1", "player 2"], [0]],
    ["3-1fp3ekzz", ["Zoë", "bo"], undefined]
  ])
  const events = await eventsOf(fixture, "1-b1n8mc3z")
  expect(events).toContainEqual(expect.objectContaining({ kind: "late", seat: 0, text: "67" }))
  expect(events.map(({ kind }) => kind)).not.toContain("damaged")
})

it("carries on from a journal of format 1", async () => {
  const data = temporaryFolder()
  cpSync(fixture, data, { recursive: true })
  const { journal, logged } = await open(data)
  expect([journal.logs.live(), logged]).toEqual([["tic-tac-toe/second"], []])
  const entries = journal.logs.load("tic-tac-toe/second")!.entries.map((entry) => JSON.parse(entry))
  expect(entries).toContainEqual(expect.objectContaining({ t: "move", move: "4" }))
})

it("reads the lines that format 1 stores as a verb and a value", async () => {
  const events = await eventsOf(carried, "1-6x00hcb4")
  const text = 'YOUR MOVE {"legal":["1","2","3","5","6","7","8"],"ms":60000}'
  expect(events).toContainEqual(expect.objectContaining({ kind: "out", seat: 0, text }))
  expect(events.map(({ kind }) => kind)).not.toContain("damaged")
})

it("carries on from the last segment alone, where format 1 marks its checkpoint as complete", async () => {
  const data = temporaryFolder()
  cpSync(carried, data, { recursive: true })
  rmSync(join(data, "journal", "archive"), { recursive: true })
  const { journal, logged } = await open(data)
  expect([journal.logs.live(), logged]).toEqual([["tic-tac-toe/open"], []])
  const entries = journal.logs.load("tic-tac-toe/open")!.entries.map((entry) => JSON.parse(entry))
  expect(entries.filter(({ t }) => t === "move").map(({ move }) => move)).toEqual(["4", "0"])
})
