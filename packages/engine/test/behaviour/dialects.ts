import { expect, it } from "vitest"

const prompt = "Ingrese su movimiento (1 - 5)"

export const dialects = (start) => {
  it("speaks RPSLS line for line, with moves typed ahead", async () => {
    const node = await start()
    const one = node.connect("rpsls")
    one.send("1", "2", "6", "3")
    await one.until("Esperando")
    const two = node.connect("rpsls")
    two.send("3", " 2 \r", "", "1", "1")
    expect(await two.take(3)).toEqual(["Bienvenido jugador 2", prompt, "Perdiste"])
    await two.until("Haz ganado.")
    two.socket.end()
    await one.until("Esperando")
    expect(one.heard).toEqual([
      "Bienvenido jugador 1",
      "Esperando a jugador 2",
      "Jugador 2 conectado",
      ...["Haz ganado.", "Empate", "Empate", "Perdiste"].flatMap((verdict) => [prompt, verdict]),
      prompt,
      "Jugador 2 desconectado",
      "Esperando a jugador 2"
    ])
  })

  it("gives a free RPSLS seat to the next connection", async () => {
    const node = await start()
    const [one, two] = await node.rpsls()
    one.socket.destroy()
    expect(await two.take(2)).toEqual(["Jugador 1 desconectado", "Esperando a jugador 1"])
    expect(await node.connect("rpsls").take(2)).toEqual(["Bienvenido jugador 1", prompt])
    expect(await two.take(2)).toEqual(["Jugador 1 conectado", prompt])
  })

  it("pairs two who are left alone: the one left last moves", async () => {
    const node = await start()
    const [[a, b], [c, d]] = [await node.rpsls(), await node.rpsls()]
    d.socket.destroy()
    await c.until("Esperando")
    b.socket.destroy()
    expect(await a.take(4)).toEqual(["Jugador 2 desconectado", "Esperando a jugador 2", "Bienvenido jugador 2", prompt])
    expect(await c.take(2)).toEqual(["Jugador 2 conectado", prompt])
    await expect.poll(() => node.processes("rpsls/")).toHaveLength(1)
  })

  it("pairs everyone when many are left alone in the same instant", async () => {
    const node = await start()
    const pairs = []
    while (pairs.length < 6) pairs.push(await node.rpsls())
    for (const [, leaving] of pairs) leaving.socket.destroy()
    await Promise.all(pairs.map(([staying]) => staying.until("Ingrese")))
    await expect.poll(() => node.processes("rpsls/")).toHaveLength(3)
  })

  it("begins the next RPSLS match without a word", async () => {
    const node = await start()
    const [one, two] = await node.rpsls()
    for (let batch = 0; batch < 11; batch++) {
      for (const player of [one, two]) player.send(...Array(100).fill("1"))
      expect(new Set([...(await one.take(200)), ...(await two.take(200))])).toEqual(new Set(["Empate", prompt]))
    }
    expect((await node.matches()).map(({ end }) => end?.status)).toEqual(["finished", undefined])
  })

  it("plays Love Letter to its end, and then hangs up", async () => {
    const node = await start()
    const players = await node.loveLetter()
    await Promise.all(players.map((player) => player.playLoveLetter()))
    for (const { heard } of players) {
      expect(heard).not.toContain("ERROR")
      expect(heard.slice(-2).join("\n")).toMatch(/^GAME WINNER \w+\nFINAL RESULTS ala \d ola \d ela \d jan \d iga \d$/)
    }
  })

  it("keeps a login unique at its table, and opens the next table for the sixth", async () => {
    const node = await start()
    const [first, second] = [node.connect("love-letter"), node.connect("love-letter")]
    expect(await first.ask("CHOOSE HANDMAIDEN")).toBe("ERROR")
    expect([await first.ask("LOGIN ala"), await first.ask("LOGIN ola")]).toEqual(["OK", "ERROR"])
    expect([await second.ask("LOGIN ala"), await second.ask("LOGIN ola")]).toEqual(["ERROR", "OK"])
    for (const name of ["a", "b", "c", "ala"]) expect(await node.connect("love-letter").ask(`LOGIN ${name}`)).toBe("OK")
    await first.until("START")
    expect(node.processes("love-letter/")).toHaveLength(2)
  })

  it("keeps native players from the seats of a dialect's table", async () => {
    const node = await start()
    await node.connect("rpsls").until("Esperando")
    const stranger = await node.login("a")
    const [{ room }] = JSON.parse((await stranger.ask("LIST")).slice(3)).rooms
    expect(await stranger.ask(`JOIN rpsls ${room}`)).toMatch(/^ERROR full/)
  })

  it("gives the Love Letter game to the last player connected", async () => {
    const node = await start()
    const [last, ...others] = await node.loveLetter()
    for (const { socket } of others) socket.destroy()
    expect((await last.toEnd()).at(-2)).toBe(`GAME WINNER ${last.name}`)
    await expect.poll(() => node.processes("love-letter/")).toEqual([])
  })
}
