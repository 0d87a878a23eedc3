import { expect, it } from "vitest"
import { settle } from "../../../../test/support.ts"

const prompt = "Ingrese su movimiento (1 - 5)"

export const clocks = (start) => {
  it("fires a clock on time, however many lines were refused meanwhile", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    await node.advance(1999)
    expect(await x.ask("MOVE 12")).toMatch(/^ERROR illegal/)
    await settle()
    expect(o.rest()).toEqual([])
    await node.advance(1)
    expect(await o.json("OVER")).toMatchObject({ winners: ["Renan"] })
  })

  it("tells each RPSLS player of a missed clock, and keeps a late line for the next round", async () => {
    const node = await start()
    const [one, two] = await node.rpsls()
    one.send("7")
    await node.advance(2000)
    expect([one.rest(), two.rest()]).toEqual([
      ["Haz ganado.", prompt],
      ["Tiempo agotado", "Perdiste", prompt]
    ])
    await node.advance(2000)
    expect([one.rest(), two.rest()]).toEqual(Array(2).fill(["Tiempo agotado", "Empate", prompt]))
    two.send("2")
    one.send("1")
    expect(await two.next()).toBe("Haz ganado.")
  })

  it("closes an RPSLS connection at its tenth missed clock in a row", async () => {
    const node = await start()
    const [one, two] = await node.rpsls()
    for (let round = 0; round < 10; round++) {
      one.send("1")
      await node.advance(2000)
    }
    await node.advance(1000)
    const lines = await two.toEnd()
    expect(lines.filter((line) => line === "Tiempo agotado")).toHaveLength(10)
    expect(lines.at(-1)).toBe("Perdiste")
    await one.until("Jugador 2 desconectado")
  })

  it("puts a silent Love Letter player out, and records a move 50 ms late as late", async () => {
    const node = await start()
    const [silent, next] = await node.loveLetter()
    await node.advance(2000)
    expect(await next.take(2)).toEqual(["ELIMINATED 1", expect.stringMatching(/^YOUR MOVE/)])
    await node.advance(50)
    expect(await silent.ask("CHOOSE HANDMAIDEN")).toBe("ERROR")
    await silent.toEnd()
    const notes = async () =>
      (await node.eventsOf((await node.matches())[0]))
        .filter(({ kind }) => ["removed", "late", "refused"].includes(kind))
        .map(({ kind, text }) => `${kind}: ${text}`)
    await expect
      .poll(notes)
      .toEqual(["removed: missed the clock", expect.stringMatching(/^late: 50\b/), "refused: The clock had run out"])
  })

  it("fires nothing after both players have left just before the deadline", async () => {
    const node = await start()
    const { timers } = node.stats()
    const players = await node.rpsls()
    await node.advance(1999)
    for (const { socket } of players) socket.destroy()
    await expect.poll(() => node.stats().timers).toBe(timers)
    await node.advance(10_000)
    const entries = (await node.eventsOf((await node.matches())[0])).filter(({ kind }) => kind === "entry")
    expect(entries.map(({ entry }) => entry.t)).not.toContain("timeout")
  })

  it("counts a move that reached the socket while the node was stalled past the deadline", async () => {
    const node = await start({ live: true })
    const [x] = await node.ticTacToe("den clock=150ms")
    x.send("LIST", "MOVE 4")
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)
    await x.until("OK {")
    expect(await x.next()).toBe("OK")
  })

  it("holds a dropped seat with its clock running, and gives the time left on RESUME", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe()
    x.socket.destroy()
    await node.advance(1500)
    const back = node.connect("native")
    expect(await back.ask(`RESUME ${x.token}`)).toBe(`OK {"room":"den","seat":0,"token":"${x.token}"}`)
    expect(await back.next()).toMatch(/^STATE/)
    expect((await back.json("YOUR MOVE")).ms).toBe(500)
    back.socket.destroy()
    await node.advance(499)
    expect(o.rest()).toEqual([])
    await node.advance(1)
    expect(await o.json("OVER")).toMatchObject({ winners: ["Renan"] })
    const late = node.connect("native")
    await late.ask(`RESUME ${x.token}`)
    expect((await late.take(2)).map((line) => line.split(" ")[0])).toEqual(["STATE", "OVER"])
  })

  it("gives a held seat up after five clocks", async () => {
    const node = await start()
    const [x, o] = await node.ticTacToe("den clock=10s")
    o.socket.destroy()
    await node.advance(10_000)
    await x.until("OVER")
    await node.advance(39_999)
    expect(x.rest()).toEqual([])
    await node.advance(1)
    expect(await x.json("STATE")).toMatchObject({ o: null })
    expect(await node.connect("native").ask(`RESUME ${o.token}`)).toMatch(/^ERROR bad-token/)
  })
}
