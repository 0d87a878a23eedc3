import { once } from "node:events"
import { createInterface } from "node:readline"
import { expect, it, onTestFinished } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Client } from "../../../packages/engine/test/Client.ts"
import { spawnCroupier } from "./croupier.ts"

const start = async (data) => {
  const env = { CROUPIER_PORT: "0", CROUPIER_LOVE_LETTER_PORT: "off", CROUPIER_WEB_PORT: "off" }
  const child = spawnCroupier(["start", "--data", data, "--rpsls-port", "0", "--move-timeout", "1m", "--grace", "1m"], {
    env
  })
  onTestFinished(() => void child.kill("SIGKILL"))
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const printed = async (pattern) => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (pattern.test(line.value)) return pattern.exec(line.value)
    }
    throw new Error(`start never printed ${pattern}`)
  }
  await printed(/\bready\b/)
  const [, rpsls] = await printed(/:(\d+) +Rock/)
  const [, native] = await printed(/:(\d+) +Native/)
  return { child, printed, rpsls: Number(rpsls), native: Number(native) }
}

it("keeps a match through kill -9, waits for others on SIGTERM, and stops at a second signal", async () => {
  const data = temporaryFolder()
  const first = await start(data)
  const person = new Client(first.native)
  await person.ask("LOGIN Felipe")
  const { token } = JSON.parse((await person.ask("JOIN tic-tac-toe bots=yes level=random")).slice(3))
  await person.ask("MOVE 4")
  first.child.kill("SIGKILL")
  await once(first.child, "exit")

  const second = await start(data)
  const back = new Client(second.native)
  await back.ask(`RESUME ${token}`)
  expect((await back.json("STATE")).board[4]).toBe("x")

  await Promise.all([new Client(second.rpsls).until("Ingrese"), new Client(second.rpsls).until("Ingrese")])
  second.child.kill("SIGTERM")
  await second.printed(/1 match that cannot be resumed/)
  // A signal that follows at once is taken for npm's echo of the first, so it is sent until it counts.
  await expect.poll(() => (second.child.kill("SIGTERM"), second.child.exitCode), { timeout: 10_000 }).toBe(143)
})
