import { DynamicSupervisor, Inspect, Otp, Process } from "@croupier/otp"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Schedule, Stream } from "effect"
import { Source } from "../src/index.ts"
import { attached, Counter, eventually } from "./node.ts"

const till = Counter.named("till")
const hire = (label: string, state: unknown = 0, options = {}) =>
  DynamicSupervisor.startChild("clerks", Counter.child(state, { label, ...options }))
const hireMany = (count: number) => Effect.forEach(Array.from({ length: count }), (_, n) => hire(`clerk ${n}`))

it.live(
  "draws the real tree, with mailboxes and restarts",
  attached(function* ({ say }) {
    const ann = yield* hire("Ann")
    yield* hire("Bo")
    yield* say("kill Bo")
    yield* say("suspend Ann")
    yield* ann.poke()
    expect(
      (yield* say("tree shop"))
        .replace(/<\d+>/g, "<>")
        .replace(/(?<=\w|\)|>) {2,}/g, " | ")
        .split("\n")
    ).toEqual([
      "PROCESS | PID | MAILBOX | RESTARTS | STATUS",
      "shop (restForOne) | <> | 0 | 0 | idle",
      "├─ till (Counter) | <> | 0 | 0 | idle",
      "├─ clerks (DynamicSupervisor) | <> | 0 | 0 | idle",
      "│  ├─ Ann (Counter) | <> | 1 | 0 | suspended",
      "│  └─ Bo (Counter) | <> | 0 | 1 | idle",
      "└─ door | <> | 0 | 0 | idle"
    ])
    expect(yield* say("tree")).toMatch(/\(unsupervised\)\n└─ repl/)
  })
)

it.live(
  "folds a wide supervisor, but not its troubled children, and not for --all or JSON",
  attached(function* ({ say, json }) {
    yield* hireMany(100)
    yield* say("kill clerk 90")
    const folded = yield* say("tree")
    expect(folded).toContain("clerk 90")
    expect(folded).toContain("└─ … 79 more")
    expect((yield* say("tree --all")).match(/clerk \d/g)).toHaveLength(100)
    expect((yield* json("tree clerks"))[0].children).toHaveLength(100)
  })
)

it.live(
  "lists, filters and sorts processes",
  attached(function* ({ say, json }) {
    const clerks = yield* hireMany(3)
    yield* Effect.replicateEffect(clerks[1]!.add(1), 5)
    yield* clerks[2]!.add(1)
    const labels = (line: string) => Effect.map(json(line), (rows) => rows.map((row: { label: string }) => row.label))
    expect(yield* json("ps TILL")).toMatchObject([{ pid: expect.any(Number), label: "till", mailbox: 0 }])
    expect(yield* labels("ps clerk 1")).toEqual(["clerk 1"])
    expect(yield* labels("ps counter --sort handled")).toEqual(["clerk 1", "clerk 2", "till", "clerk 0"])
    expect(yield* labels("ps counter --sort=handled --limit 2")).toEqual(["clerk 1", "clerk 2"])
    expect(yield* say("ps counter --limit 1")).toContain("… 3 more")
    expect(JSON.parse(yield* say("ps till --json"))).toHaveLength(1)
  })
)

it.live(
  "names a process by pid or label, and explains a name that fits none or several",
  attached(function* ({ say, json }) {
    const { pid } = yield* hire("José")
    for (const name of [pid.id, `<${pid.id}>`, "José", "  JOSÉ ", "Jose\u0301", '"José"']) {
      expect((yield* json(`info ${name}`)).pid).toBe(pid.id)
    }
    expect(yield* say("kill Jos")).toBe(`error: There is no process "Jos"; did you mean José ${pid}?`)
    yield* hire("José")
    expect(yield* say("kill José")).toContain("Several processes")
    expect(Process.isAliveUnsafe(pid)).toBe(true)
    expect(yield* say("info")).toBe("error: info needs a pid or a label; usage: info PROCESS")
    expect(yield* say("ps --sort age")).toContain("--sort takes one of pid,")
    expect(yield* say("ps --limit 0")).toContain("--limit takes a whole number")
    expect(yield* say("tree --wide")).toContain("tree has no flag --wide")
  })
)

