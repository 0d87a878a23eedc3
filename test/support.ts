import { spawnSync } from "node:child_process"
import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { onTestFinished, vi } from "vitest"

export const root = join(import.meta.dirname, "..")

export const read = (path: string) => readFileSync(join(root, path), "utf8")

/** An empty folder that goes when the test ends. For one that a whole file shares, pass `afterAll`. */
export const temporaryFolder = (atEnd: (remove: () => void) => void = onTestFinished) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "croupier-test-")))
  atEnd(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Loopback delivers at once, so some turns of the event loop are enough for a node to say all that it will. */
export const settle = async () => {
  for (let turn = 0; turn < 40; turn++) await new Promise(setImmediate)
}

/** For the rest of the test, timers move only when the sockets have settled, so a busy machine makes nobody late. */
export const timeWaitsForSockets = () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] })
  let running = true
  const ticking = (async () => {
    while (running) await settle().then(() => vi.advanceTimersByTime(25))
  })()
  onTestFinished(async () => {
    running = false
    await ticking
    vi.useRealTimers()
  })
}

/** Writes programs, by file name, into a folder from which they can import all that the repository can. */
export const writeProject = (folder: string, programs: Record<string, string>) => {
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction")
  for (const [name, code] of Object.entries(programs)) writeFileSync(join(folder, name), code)
}

/** Runs the compiler, with the repository's settings, on files named from `folder`. */
export const typecheck = (folder: string, files: ReadonlyArray<string>) => {
  const config = { extends: join(root, "tsconfig.json"), files, include: [] }
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config))
  const tsc = join(root, "node_modules/typescript/bin/tsc")
  const { stdout, status } = spawnSync(process.execPath, [tsc, "--pretty", "false"], { cwd: folder, encoding: "utf8" })
  return { stdout, status }
}
