import { connect } from "@croupier/client"
import { expect, it, onTestFinished } from "vitest"
import {
  button,
  cell,
  example,
  fitsItsScreen,
  heading,
  marks,
  meet,
  phone,
  playBots,
  playToEnd,
  startNode,
  useBrowser
} from "./harness.ts"

const open = useBrowser()

const html = `<img src=x onerror="alert(1)"><b>Eve`

const mark = async (page, number) => {
  await heading(page, "Your move")
  await cell(page, number).click()
}

it("plays Tic Tac Toe between two browsers, through reloads, to a win and then a draw", async () => {
  const node = await startNode()
  const [x, lobby] = await Promise.all([open(node.url), open(node.url)])
  await meet(x, "Tic Tac Toe", " <i>den</i>/../ü ", html)
  await heading(x, "Waiting for 1 more player")
  await x.reload()
  await heading(x, "Waiting for 1 more player")

  const listed = lobby.getByRole("region", { name: "Rooms" }).getByRole("listitem")
  await expect.poll(() => listed.innerText()).toContain(html)
  expect(await listed.innerText()).toContain("<i>den</i>/../ü")
  expect(await lobby.locator("main :is(img, b, i)").count()).toBe(0)

  const o = await open(await x.getByLabel("Link to this room").inputValue(), phone)
  await o.getByLabel("Your name").fill(html)
  await button(o, "Take a seat").click()
  await o.getByRole("alert").filter({ hasText: "is in the room already" }).waitFor()
  await o.getByLabel("Your name").fill("Renan")
  await button(o, "Take a seat").click()
  await heading(o, `${html} to move`)
  expect(await o.locator("main :is(img, b, i)").count()).toBe(0)
  expect(await fitsItsScreen(o)).toBe(true)
  expect(Number(await x.getByRole("timer").innerText())).toBeGreaterThan(40)

  await mark(x, 1)
  await mark(o, 8)
  await heading(x, "Your move")
  await x.reload()
  await expect.poll(() => marks(x)).toBe(".x......o")
  await mark(x, 0)
  await mark(o, 7)
  await mark(x, 2)
  await Promise.all([heading(x, "You win!"), heading(o, `${html} wins`)])
  await o.getByRole("img", { name: "The winning line" }).waitFor()

  await o.reload()
  await button(x, "Play again").click()
  await heading(x, "Waiting for Renan")
  await button(o, "Play again").click()
  for (const [turn, number] of [4, 0, 2, 6, 3, 5, 1, 7, 8].entries()) await mark(turn % 2 === 0 ? o : x, number)
  await Promise.all([heading(x, "A draw"), heading(o, "A draw")])

  await button(o, "Leave").click()
  await Promise.all([heading(o, "Pull up a chair"), heading(x, "Waiting for 1 more player")])
})

it("gives a room's free seats to bots, also after a friend has left the match", async () => {
  const node = await startNode()
  const page = await open(node.url)
  await meet(page, "Tic Tac Toe", "alone", "Ada")
  await button(page, "Give the free seats to bots").click()
  await heading(page, "Your move")

  const friend = await connect(node.tcp, { name: "Bo" })
  onTestFinished(friend.close)
  await friend.join("rpsls", { room: "pair", options: { clock: "1m" } })
  await page.goto(`${node.url}/?game=rpsls&room=pair`)
  await button(page, "Take a seat").click()
  await heading(page, "Your move")
  await friend.leave()
  await button(page, "Play again").click()
  await heading(page, "Waiting for 1 more player")
  await button(page, "Give the free seats to bots").click()
  await heading(page, "Your move")
})

it("shares a room with a TCP client, by keyboard, and keeps the seat when the node is killed", async () => {
  const node = await startNode()
  const page = await open(node.url)
  const other = await connect(node.tcp, { name: "Terminal", retryFor: 0 })
  onTestFinished(other.close)
  const { token } = await other.join("tic-tac-toe", { room: "den", options: { clock: "1m" } })
  await button(page, "Join den").press("Enter")
  await other.until(({ prompt }) => prompt)
  await other.move(0)
  await heading(page, "Your move")
  await cell(page, 0).focus()
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key)
  await expect.poll(() => other.snapshot.view.board[4]).toBe("o")

  await node.kill()
  await page.getByText("Reconnecting").waitFor()
  await node.start(new URL(node.url).port)
  const back = await connect(node.tcp)
  onTestFinished(back.close)
  await back.resume(token)
  await back.until(({ prompt }) => prompt)
  await back.move(8)
  await expect.poll(() => marks(page)).toBe("x...o...x")
  await heading(page, "Your move")

  await button(page, "Leave").click()
  await button(page, "Leave the game").click()
  await back.until(({ room }) => room.phase === "waiting")
})

