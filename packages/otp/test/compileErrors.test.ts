import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { temporaryFolder, typecheck, writeProject } from "../../../test/support.ts"

const program = readFileSync(join(import.meta.dirname, "fixtures/program.ts"), "utf8")

/** Each is a title, the text to replace, its replacement, and what the compiler must then say. */
const mistakes = {
  "a wrong message": [
    ["to a process", 'send(pid, "hello")', "send(pid, 7)", "'number' is not assignable"],
    ["to a server", 'send(counter, "tick")', 'send(counter, "tock")', '"tock"'],
    ["to a server that takes none", 'send(counter, "tick")', 'send(yield* Loader.start(), "tick")', '"tick"'],
    ["from a timer", 'sendAfter(counter, "tick"', 'sendAfter(counter, "tock"', '"tock"'],
    ["to a registered process", 'table.pid, "deal"', 'table.pid, "fold"', '"fold"'],
    [
      "through a widened pid",
      "pid: Pid<string, never>",
      "pid: Pid<string | number, never>",
      "'number' is not assignable"
    ],
    ["as a call's argument", "counter.add(2)", 'counter.add("2")', "'string' is not assignable"],
    ["as a call by name", '"hits").add(3)', '"hits").add()', "Expected 1 arguments"],
    ["as a cast's argument", "counter.reset(4)", "counter.reset(true)", "'boolean' is not assignable"],
    ["as a call that does not exist", "counter.add(2)", "counter.subtract(2)", "'subtract' does not exist"],
    ["as the argument of init", "Counter.start(1)", 'Counter.start("1")', "'string' is not assignable"],
    ["as a continue step from init", '{ continue: "load" }', '{ continue: "save" }', '"save"'],
    ["as a continue step from a cast", '{ continue: "reload" }', '{ continue: "save" }', '"save"'],
    [
      "as a continue step with no callback",
      "GenServer.next(to)",
      "GenServer.next(to, { continue: 1 })",
      "'continue' is missing"
    ]
  ],
  "a wrong reply type": [
    ["at the caller", "total: number", "total: string", "'number' is not assignable to type 'string'"],
    ["from the handler", "reply(count + n, count + n)", "reply(`${n}`, count + n)", "'string' is not assignable"],
    [
      "in a deferred reply",
      "replyTo(from, `${yield* Rate}`)",
      "replyTo(from, yield* Rate)",
      "'number' is not assignable"
    ],
    ["at a deferred call's caller", "deferred: string", "deferred: number", "'string' is not assignable"],
    ["from a cast", "GenServer.next(to)", 'GenServer.reply("done", to)', "not assignable"],
    ["as an error that is left out", '"empty" | Error>', "Error>", '"empty"'],
    ["as the next state", "GenServer.next(to)", "GenServer.next(String(to))", "'string' is not assignable"],
    ["from Sys", "state: number", "state: string", "'number' is not assignable"]
  ],
  "a missing service": [
    ["in init", "Effect.as(Rate, start)", "Effect.as(Missing, start)", "'Missing'"],
    ["in a call", "count * (yield* Rate)", "count * (yield* Missing)", "'Missing'"],
    ["in a deferred call", "${yield* Rate}", "${yield* Missing}", "'Missing'"],
    ["in a cast", "GenServer.next(to)", "Effect.as(Missing, GenServer.next(to))", "'Missing'"],
    ["in terminate", ".pipe(Context.add(Ledger, []))", "", "'Ledger'"],
    ["in a plain process", "receive(), yield* Rate", "receive(), yield* Missing", "'Missing'"],
    [
      "in a nested child",
      'children: [Counter.child(0, { name: "hits" })]',
      'children: [Process.child("x", Missing)]',
      "'Missing'"
    ],
    ["in a dynamic child", '"extra", Rate', '"extra", Missing', "'Missing'"],
    ["that is the runtime", "Effect.provide(Application.layer(Tree)), ", "", "'Otp'"],
    ["that is the current process", "Process.run(Process.link(pid))", "Process.link(pid)", "'Current'"]
  ],
  "a supervisor": [["with no strategy", 'strategy: "restForOne", ', "", "'strategy' is missing"]]
}

const all = Object.values(mistakes).flat()
let diagnostics: Array<string>

const errorsIn = (name) => diagnostics.filter((text) => text.startsWith(`${name}.mts(`))

// One run of the compiler checks the program and every spoiled copy of it.
const folder = temporaryFolder(afterAll)
beforeAll(() => {
  const programs = Object.fromEntries([
    ["right.mts", program],
    ...all.map(([, right, wrong], index) => [`${index}.mts`, program.replace(right, () => wrong)])
  ])
  writeProject(folder, programs)
  diagnostics = typecheck(folder, Object.keys(programs)).stdout.split(/\n(?=\S)/)
}, 60_000)

it("the right program compiles", () => {
  expect(diagnostics.filter((text) => !/^\d+\.mts\(/.test(text))).toEqual([])
})

describe.each(Object.entries(mistakes))("%s does not compile", (_, cases) => {
  for (const mistake of cases) {
    const [title, , , complaint] = mistake
    it(`${title}`, () => expect(errorsIn(all.indexOf(mistake)).join("\n")).toContain(complaint))
  }
})
