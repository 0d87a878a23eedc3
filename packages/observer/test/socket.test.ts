import { Source } from "../src/index.ts"
import { expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { once } from "node:events"
import { chmodSync, linkSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync } from "node:fs"
import { connect as dial } from "node:net"
import { join } from "node:path"
import { vi } from "vitest"
import { socketOf } from "../src/internal/address.ts"
import { attached, connect, node, sandbox } from "./node.ts"

const refusal = (folder?: string) => Effect.map(Effect.flip(connect(folder)), ({ message }) => message)
const start = (folder: string, logs?: Array<string>) =>
  Layer.build(Layer.fresh(node({ folder, name: folder.slice(-1) }, logs)))

it.live("listens in an owner-only folder, under a short name, however the data folder is spelt", () =>
  Effect.gen(function* () {
    const home = sandbox()
    const data = join(home, "a".repeat(200))
    mkdirSync(data)
    symlinkSync(data, join(home, "link"))
    yield* Effect.scoped(
      Effect.gen(function* () {
        yield* start(data)
        expect(statSync(join(home, "run")).mode & 0o777).toBe(0o700)
        expect((yield* connect(join(home, "link", "."))).node.name).toBe("a")
      })
    )
    expect(readdirSync(join(home, "run"))).toEqual([])
  })
)

it.live("finds the only node, and otherwise says what there is to choose from", () =>
  Effect.gen(function* () {
    const home = sandbox()
    const [a, b, c] = ["a", "b", "c"].map((name) => join(home, name)) as [string, string, string]
    expect(yield* refusal()).toBe("No node is running; start one with: start it")
    yield* start(a)
    expect((yield* connect()).node.name).toBe("a")
    expect(yield* refusal(c)).toBe(`No running node has the folder ${c}; give --data one of these: ${a}`)
    yield* start(b)
    expect(yield* refusal()).toBe(`Several nodes are running; give --data one of these: ${a}, ${b}`)
  })
)

it.live("replaces a dead node's socket, and leaves a living node's alone", () =>
  Effect.gen(function* () {
    const folder = sandbox()
    const path = yield* socketOf(folder)
    yield* Effect.scoped(Effect.map(start(folder), () => linkSync(path, `${path}.kept`)))
    renameSync(`${path}.kept`, path)
    expect(yield* refusal()).toContain("No node is running")

    yield* start(folder)
    const logs: Array<string> = []
    yield* Effect.scoped(start(folder, logs))
    expect(logs.join()).toContain("Another running node has the folder")
    expect((yield* connect(folder)).node.osPid).toBe(process.pid)
  })
)

it.live.each([
  ["open to other users", (run: string) => (mkdirSync(run), chmodSync(run, 0o755), run)],
  ["is a link", (run: string) => (mkdirSync(`${run}-real`, 0o700), symlinkSync(`${run}-real`, run), run)],
  ["too long a path", (run: string) => run + "x".repeat(100)]
] as const)("runs without a REPL, and attaches to none, if the folder is unfit: %s", ([problem, spoil]) =>
  Effect.gen(function* () {
    const folder = sandbox()
    const run = spoil(join(folder, "run"))
    vi.stubEnv("CROUPIER_RUNTIME_DIR", run)
    const logs: Array<string> = []
    const services = yield* start(folder, logs)
    expect(
      (yield* Effect.provide(
        Source.Source.use((source) => source.find("till")),
        services
      )).label
    ).toBe("till")
    expect(logs.join()).toContain(problem)
    expect(readdirSync(run)).toEqual([])
    expect(yield* refusal(folder)).toContain(problem)
  })
)

it.live(
  "is reached again after it is killed",
  attached(function* ({ say, folder }) {
    yield* say("kill Observer")
    expect((yield* connect(folder)).node.name).toBe("shop")
  })
)

it.live(
  "hangs up on what is not its protocol",
  attached(function* ({ say, folder }) {
    for (const junk of ["GET / HTTP/1.1\r\n", "null\n", "x".repeat(2_000_000)]) {
      const socket = dial(yield* socketOf(folder))
        .on("error", () => {})
        .resume()
      socket.write(junk)
      yield* Effect.promise(() => once(socket, "close").catch(() => {}))
    }
    expect(yield* say("crashes")).toBe("No process has crashed.")
  })
)