it("plays RPSLS against a bot with the number keys, and says why each round went as it did", async () => {
  const page = await open((await startNode()).url)
  await playBots(page, "Rock Paper")
  const rounds = page.getByRole("log").locator("p")
  for (let round = 1; round <= 9; round++) {
    await page.getByText(`Round ${round} of 9`).waitFor()
    if (round === 5) await page.reload()
    await heading(page, "Your move")
    await page.keyboard.press("2")
    await expect.poll(() => rounds.count()).toBe(round)
    expect(await page.locator(".verdict").innerText()).toMatch(
      /^(Both chose Paper|Paper (covers Rock|disproves Spock)|(Scissors cuts|Lizard eats) Paper)$/
    )
  }
  await button(page, "Play again").waitFor()
  const won = (who) => rounds.filter({ hasText: new RegExp(`${who}.* won the round`) }).count()
  expect(await page.locator(".score strong").innerText()).toBe(`${await won("You")}–${await won("Bot")}`)
})

it("plays Love Letter against bots on a phone, while a spectator is sent no hand", async () => {
  const node = await startNode("--seed", "browser")
  const page = await open(node.url, phone)
  await playBots(page, "Love Letter", html)
  const hand = page.getByRole("group", { name: "Your hand" })
  const playable = hand.getByRole("button", { disabled: false })
  const choices = page.locator("[data-choice]")

  const spectator = await open(node.url)
  const frames = []
  spectator.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload)))
  await spectator.getByRole("link", { name: /^Watch/ }).click()
  await spectator.getByRole("list", { name: "Players" }).waitFor()

  let turns = 0
  await playToEnd(page, playable, async () => {
    if (++turns === 2) {
      const before = [await hand.innerText(), await page.getByRole("log").innerText()]
      await page.reload()
      await playable.first().waitFor()
      expect([await hand.innerText(), await page.getByRole("log").innerText()]).toEqual(before)
      expect(await fitsItsScreen(page)).toBe(true)
    }
    await playable.first().tap()
    while ((await choices.count()) > 0) await choices.last().tap()
  })
  expect(turns).toBeGreaterThan(2)
  await page.getByText("First to 4 points.").waitFor()
  await page.getByRole("img", { name: "4 points" }).waitFor()
  expect(await page.getByRole("log").innerText()).toMatch(/You played \w+/)

  await expect.poll(() => frames.at(-1)).toMatch(/^OVER/)
  const states = frames.filter((frame) => frame.startsWith("STATE ")).map((frame) => JSON.parse(frame.slice(6)))
  expect(new Set(states.map((state) => state.hand.length))).toEqual(new Set([0]))
  expect(frames.join()).not.toMatch(/"(dealt|drew|replaced|traded)"/)
  expect(await spectator.getByRole("group", { name: "Your hand" }).count()).toBe(0)
})

it("plays any other game from its text and its legal moves, or by typing when they are not listed", async () => {
  const node = await startNode("--game", example("connect-four/game.ts"), "--game", example("word-hunt/game.ts"))
  const page = await open(node.url)
  await playBots(page, "Connect Four")
  await playToEnd(page, page.getByRole("group", { name: "Legal moves" }).getByRole("button", { disabled: false }))
  expect(await page.locator("pre").innerText()).toMatch(/X.*\n1 2 3 4 5 6 7/)

  await button(page, "Leave").click()
  await playBots(page, "Word Hunt")
  const move = page.getByRole("textbox", { name: "Your move" })
  await move.fill("no")
  await move.press("Enter")
  await page
    .getByRole("alert")
    .filter({ hasText: /letters/ })
    .waitFor()
  await move.fill("crane")
  await move.press("Enter")
  await expect.poll(() => page.locator("pre").innerText()).toMatch(/crane/i)
})

it("serves an author's own page, which plays Connect Four through the client library", async () => {
  const node = await startNode("--game", example("connect-four/game.ts"), "--static", example("connect-four/page"))
  const pages = [await open(`${node.url}/?room=ours`)]
  await pages[0].getByText("Waiting for the other player").waitFor()
  pages.push(await open(`${node.url}/?room=ours`))
  for (let turn = 0; turn < 7; turn++) {
    if (turn === 4) await pages[0].reload()
    await button(pages[turn % 2], new RegExp(`^Column ${(turn % 2) + 1}`)).click()
  }
  await pages[0].getByText("You win!").waitFor()
  await button(pages[1], "Column 1: red, red, red, red").waitFor()

  await heading(await open(`${node.url}/play`), "Pull up a chair")
})

it("keeps the games' page small", async () => {
  const page = await open((await startNode()).url)
  await heading(page, "Pull up a chair")
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .flatMap(({ name, decodedBodySize }) => (name.includes("/assets/") ? decodedBodySize : []))
  )
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100_000)
})
