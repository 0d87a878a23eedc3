import { once } from "node:events"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { expect, onTestFinished, test } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { isRunning, program } from "../../tournament/test/support.ts"
import { Progress } from "../src/tournament/Progress.ts"
import { croupier, spawnCroupier } from "./croupier.ts"

/** Runs a long tournament whose program has a child, until a game has been played. */
const startLong = async () => {
  const cwd = temporaryFolder()
  writeFileSync(
    join(cwd, "run.sh"),
    `sleep 600 &\necho $$ $! >> pids\nenv > env\nexec ${program("game=tic-tac-toe", "$2", "$1")}`
  )
  const args = ["tic-tac-toe", "--bot", "random", "--bot", "sh run.sh {port} {name}", "--games", "100000"]
  const env = { CROUPIER_RUNTIME_DIR: join(cwd, "sockets"), CROUPIER_SEED: "a node's" }
  const child = spawnCroupier(["tournament", ...args, "--parallel", "1", "--data", "data", "--json"], { cwd, env })
  onTestFinished(() => void child.kill())
  const journal = join(cwd, "data/journal")
  const hasPlayed = () =>
    readdirSync(journal).some(
      (file) => file.endsWith(".jsonl") && readFileSync(join(journal, file), "utf8").includes("game-3")
    )
  await expect.poll(hasPlayed, { timeout: 20_000 }).toBe(true)
  return { cwd, child, pids: readFileSync(join(cwd, "pids"), "utf8").match(/\d+/g).map(Number) }
}

test("an author's game and a roster give a table, saved results and a way to replay", async () => {
  const cwd = temporaryFolder()
  const game = fileURLToPath(new URL("../../../examples/liars-dice/game.ts", import.meta.url))
  writeFileSync(join(cwd, "class.txt"), `strong\r\nrandom\r\nloud: printf 'last\\033[2Jwords'\r\n`)
  const { stdout, stderr, status } = await croupier(["tournament", game, "--roster", "class.txt", "--games", "3"], {
    cwd
  })
  expect(status).toBe(0)
  expect(stdout).toMatch(/Name +Games +Wins +Score +Rating +Forfeits +Timeouts +Illegal +Reply ms/)
  expect(stdout).toMatch(/loud +3 +0 +0\.0% +[\d.]+ ±[\d.]+ +3 /)
  expect(stdout).toContain("last\\x1b[2Jwords")
  expect(stdout + stderr).not.toContain("\x1b")
  expect(stderr).toContain("3 of 3 games")
  const [, stem] = /Results +(\S+)\.json/.exec(stdout)
  expect(readFileSync(join(cwd, `${stem}.csv`), "utf8")).toMatch(/^rank,name,/)
  const replay = await croupier(/Replay one .* (replay .*)/.exec(stdout)[1].split(" "), { cwd })
  expect(replay).toMatchObject({ status: 0, stdout: expect.stringContaining("liars-dice") })
})

test("Ctrl-C keeps the results so far and leaves no process; there is no REPL, and the seed was secret", async () => {
  const { cwd, child, pids } = await startLong()
  expect(existsSync(join(cwd, "sockets"))).toBe(false)
  child.kill("SIGINT")
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")])
  const { standings, played, stopped, seed } = JSON.parse(output)
  expect([status, stopped]).toEqual([130, "it was interrupted"])
  expect(played).toBeGreaterThan(0)
  expect(standings).toMatchObject(Array(2).fill({ games: played, forfeits: 0 }))
  expect(readFileSync(join(cwd, "env"), "utf8")).not.toMatch(new RegExp(`CROUPIER_|${seed}`))
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
})

test("no process is left even if the tournament is killed outright", async () => {
  const { child, pids } = await startLong()
  expect(pids.filter(isRunning)).toHaveLength(2)
  child.kill("SIGKILL")
  await expect.poll(() => pids.filter(isRunning), { timeout: 10_000 }).toEqual([])
})

test("--wait is refused on a protocol with no login", async () => {
  const { status, stderr } = await croupier(["tournament", "rpsls", "--wait", "2", "--rpsls-port", "0"], {
    cwd: temporaryFolder()
  })
  expect(status).toBe(1)
  expect(stderr).toMatch(/has no login.*native protocol/)
})

test("the progress bar stays below the news, and is cleared at the end", () => {
  const written = []
  const progress = new Progress({ isTTY: true, columns: 44, write: (text) => written.push(text) }, 10)
  progress.show(0)
  progress.say("a\x1b")
  progress.end()
  expect(written.join("").split("\r\x1b[K")).toEqual(["", "░░░░ 0 of 10 games", "a\\x1b\n░░░░ 0 of 10 games", ""])
})