it.live(
  "reads a stuck server, its mailbox, and who waits on it",
  attached(function* ({ say, json }) {
    yield* till.add(7)
    yield* Process.spawn(till.hang(), { label: "customer" })
    const otp = yield* Otp.Otp
    yield* eventually(() => expect([...Inspect.processes(otp)].some((pid) => Inspect.info(pid).waitingOn)).toBe(true))
    yield* till.poke("first")
    yield* till.poke("second")
    expect(yield* say("state till")).toBe("7")
    expect(yield* json("mailbox till --limit 1")).toEqual({ count: 2, first: ['cast poke("first")'] })
    expect(yield* say("info till")).toMatch(/handling +call hang\(\)[^]*links +shop/)
    expect(yield* say("info customer")).toMatch(/waits on +the reply to hang from till/)
    expect(yield* say("state door")).toContain("plain process")
  })
)

it.live(
  "gives tangled and enormous states in bounded form",
  attached(function* ({ say, json }) {
    const shared = { n: 1n }
    const tangled: Record<string, unknown> = { map: new Map([["a", new Set([shared])]]), again: shared }
    tangled.self = tangled
    yield* hire("tangled", tangled)
    expect(yield* json("state tangled")).toEqual({ map: [["a", [{ n: "1" }]]], again: { n: "1" }, self: "[Circular]" })

    yield* hire(
      "enormous",
      Array.from({ length: 9 }).reduce((inner) => Array.from({ length: 90 }, () => inner), 0)
    )
    expect((yield* say("state enormous")).length).toBeLessThan(200_000)
    expect(yield* say("state enormous --json")).toContain("too large")
  })
)

it.live(
  "says what followed a kill, and logs it",
  attached(function* ({ say, json, logs }) {
    const before = yield* json("info till")
    yield* hire("Ann")
    const killed = yield* json("kill till")
    expect(killed).toMatchObject({ pid: before.pid, outcome: "restarted", newPid: (yield* json("info till")).pid })
    expect(killed.alsoRestarted.first.map((it: { label: string }) => it.label)).toEqual(["clerks", "door"])
    expect(logs).toContain(`till <${before.pid}> was killed through the observer`)

    yield* hire("temp", 0, { restart: "temporary" })
    expect(yield* say("kill temp")).toContain("No supervisor restarted it.")
    yield* hire("slow", 0, { backoff: Schedule.spaced("1 hour") })
    expect(yield* say("kill slow")).toContain("has yet to restart it")
    yield* hire("Bo")
    expect(yield* say("kill clerks")).toMatch(/restarted as <\d+>\.\nIts links brought down Bo/)
  })
)

it.live(
  "suspends and resumes a server",
  attached(function* ({ say, logs }) {
    expect(yield* say("suspend till")).toContain("is suspended")
    const sum = yield* Effect.forkChild(till.add(2), { startImmediately: true })
    expect(yield* say("mailbox till")).toContain("call add(2)")
    yield* say("resume till")
    expect(yield* Fiber.join(sum)).toBe(2)
    expect(logs.join()).toMatch(/suspended through the observer.*resumed through the observer/)
  })
)

it.live(
  "traces up to a count, skips what is over the rate, and ends with the process",
  attached(function* ({ say }) {
    const busy = yield* Effect.forkChild(Effect.forever(till.add(0)))
    expect((yield* say("trace till --count 2")).replace(/^\S+ /gm, "")).toBe(
      "received call add(0)\nreplied  0\nreceived call add(0)\nreplied  0"
    )
    yield* Fiber.interrupt(busy)

    const source = yield* Source.Source
    const ann = yield* hire("Ann", 0, { restart: "temporary" })
    const flood = Effect.gen(function* () {
      yield* Effect.replicateEffect(ann.poke(), 50)
      yield* ann.explode()
    })
    const trace = source.trace(ann.pid, { count: 100, rate: 3, states: false })
    yield* say("suspend Ann")
    yield* flood
    const events = yield* Effect.forkChild(Stream.runCollect(trace), { startImmediately: true })
    yield* say("resume Ann")
    expect((yield* Fiber.join(events)).map(({ event }) => event)).toEqual([
      "received",
      "received",
      "received",
      "skipped",
      "exited"
    ])
  })
)

