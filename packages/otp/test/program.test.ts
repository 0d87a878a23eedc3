import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { expect, it } from "vitest"

const run = async (args, whenReady = (_child) => {}) => {
  const fixture = join(import.meta.dirname, "fixtures/twoApplications.ts")
  const child = spawn(process.execPath, ["--import", "tsx", fixture, ...args], {
    cwd: join(import.meta.dirname, "../../..")
  })
  let output = ""
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk))
  child.stdout.once("data", () => whenReady(child))
  const [status] = await once(child, "close")
  return { status, output, stops: output.match(/\w+ stops/g) }
}

it.concurrent("SIGTERM stops a program's applications in the reverse order of their start", async () => {
  expect((await run([], (child) => child.kill("SIGTERM"))).stops).toEqual([
    "second stops",
    "first stops",
    "database stops"
  ])
})

it.concurrent.each(["nested", "merged"])("the end of one of two %s applications fails the program", async (layers) => {
  const { status, output, stops } = await run(["crash", layers])
  expect([status, stops]).toEqual([1, ["second stops", "first stops", "database stops"]])
  expect(output).toContain("application second exited: shutdown")
})

it.concurrent("a host that cannot be asked to shut down has its applications stopped, and then throws", async () => {
  const { status, output, stops } = await run(["crash", "managed"])
  expect([status, stops]).toEqual([1, ["second stops", "first stops"]])
  expect(output).toContain("ApplicationFailed")
})
