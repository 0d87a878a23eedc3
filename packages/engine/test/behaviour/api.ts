import { Table } from "@croupier/engine"
import { loveLetter, rpsls, ticTacToe } from "@croupier/games"
import { Effect } from "effect"
import { expect, it } from "vitest"

export const api = (start) => {
  it("plays Tic Tac Toe in process, with a new round and a departure", async () => {
    const node = await start()
    await node.run(
      Effect.gen(function* () {
        const table = yield* Table.open(ticTacToe, "my-game")
        const x = yield* Table.join(ticTacToe, { room: "my-game", name: "Felipe" })
        const o = yield* Table.join(ticTacToe, { room: "my-game", name: "Renan" })
        expect((yield* Effect.flip(Table.join(ticTacToe, { room: "my-game", name: "Ana" }))).code).toBe("full")
        expect((yield* Effect.flip(o.move(8))).code).toBe("not-your-turn")
        for (const [at, cell] of [1, 8, 0, 7].entries()) yield* [x, o][at % 2].move(cell)
        expect((yield* x.move(2)).view).toMatchObject({ finished: true, winner: "x" })
        expect(yield* table.ending).toMatchObject({ status: "finished", winners: [0] })
        yield* x.again
        expect(yield* o.again).toMatchObject({ view: { first: "o" }, ending: undefined, prompt: { ms: 2000 } })
        yield* x.leave
        yield* o.leave
        expect((yield* table.until(() => false)).gone).toEqual({ why: "closed", reason: "everyone left" })
        expect((yield* Table.list).rooms).toEqual([])
      })
    )
  })

  it("holds an in-process seat when its scope closes, for a client to resume", async () => {
    const node = await start()
    const o = await node.join("Renan", "rpsls r")
    const { token } = await node.run(Table.join(rpsls, { room: "r", name: "Felipe" }))
    const back = node.connect("native")
    expect(await back.ask(`RESUME ${token}`)).toMatch(/^OK {"room":"r","seat":1/)
    expect((await node.run(Table.resume(rpsls, o.token))).seat).toBe(0)
  })

  it("keeps an opened room for as long as its scope, if nobody comes", async () => {
    const node = await start()
    const rooms = await node.run(Effect.andThen(Table.open(rpsls, "r"), Table.list))
    expect(rooms.rooms).toHaveLength(1)
    await expect.poll(() => node.processes("rpsls/")).toEqual([])
  })

  it("seats connections of any protocol where an usher says, and deals by the seed", async () => {
    const deal = async () => {
      let host
      const node = await start({ usher: ({ name }) => Effect.succeed(host.placement("edcba".indexOf(name))) })
      return node.run(
        Effect.gen(function* () {
          host = yield* Table.open(loveLetter, "final", { seed: "7", reserved: true })
          const first = yield* Effect.promise(async () => {
            const native = await node.join("a", "love-letter")
            const others = [..."bcde"].map((name) => {
              const client = node.connect("love-letter")
              client.send(`LOGIN ${name}`)
              return client
            })
            await Promise.all([native.playNative(), ...others.map((client) => client.playLoveLetter())])
            return others[0].heard
          })
          const { winners } = yield* host.ending
          expect(first.at(-2)).toBe(`GAME WINNER ${"edcba"[winners[0]]}`)
          expect(first.at(-1)).toMatch(/^FINAL RESULTS e \d d \d c \d b \d a \d$/)
          return first
        })
      )
    }
    expect(await deal()).toEqual(await deal())
  })
}
