/** A seat that lost its node gets a whole clock, and one that only lost its connection does not. */
import { Rooms, Settings, Shutdown } from "@croupier/engine"
import { ticTacToe } from "@croupier/games"
import { Token } from "@croupier/journal"
import { Sys } from "@croupier/otp"
import { Result } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { Postgres } from "../../cluster/test/support/Postgres.ts"
import { startNode } from "../../engine/test/node.ts"
import { Halls } from "../src/hall/Hall.ts"
import { hallOf } from "../src/hall/Hosting.ts"
import { clustered } from "./support/clustered.ts"

let postgres
beforeAll(async () => void (postgres = await Postgres.start()))
afterAll(() => postgres.remove())

const key = "tic-tac-toe/den"
const settings = Result.getOrThrow(Settings.read(ticTacToe, {}, 2000))
const token = Token.hash("secret")

/** Another node's session with the room's hall, which polls only when the test says so. */
const gatewayTo = async (node) => {
  const hall = Halls.named(String(hallOf(key)))
  const session = await node.run(hall.open())
  let [batches, polls] = [0, 0]
  const poll = async () => JSON.parse(await node.run(hall.poll(session, polls++)))
  return {
    poll,
    close: () => node.run(hall.close(session)),
    attach: (member, intent) => {
      const request = { _tag: "Attach", member, intent, views: false, after: null }
      return node.run(hall.send(session, batches, JSON.stringify([{ link: ++batches, key, request }])))
    },
    async prompt() {
      while (true) {
        const prompt = (await poll()).flatMap(({ delivery }) => delivery?.updates ?? []).findLast((it) => it.prompt)
        if (prompt) return prompt.prompt
      }
    }
  }
}

/** A match whose first player, on another node, has been due for half a second. */
const dueElsewhere = async () => {
  const node = await startNode(clustered(() => postgres.database()))
  const old = await gatewayTo(node)
  await old.attach("x", { _tag: "Join", name: "x", token, settings })
  await old.poll()
  await node.join("o", "tic-tac-toe den")
  await old.prompt()
  await node.advance(500)
  const resume = async () => {
    const heir = await gatewayTo(node)
    await heir.attach("x again", { _tag: "Resume", token })
    return heir
  }
  return { node, old, resume }
}

it("gives the time left to a seat whose node still answers", async () => {
  const { old, resume } = await dueElsewhere()
  const heir = await resume()
  await old.poll()
  await old.poll()
  expect((await heir.prompt()).ms).toBe(1500)
})

it("gives a whole clock although the lost node's last poll comes in after the RESUME", async () => {
  const { old, resume } = await dueElsewhere()
  const heir = await resume()
  await old.poll()
  expect((await heir.prompt()).ms).toBe(2000)
})

it("gives a whole clock although the room has yet to read the lost node's last request", async () => {
  const { node, old, resume } = await dueElsewhere()
  const [room] = node.processes(key)
  await node.run(Sys.suspend(room))
  await old.attach("x", { _tag: "Return" })
  await old.close()
  const heir = await resume()
  await node.run(Sys.resume(room))
  expect((await heir.prompt()).ms).toBe(2000)
})

it("takes no time from a seat whose RESUME was answered on a link that was lost", async () => {
  const node = await startNode(clustered(() => postgres.database()))
  const [one, two] = [await node.join("one", "tic-tac-toe den"), await node.join("two", "tic-tac-toe den")]
  // Enough entries for the log to be cut, and then the first player is due again.
  for (let match = 0; match < 6; match++) {
    await Promise.all([one.playNative(), two.playNative()])
    for (const player of [one, two]) await player.ask("AGAIN")
  }
  await one.until("YOUR MOVE")
  const gateway = await gatewayTo(node)
  const resume = { _tag: "Resume", token: Token.hash(one.token) }
  await gateway.attach("one again", resume)
  await gateway.prompt()
  await node.advance(500)
  await gateway.attach("one again", resume)
  expect((await gateway.prompt()).ms).toBe(2000)
})

it("gives a whole clock to a seat whose node has begun to stop, and has not ended yet", async () => {
  const database = await postgres.database()
  const staying = await startNode(clustered(() => database))
  const stopping = await startNode(clustered(() => database))
  await stopping.run(Rooms.use(({ handOver }) => handOver))
  const x = await stopping.join("x", "tic-tac-toe den")
  await staying.join("o", "tic-tac-toe den")
  await x.until("YOUR MOVE")
  await stopping.run(Shutdown.freeze)
  await staying.advance(500)
  const back = staying.connect("native")
  back.send(`RESUME ${x.token}`)
  expect((await back.json("YOUR MOVE")).ms).toBe(2000)
})
