import * as Effect from "effect/Effect"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Roster } from "../src/index.ts"
import { roster } from "./support.ts"

const read = (...lines: Array<string>) => Effect.runSync(roster(lines))

const readFile = (content: string | Buffer) => {
  const file = join(temporaryFolder(), "class.txt")
  writeFileSync(file, content)
  return Effect.runPromise(Effect.flatMap(Roster.linesOf(file), (lines) => Roster.read(lines, ["strong"])))
}

test("entrants are named as given, or after their level or their file", () => {
  const entrants = read(
    "Strong",
    "strong",
    "python3 mine.py {host} {port}",
    "python3 ana/bot.py {host}:{port}",
    "java -jar ben/bot.jar {port}",
    "Seán O'Brien: ./a.out {port}",
    "Team #3:  random",
    "eve:./eve {port}",
    `python3 -c 'while True: pass'`
  )
  expect(entrants.map(({ name }) => name)).toEqual([
    "strong",
    "strong-2",
    "mine",
    "ana/bot",
    "ben/bot",
    "Seán O'Brien",
    "Team #3",
    "eve",
    "python3"
  ])
  expect(entrants[6]!.player).toEqual({ level: "random" })
  expect(entrants[8]!.player).toEqual({ command: ["python3", "-c", "while True: pass"] })
})

test("a login is one word of its own that means nothing to a shell", () => {
  const logins = read("Ana María: strong", "Ana_María: strong", "-x;$(id): strong", "house: strong")
  expect(logins.map(({ login }) => login)).toEqual(["Ana_María", "Ana_María-2", "_x___id_", "house-2"])
})

test("a roster reads the same however it was saved", async () => {
  const clean = await readFile("strong\nJosé: python3 'my #1.py' {port}\n")
  const untidy =
    "\ufeff# Class B\r\n\r\n  strong # ours\r\n \t\r\nJose\u0301 :\tpython3  'my #1.py'\u00a0{port}  #it's late"
  expect(clean[1]).toEqual({ name: "José", login: "José", player: { command: ["python3", "my #1.py", "{port}"] } })
  expect(await readFile(untidy)).toEqual(clean)
})

test.each([
  ["strong\n\npython3 'bot.py", /Line 3 of .* has a quote that is not closed/],
  ["Ana: strong\nana: strong", /Line 2 of .* repeats the name ana/],
  ["Ana:", /has no command/],
  ["cd ana && ./bot {port}", /uses &&, but no shell runs it/],
  ["./bot {PORT}", /has \{PORT\}; the placeholders are/],
  ["A\x1b[2J: strong", /needs a name of 1 to 64 printable characters/],
  [Buffer.from("José: strong", "latin1"), /is not UTF-8/]
])("a roster's mistake is named: %j", async (content, message) => {
  await expect(readFile(content)).rejects.toThrow(message)
})
