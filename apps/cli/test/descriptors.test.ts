import { once } from "node:events"
import { get } from "node:http"
import { expect, it, onTestFinished } from "vitest"
import { Client } from "../../../packages/engine/test/Client.ts"
import { temporaryFolder } from "../../../test/support.ts"
import { spawnCroupier } from "./croupier.ts"

const descriptors = 400
const patiently = { timeout: 10_000 }

it("plays on when file descriptors run out, and serves every port once they are back", async () => {
  const flags = ["--port=0", "--web-port=0", "--rpsls-port=off", "--love-letter-port=off"]
  const node = spawnCroupier(["start", "--data", temporaryFolder(), ...flags], { descriptors })
  onTestFinished(() => void node.kill("SIGKILL"))
  let printed = ""
  await new Promise((ready) => node.stdout.on("data", (chunk) => (printed += chunk).includes("Ctrl-C") && ready()))
  const port = Number(/:(\d+) +Native/.exec(printed)[1])
  const healthz = new URL("/healthz", /http\S+token=/.exec(printed)[0])
  const health = async () => (await once(get(healthz, { agent: false }), "response"))[0].resume().statusCode

  const crowd = Array.from({ length: descriptors }, () => new Client(port))
  const greetings = await Promise.all(crowd.map((client) => client.next()))
  expect(new Set(greetings)).toEqual(new Set(["HELLO croupier 1", undefined]))

  const [player, leaver] = crowd.filter((_, at) => greetings[at])
  player.send("LOGIN a", "JOIN tic-tac-toe bots=yes clock=1m")
  await player.playNative()
  // The first request of all comes with one descriptor to spare, which its own socket takes.
  leaver.socket.end()
  await expect.poll(health, patiently).toBe(200)

  for (const client of crowd) client.socket.destroy()
  await expect.poll(() => new Client(port).next(), patiently).toBe("HELLO croupier 1")
})
