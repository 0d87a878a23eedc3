/** Starts entrants' programs, and sees to it that neither they nor their children outlive the tournament. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type ChildProcess, spawn } from "node:child_process"
import { readdirSync, readFileSync } from "node:fs"

export interface Ended {
  /** Such as "exited with status 1". */
  readonly how: string
}

export interface Child {
  readonly ended: Effect.Effect<Ended>
  /** The end of what it has written to stdout and stderr. */
  output(): string
}

/** The program ends with the scope. */
export type Start = (command: ReadonlyArray<string>) => Effect.Effect<Child, never, Scope.Scope>

const keptCharacters = 2000
const posix = process.platform !== "win32"

/** Each line lists the live process groups. The input ends when this process does, by whatever signal. */
const wardenScript = `while read -r line; do live=$line; done; for group in $live; do kill -s KILL -- "-$group"; done`

/** Linux lists a process's children, which finds those that have left its group. */
const descendantsOf = (pid: number): Array<number> => {
  try {
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [])
      .flatMap((child) => [Number(child), ...descendantsOf(Number(child))])
  } catch {
    return []
  }
}

const kill = (pid: number): void => {
  try {
    process.kill(pid, "SIGKILL")
  } catch {
    // It has ended already.
  }
}

const killTree = (pid: number): void => {
  if (posix) for (const target of [...descendantsOf(pid), -pid]) kill(target)
  else spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" })
}

const notStarted = (program: string, { code }: NodeJS.ErrnoException): Ended => {
  const why = code === "ENOENT" ? "there is no such program" : code === "EACCES" ? "it is not executable" : code
  return { how: `could not be started (${program}: ${why})` }
}

const watch = (child: ChildProcess, program: string): Child => {
  const ended = Deferred.makeUnsafe<Ended>()
  const end = (outcome: Ended): void => void Deferred.doneUnsafe(ended, Effect.succeed(outcome))
  let output = ""
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-keptCharacters)))
  }
  child.on("error", (error) => end(notStarted(program, error)))
  child.on("exit", (status, signal) => {
    const how = signal === null ? `exited with status ${status}` : `was killed by ${signal}`
    // Its last words may still be in the pipes, which a process that has escaped its group would never close.
    const patience = setTimeout(() => child.emit("close"), 200)
    child.once("close", () => {
      clearTimeout(patience)
      end({ how })
    })
  })
  return { ended: Deferred.await(ended), output: () => output }
}

export const starter: Effect.Effect<Start, never, Scope.Scope> = Effect.gen(function* () {
  const live = new Set<number>()
  const warden = yield* Effect.acquireRelease(
    Effect.sync(() =>
      posix
        ? spawn("/bin/sh", ["-c", wardenScript], { detached: true, stdio: ["pipe", "ignore", "ignore"] })
        : undefined
    ),
    (started) => Effect.sync(() => started?.stdin.end())
  )
  warden?.stdin.on("error", () => {})
  const tellWarden = (): void => void warden?.stdin.write(`${[...live].join(" ")}\n`)
  const stop = ({ pid }: ChildProcess): void => {
    if (pid === undefined || !live.delete(pid)) return
    killTree(pid)
    tellWarden()
  }
  // A node's settings may hold a seed. Python would keep its last words in a buffer.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("CROUPIER_"))
  const env = { ...Object.fromEntries(inherited), PYTHONUNBUFFERED: "1" }

  return ([program = "", ...args]) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        // In a group of its own, it can be killed with its children, and Ctrl-C does not reach it.
        const started = spawn(program, args, { env, detached: posix, stdio: ["ignore", "pipe", "pipe"] })
        if (started.pid !== undefined) live.add(started.pid)
        tellWarden()
        started.on("exit", () => stop(started))
        return { started, child: watch(started, program) }
      }),
      ({ started, child }) =>
        Effect.andThen(
          Effect.sync(() => stop(started)),
          child.ended
        )
    ).pipe(
      Effect.map(({ child }) => child),
      // Node throws the rarer failures to start, such as ENOTDIR, and emits the others.
      Effect.catchDefect((error) =>
        Effect.succeed({ ended: Effect.succeed(notStarted(program, error as Error)), output: () => "" })
      )
    )
})
