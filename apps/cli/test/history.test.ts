import * as Option from "effect/Option"
import { cpSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { json } from "../src/history/output.ts"
import { parsePeriod } from "../src/history/period.ts"
import { croupier } from "./croupier.ts"

const fixture = join(import.meta.dirname, "../../../packages/journal/test/fixtures/format-1")
const run = (...args: Array<string>) => croupier(args, { env: { CROUPIER_DATA: fixture, TZ: "Europe/Warsaw" } })

describe("matches", () => {
  it("prints a JSON array, oldest first, of those that fit", async () => {
    const { stdout } = await run("matches", "--json", "--player", "ZOË", "--until", "2027-01-02 16:11")
    expect(JSON.parse(stdout)).toMatchObject([
      { id: "1-b1n8mc3z", game: "tic-tac-toe", players: ["Zoë", "bo"], status: "finished", winners: ["bo"] },
      { id: "3-1fp3ekzz", status: "unfinished", endedAt: null }
    ])
  })

  it("reads a date as the whole of that local day, minute or second", () => {
    const period = (text: string) => Option.getOrUndefined(parsePeriod(text, new Date(2027, 2, 1, 9)))
    const february28 = { from: +new Date(2027, 1, 28), to: +new Date(2027, 2, 1) }
    expect([" 2027-02-28", "2027-2-28", "Yesterday"].map(period)).toEqual([february28, february28, february28])
    expect(period("2027-02-28T9:05")).toEqual({ from: +new Date(2027, 1, 28, 9, 5), to: +new Date(2027, 1, 28, 9, 6) })
    expect(["2027-02-29", "2027-13-01", "01/02/2027", "2027-01-01 24:00"].filter(period)).toEqual([])
  })
})

describe("replay", () => {
  it("shows times, reasons and lateness, keeps text harmless, and gives a verdict", async () => {
    const { stdout, status } = await run("replay", "1-b")
    expect(stdout).toMatch(/^16:11:16\.\d{3} {2}bo {3}!! refused: Cell 1 is taken$/m)
    expect(stdout).toContain("Zoë  !! that line came 67 ms after its deadline")
    expect(stdout).toContain("C: \\x1b[2J\\x9b")
    expect(stdout).toContain("Result: bo won: Zoë ran out of time\nThe server was right:")
    expect(status).toBe(0)
  })

  it("gives one player's lines and nothing else with --player", async () => {
    const replay = JSON.parse((await run("replay", "3-", "--player", "bo", "--json")).stdout)
    expect(Object.keys(replay)).toEqual(["match", "lines"])
    expect(new Set(replay.lines.map(({ seat }) => seat))).toEqual(new Set([1]))
  })

  it("fails on a journal that does not check", async () => {
    const data = temporaryFolder()
    cpSync(fixture, data, { recursive: true })
    const last = join(data, "journal", "00000003.jsonl")
    writeFileSync(last, readFileSync(last, "utf8").replace("MOVE 4", "MOVE 5"))
    const { stdout, status } = await run("replay", "--all", "--data", data)
    expect(stdout).toMatch(/Zoë was played the move 4, but had sent 5\n\n2 right, 1 wrong, 0 not checked\n$/)
    expect(status).toBe(1)
  })

  it("prints JSON that means the same and cannot drive a terminal", () => {
    const text = "\u001b\u007f\u009b\u202e\u2028é"
    expect(json(text)).toBe('"\\u001b\\u007f\\u009b\\u202e\\u2028é"')
    expect(JSON.parse(json(text))).toBe(text)
  })
})
