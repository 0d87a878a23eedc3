// The fixture was written by a real node. Every later version must still open it: add fixtures, and never change one.
import { cpSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { eventsOf, listed, open } from "./support.ts"

const fixture = join(import.meta.dirname, "fixtures", "format-1")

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
