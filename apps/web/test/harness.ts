/** The built command, or the one that BROWSER_TEST_CLI names, and the Chromium on the PATH. */
import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import { promisify } from "node:util"
import { chromium } from "playwright-core"
import { afterAll, beforeAll, expect, onTestFinished } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"

const cli = resolve(process.env.BROWSER_TEST_CLI ?? "dist/cli.js")

export const example = (path) => resolve(cli, "../../examples", path)

const findChromium = () => {
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name))
  )
  return paths.find(existsSync) ?? expect.fail("These tests need Chromium on the PATH: apt-get install chromium")
}

export const startNode = async (...flags) => {
  const data = temporaryFolder()
  let child
  const node = {
    async start(webPort = "0") {
      const ports = ["--web-port", webPort, "--port=0", "--rpsls-port=off", "--love-letter-port=off"]
      child = spawn(process.execPath, [cli, "start", "--data", data, ...ports, ...flags], {
        stdio: ["ignore", "pipe", "inherit"]
      })
      let printed = ""
      await new Promise((ready, failed) => {
        child.stdout.on("data", (chunk) => (printed += chunk).includes("Ctrl-C") && ready())
        child.on("exit", () => failed(new Error(`The node stopped after: ${printed}`)))
      })
      node.dashboard = /http\S+token=\S+/.exec(printed)[0]
      node.url = new URL(node.dashboard).origin
      node.tcp = `tcp://${/(\S+) +Native protocol/.exec(printed)[1]}`
    },
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "exit")
    },
    repl: (line) => promisify(execFile)(process.execPath, [cli, "repl", "--data", data, "-e", line])
  }
  onTestFinished(async () => {
    if (child.kill("SIGINT")) await once(child, "exit")
  })
  await node.start()
  return node
}

/** Gives a function that opens a page. Its test fails on a script error, a breach of the policy or an outside request. */
export const useBrowser = () => {
  let browser
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: findChromium() })))
  afterAll(() => browser?.close())

  return async (url, options = {}) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options })
    const page = await context.newPage()
    const faults = []
    page.setDefaultTimeout(20_000)
    page.on("pageerror", (error) => faults.push(error.stack))
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`))
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()))
    page.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && faults.push(request.url()))
    onTestFinished(async () => {
      await context.close()
      expect(faults).toEqual([])
    })
    await page.goto(url)
    return page
  }
}

export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" })

export const heading = (page, name) => page.getByRole("heading", { name }).waitFor()

export const fitsItsScreen = (page) => page.evaluate(() => document.documentElement.scrollWidth <= screen.width)

export const playBots = async (page, title, name = "Ada") => {
  await page.getByLabel("Your name").fill(name)
  await button(page.getByRole("article", { name: title }), /^Play/).click()
}

export const meet = async (page, title, room, name) => {
  await page.getByLabel("Your name").fill(name)
  await page.getByRole("combobox", { name: "Game" }).selectOption(title)
  await page.getByLabel("Room name").fill(room)
  await button(page, "Open or join").click()
}

export const cell = (page, number) => page.getByRole("group", { name: "Board" }).getByRole("button").nth(number)

export const marks = (page) =>
  page
    .locator("button.cell")
    .evaluateAll((cells) => cells.map(({ ariaLabel }) => ariaLabel.split(": ")[1].replace("empty", ".")).join(""))

/** Calls `turn` whenever one of `choices` is on offer, and skips the pauses between the bots' moves. */
export const playToEnd = async (page, choices, turn = () => choices.first().click()) => {
  const [again, skip] = [button(page, "Play again"), button(page, "Skip ahead")]
  while (true) {
    await again.or(skip).or(choices).first().waitFor()
    if (await again.isVisible()) return
    await skip.evaluateAll((buttons) => buttons[0]?.click())
    if ((await choices.count()) === 0) continue
    const before = await page.locator("main").evaluate(picture)
    await turn()
    await expect.poll(() => page.locator("main").evaluate(picture)).not.toBe(before)
  }
}

/** All that a move may change, which leaves out the countdown. */
const picture = (main) =>
  [...main.querySelectorAll(".table > :last-child, [role=log]")].map((part) => part.innerHTML).join()
