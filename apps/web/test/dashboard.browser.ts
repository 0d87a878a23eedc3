import { expect, it } from "vitest"
import { button, cell, fitsItsScreen, heading, marks, meet, phone, startNode, useBrowser } from "./harness.ts"

const open = useBrowser()

const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click()

it("kills a GameServer, after asking, while its game goes on; then steps through that match", async () => {
  const node = await startNode()
  const [x, o, dashboard] = await Promise.all([open(node.url), open(node.url), open(node.dashboard)])
  const room = "<u>den</u>"
  await meet(x, "Tic Tac Toe", room, "<u>Ada</u>")
  await heading(x, "Waiting")
  await meet(o, "Tic Tac Toe", room, "Bo")
  await cell(x, 1).click()
  await cell(o, 8).click()

  const server = button(dashboard, /^tic-tac-toe\/<u>den<\/u>/)
  const panel = dashboard.getByRole("complementary")
  await server.click()
  await expect.poll(() => panel.innerText()).toMatch(/<u>Ada<\/u>[^]*GameSupervisor/)
  const pid = /<\d+>/.exec(await server.innerText())[0]

  await button(panel, "Kill…").click()
  await button(dashboard, "Cancel").click()
  await button(panel, "Kill…").click()
  await button(dashboard, "Kill").click()
  await panel.getByText(`Killed tic-tac-toe/${room} ${pid}. It was restarted as`).waitFor()
  await expect.poll(() => server.innerText()).toMatch(/1 restart$/)
  expect(await server.innerText()).not.toContain(pid)

  await cell(x, 0).click()
  await cell(o, 7).click()
  await cell(x, 2).click()
  await heading(x, "You win!")
  await expect.poll(() => marks(o)).toBe("xxx....oo")

  await tab(dashboard, "Matches")
  await dashboard.getByRole("link", { name: "Replay" }).click()
  await expect.poll(() => marks(dashboard)).toBe(".........")
  await button(dashboard, "Next").click()
  await dashboard.getByText("<u>Ada</u> plays 1.").waitFor()
  await dashboard.getByRole("slider").press("End")
  await expect.poll(() => marks(dashboard)).toBe("xxx....oo")
  expect(await dashboard.locator("u").count()).toBe(0)
})

it("needs the secret link, hides the secret, and outlives a reload", async () => {
  const node = await startNode()
  await heading(await open(`${node.url}/observer`), "needs the secret link")
  await heading(await open(`${node.url}/observer?token=wrong`), "needs the secret link")

  const page = await open(node.dashboard, phone)
  await heading(page, "Supervision tree")
  expect(page.url()).toBe(`${node.url}/observer`)
  await page.reload()
  await button(page, new RegExp(`^listener:${new URL(node.url).port}`)).waitFor()
  expect(await fitsItsScreen(page)).toBe(true)
})

it("folds, windows and sorts 10,000 processes, and reports a crash", async () => {
  const node = await startNode()
  await node.repl(
    "Effect.forEach(Array(10000).keys(), (n) => Process.spawn(Effect.never, { label: `idler ${n}` }), { discard: true })"
  )
  await node.repl(`Process.spawn(Effect.die(new Error("<s>boom</s>")), { label: "fragile" })`)
  const page = await open(node.dashboard)
  await button(page, "9,988 more").waitFor()

  await tab(page, "Processes")
  await page.getByRole("searchbox").fill("idler")
  await heading(page, "10,000 processes")
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight))
  await button(page, "idler 9999").waitFor()
  expect(await page.getByRole("row").count()).toBeLessThan(150)
  const first = () => page.getByRole("row").nth(1).getByRole("button").innerText()
  await button(page, "Label").click()
  await expect.poll(first).toBe("idler 0")
  await button(page, "Label").click()
  await expect.poll(first).toBe("idler 9999")

  await tab(page, "Crashes")
  await expect.poll(() => page.locator("summary").innerText()).toMatch(/fragile.*<s>boom<\/s>/)
})

it("asks nothing of the node while its tab is hidden", async () => {
  const page = await open("about:blank")
  const pending = new Set()
  let asked = 0
  page.on("request", (request) => request.url().includes("/api/") && (asked++, pending.add(request)))
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => pending.delete(request))
  await page.clock.install()
  await page.goto(`${(await startNode()).dashboard}#processes`)
  await button(page, "Journal").waitFor()
  const setHidden = (value) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true })
      document.dispatchEvent(new Event("visibilitychange"))
    }, value)

  await setHidden(true)
  await expect.poll(() => pending.size).toBe(0)
  const before = asked
  await page.clock.runFor(60_000)
  expect(asked).toBe(before)
  await setHidden(false)
  await expect.poll(() => asked).toBeGreaterThan(before)
})
