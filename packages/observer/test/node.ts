import { Application, DynamicSupervisor, GenServer, type Otp, Process, Supervisor } from "@croupier/otp"
import { Effect, Layer, Logger, type Scope } from "effect"
import { join } from "node:path"
import { onTestFinished, vi } from "vitest"
import { temporaryFolder } from "../../../test/support.ts"
import { Observer, type Source } from "../src/index.ts"
import { attach, type Connection } from "../src/terminal/index.ts"
import { makePrinter } from "../src/terminal/printer.ts"

export const Counter = GenServer.make("Counter", {
  init: (state: unknown = 0) => state,
  calls: {
    add: (count, n: number) => GenServer.reply((count as number) + n, (count as number) + n),
    hang: () => Effect.never
  },
  casts: {
    poke: (count, _note?: string) => GenServer.next(count),
    explode: (): never => {
      throw new Error("boom")
    }
  }
})

const shop = Supervisor.make({
  label: "shop",
  strategy: "restForOne",
  maxRestarts: 100,
  children: [
    Counter.child(0, { name: "till" }),
    DynamicSupervisor.make({ name: "clerks" }),
    Process.child("door", (self) => Effect.forever(self.receive()))
  ]
})

/** A new folder, with a runtime folder in it that this test's nodes and terminals use. */
export const sandbox = (): string => {
  const folder = temporaryFolder()
  vi.stubEnv("CROUPIER_RUNTIME_DIR", join(folder, "run"))
  onTestFinished(() => void vi.unstubAllEnvs())
  return folder
}

export const node = (options: Observer.Options, logs: Array<string> = []) =>
  Observer.layer(options).pipe(
    Layer.provideMerge(Application.layer(shop)),
    Layer.provideMerge(Logger.layer([Logger.make(({ message }) => logs.push(String(message)))]))
  )

export const connect = (folder?: string) => attach({ folder, likely: [], howToStart: "start it" })

export const terminal = (connection: Connection) => {
  const notices: Array<string> = []
  connection.onNotice = (text) => notices.push(text)
  /** What the terminal prints for a line, or its error. */
  const raw = (line: string, json = false) =>
    Effect.suspend(() => {
      let printed = ""
      const screen = { write: (text: string) => (printed += text) } as unknown as NodeJS.WriteStream
      return Effect.match(connection.ask({ type: "run", line, json, interactive: false }, makePrinter(screen)), {
        onSuccess: () => printed.trimEnd(),
        onFailure: ({ message }) => `error: ${message}`
      })
    })
  return {
    connection,
    notices,
    say: (line: string) => raw(line),
    json: (line: string) => Effect.map(raw(line, true), (text) => JSON.parse(text)),
    complete: (line: string) =>
      Effect.suspend(() => {
        let found: Array<string> = []
        const asked = connection.ask({ type: "complete", line }, (output) => {
          if (output.view === "completions") found = output.data[0]
        })
        return Effect.map(asked, () => found)
      })
  }
}

type Tools = ReturnType<typeof terminal> & { folder: string; logs: Array<string> }

/** A test with a small application, its observer, and a terminal attached over the real socket. */
export const attached =
  (
    body: (
      tools: Tools
    ) => Generator<Effect.Effect<unknown, unknown, Otp.Otp | Source.Source | Scope.Scope>, unknown, never>,
    options: Observer.Options = {}
  ) =>
  () => {
    const folder = sandbox()
    const logs: Array<string> = []
    return Effect.flatMap(connect(folder), (connection) =>
      Effect.gen(() => body({ ...terminal(connection), folder, logs }))
    ).pipe(Effect.scoped, Effect.provide(node({ folder, bindings: { Counter }, ...options }, logs)))
  }

export const eventually = (check: () => unknown) =>
  Effect.promise(() => vi.waitFor(check, { interval: 5, timeout: 10_000 }))