it.live(
  "keeps crash reports and totals, through its own death",
  attached(function* ({ say, json }) {
    yield* till.add(3)
    yield* till.explode()
    expect(yield* say("kill Observer")).toContain("restarted as")
    expect(yield* json("crashes")).toMatchObject([
      { label: "till", reason: "Error: boom", lastMessage: "cast explode()", state: "3" }
    ])
    expect(yield* say("crashes")).toMatch(/till <\d+> Error: boom\n +last message +cast explode\(\)\n +state +3\n +at /)
    expect(yield* json("stats")).toMatchObject({ crashes: 1, processes: (yield* json("ps")).length })
  })
)

it.live(
  "ranks the busiest processes by their rate since the last sample",
  attached(function* () {
    const [veteran, novice] = yield* hireMany(2)
    yield* Effect.replicateEffect(veteran!.add(1), 1000)
    yield* Effect.forkChild(Effect.forever(novice!.add(1)))
    const [sample] = yield* Stream.runCollect(Stream.take((yield* Source.Source).samples("1 second"), 1))
    expect(sample!.busiest.map(({ label }) => label)).toEqual(["clerk 1"])
    expect(sample!.messagesPerSecond).toBeGreaterThan(0)
  })
)

it.live(
  "lets the event loop turn while it walks a large node",
  attached(function* () {
    yield* hireMany(10_000)
    const source = yield* Source.Source
    let turns = 0
    const turn = Effect.promise(() => new Promise((resolve) => setImmediate(() => resolve(turns++))))
    yield* Effect.forkChild(Effect.forever(turn, { disableYield: true }))
    for (const walk of [source.processes("nobody"), source.tree(), Stream.fromEffect(source.find("till"))]) {
      turns = 0
      yield* Stream.runDrain(walk as Stream.Stream<unknown, unknown>)
      expect(turns).toBeGreaterThanOrEqual(9)
    }
  })
)

it.live(
  "completes words, flags, labels and JavaScript",
  attached(function* ({ complete }) {
    yield* hire("love/room one")
    yield* hire("love/room two")
    expect(yield* complete("tr")).toEqual(["trace", "tree"])
    expect(yield* complete("kill love/room t")).toEqual(["love/room two"])
    expect(yield* complete("ps --s")).toEqual(["--sort"])
    expect(yield* complete("ps --sort m")).toEqual(["mailbox"])
    expect(yield* complete("await Counter.na")).toEqual(["name", "named"])
    expect(yield* complete("Sys.getSt")).toContain("getState")
  })
)

it.live(
  "takes the application's own words and gauges",
  attached(
    function* ({ say, json }) {
      expect(yield* say("nodes b")).toBe("NAME  LOAD\nb        2")
      expect(yield* json("nodes b")).toEqual([{ name: "b", load: 2 }])
      expect(yield* say("broken")).toBe("error: Error: no database")
      expect(yield* say("help")).toMatch(/nodes NAME +The nodes/)
      expect((yield* json("stats")).gauges).toEqual({ orders: 4 })
    },
    {
      gauges: Effect.succeed({ orders: 4 }),
      words: {
        nodes: { takes: "NAME", summary: "The nodes", run: (name) => Effect.succeed([{ name, load: 2 }]) },
        broken: { summary: "Fails", run: () => Effect.die(new Error("no database")) }
      }
    }
  )
)

it.live(
  "prints no control character that came from the node",
  attached(function* ({ say, json }) {
    const hostile = "\x1b]0;title\x07\x9b2J\r\u202e"
    const clerk = yield* hire(hostile, hostile)
    yield* say(`suspend ${clerk.pid}`)
    yield* clerk.poke(hostile)
    for (const line of [
      "tree",
      "ps",
      "ps --json",
      `info ${clerk.pid}`,
      `state ${clerk.pid}`,
      `mailbox ${clerk.pid}`,
      `kill ${clerk.pid}`
    ]) {
      const printed = yield* say(line)
      expect(printed).toContain("title")
      expect(printed.replaceAll("\n", "")).not.toMatch(/[\p{Control}\p{Bidi_Control}]/u)
    }
    expect(yield* json("ps title")).toMatchObject([{ label: hostile }])
  })
)
