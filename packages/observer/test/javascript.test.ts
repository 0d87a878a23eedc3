import { Inspect, Otp, Process } from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { attached, connect, Counter, eventually, terminal } from "./node.ts"

it.live(
  "evaluates lines as a JavaScript REPL does",
  attached(function* ({ say, json, notices }) {
    const transcript: ReadonlyArray<readonly [string, string]> = [
      ["1 + 1", "2"],
      ["_ * 2;", "4"],
      ["{ a: 1 }", "{ a: 1 }"],
      ["{ let b = 1 }", ""],
      ["const { x, y: [z] } = { x: 1, y: [2] }, w = (3)", ""],
      ["let u; const x = await Promise.resolve(10) // again", ""],
      ["[x, z, w, u]", "[ 10, 2, 3, undefined ]"],
      ["twice(2); function twice(n) { return 2 * n }", ""],
      ["class Box { open = () => ({ n: twice(4) }) }", ""],
      ["new Box().open()", "{ n: 8 }"],
      [
        "let sum = 0; outer: for (const n of [1, 2, 3]) do { if (n > 2) continue outer; sum += n } while (false); sum",
        "3"
      ],
      ["(await import('node:path')).basename('/a/b') + require('node:path').sep", "'b/'"],
      ["const state = 5; state", "5"],
      ["state.toFixed(1)", "'5.0'"],
      ["console.log('%d!', 3)", "undefined"],
      ["nothing", "error: ReferenceError: nothing is not defined"],
      ["1 +* 2", "error: SyntaxError: Unexpected token (1:3)"],
      ["throw { code: 1 }", "error: Failed with { code: 1 }"]
    ]
    for (const [line, printed] of transcript) expect(yield* say(line), line).toBe(printed)
    expect(notices).toEqual(["3!"])
    expect(yield* json("new Map([['self', self]])")).toEqual([["self", expect.stringMatching(/^<\d+>$/)]])
    expect(globalThis).not.toHaveProperty("twice")
  })
)

it.live(
  "asks for more only when a line is unfinished",
  attached(function* ({ connection }) {
    for (const [line, view] of [
      ["[1,", "unfinished"],
      ["{ a: 1,", "unfinished"],
      ["{ let a", "unfinished"],
      ["`a", "unfinished"],
      ["[1,\n2]", "text"]
    ]) {
      const views: Array<string> = []
      yield* connection.ask({ type: "run", line: line!, json: false, interactive: true }, (output) =>
        views.push(output.view)
      )
      expect(views, line).toEqual([view])
    }
  })
)

it.live(
  "runs Effects on the node, in a process of the session's own",
  attached(function* ({ say }) {
    expect(yield* say("Counter.named('till').add(2)")).toBe("2")
    expect(yield* say("10 * await Counter.named('till').add(1)")).toBe("30")
    expect(yield* say("[stateOf('till'), pid('till').label]")).toBe("[ 3, 'till' ]")
    yield* say("Process.send(self, 'hello')")
    expect(yield* say("self.receive()")).toBe("'hello'")
    expect(yield* say("Counter.named('nobody').add(1)")).toBe("error: CallError: add on nobody failed: no such process")
    expect(yield* say("Effect.fail('no')")).toBe("error: Failed with 'no'")
  })
)

it.live.each([
  "while (true) {}",
  "while (true) await 0",
  "for (;;) try { for (;;); } catch {}",
  "const again = () => Promise.resolve().then(again); await again()",
  "Effect.sync(() => { do ; while (true) })",
  "Sys.replaceState('till', () => { while (true); })",
  "/(a+)+$/.test('a'.repeat(99) + '!')"
])("stops `%s` and goes on", (line) =>
  attached(function* ({ say, json }) {
    expect(yield* say(line)).toMatch(/^error: .*Stopped after holding the node/)
    expect(yield* say("for (let n = 0; n < 9; n++); Counter.named('till').add(1)")).toBe("1")
    expect((yield* json("stats")).restarts).toBe(0)
  })()
)

it.live(
  "refuses to end the node's OS process",
  attached(function* ({ say }) {
    expect(yield* say("process.exit(1)")).toContain("That would stop the node")
    expect(yield* say("process.pid")).toBe(String(process.pid))
  })
)

it.live(
  "stops a line that is cancelled",
  attached(function* ({ say, notices }) {
    for (const line of [
      "Effect.never.pipe(Effect.ensuring(Effect.sync(() => console.log('ended'))))",
      "try { while (true) await new Promise(setImmediate) } finally { console.log('ended') }"
    ]) {
      notices.length = 0
      const running = yield* Effect.forkChild(say(`console.log('began'); ${line}`))
      yield* eventually(() => expect(notices).toEqual(["began"]))
      yield* Fiber.interrupt(running)
      yield* eventually(() => expect(notices).toEqual(["began", "ended"]))
    }
  })
)

it.live(
  "leaves nothing behind and takes nothing with it when the terminal goes",
  attached(function* ({ folder, say }) {
    const otp = yield* Otp.Otp
    const till = (yield* Counter.whereis("till"))!
    const before = Inspect.stats(otp)
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length
    yield* Effect.scoped(
      Effect.gen(function* () {
        const other = terminal(yield* connect(folder))
        yield* other.say("Process.link(pid('till'))")
        yield* other.say("throw new Error('with a link')")
        yield* other.say("for (let n = 0; n < 100; n++) setInterval(() => {}, 1e6)")
        expect(timers()).toBeGreaterThanOrEqual(100)
        for (const line of ["watch", "trace till", "Effect.never"])
          yield* Effect.forkDetach(other.say(line), { startImmediately: true })
        yield* other.say("1")
      })
    )
    yield* eventually(() => expect(Inspect.stats(otp).processes).toBe(before.processes))
    expect(timers()).toBeLessThan(100)
    expect(Process.isAliveUnsafe(till)).toBe(true)
    expect(yield* say("info till")).toMatch(/links +shop <\d+>\n/)
  })
)
