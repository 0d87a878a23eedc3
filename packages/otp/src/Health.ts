import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Inspect from "./Inspect.ts"
import { describe } from "./internal/address.ts"
import { Otp } from "./internal/context.ts"
import type { Runtime } from "./internal/runtime.ts"
import { toMillis } from "./internal/time.ts"
import type { Pid } from "./Pid.ts"
import * as Reason from "./Reason.ts"

export interface Problem {
  readonly kind: "down" | "restarting" | "backlog" | "gaveUp" | "stalled"
  readonly message: string
}

/** Plain data, fit for a JSON response. */
export interface Report {
  /** `down` if an application is not running, or none is; `degraded` for any other problem. */
  readonly status: "healthy" | "degraded" | "down"
  /** The first hundred, the gravest first. */
  readonly problems: ReadonlyArray<Problem>
  readonly processes: number
  /** Since the runtime began. A restart that worked is not a problem. */
  readonly restarts: number
}

export interface Options {
  /** How long a supervisor's giving up, or a stall, counts as a problem. The default is a minute. */
  readonly window?: Duration.Input | undefined
  /** How many waiting messages make a backlog. The default is 10,000. */
  readonly backlog?: number | undefined
}

/** The state of the supervision trees, for a host's own health check. */
export class Health extends Context.Service<Health, { readonly check: Effect.Effect<Report> }>()(
  "@croupier/otp/Health"
) {}

/** Reads the trees directly, with no message to any process, so it answers while one is stuck. */
export const check: Effect.Effect<Report, never, Health> = Health.use((health) => health.check)

const mostProblems = 100

function* problemsUnder(process: Pid, backlog: number): Generator<Problem> {
  const { mailbox } = Inspect.summary(process)
  if (mailbox >= backlog) yield { kind: "backlog", message: `${describe(process)} has ${mailbox} messages waiting` }
  for (const { id, pid, status } of Inspect.children(process)) {
    if (pid !== undefined) yield* problemsUnder(pid, backlog)
    else if (status === "restarting") {
      yield { kind: status, message: `${id} of ${describe(process)} is ${status}` }
    }
  }
}

const problemOf = (event: Inspect.EventOf<"GaveUp" | "Stalled">): Problem =>
  event._tag === "GaveUp"
    ? {
        kind: "gaveUp",
        message: `${describe(event.supervisor)} gave up on ${event.child} (${Reason.format(event.reason)})`
      }
    : {
        kind: "stalled",
        message: `${describe(event.suspects[0]!.pid)} held the event loop for ${Math.round(event.millis)} ms`
      }

export const layer = ({ window = "1 minute", backlog = 10_000 }: Options = {}): Layer.Layer<Health, never, Otp> =>
  Layer.effect(
    Health,
    Effect.gen(function* () {
      const otp = yield* Otp
      const { deadlines } = otp as Runtime
      const windowMillis = toMillis(window)
      const recent: Array<{ readonly at: number; readonly problem: Problem }> = []
      const unsubscribe = Inspect.subscribe(otp, ["GaveUp", "Stalled"], (event) => {
        if (recent.push({ at: deadlines.now(), problem: problemOf(event) }) > mostProblems) recent.shift()
      })
      yield* Effect.addFinalizer(() => Effect.sync(unsubscribe))

      function* allProblems(): Generator<Problem> {
        const applications = Inspect.applications(otp)
        if (applications.length === 0) yield { kind: "down", message: "no application is running" }
        for (const { name, root } of applications) {
          if (root === undefined) yield { kind: "down", message: `application ${name} has exited` }
        }
        for (const { root } of applications) if (root !== undefined) yield* problemsUnder(root, backlog)
        for (const { at, problem } of recent) if (deadlines.now() - at < windowMillis) yield problem
      }

      const report = (): Report => {
        const problems: Array<Problem> = []
        for (const problem of allProblems()) if (problems.push(problem) === mostProblems) break
        const status = problems.length === 0 ? "healthy" : problems[0]!.kind === "down" ? "down" : "degraded"
        const { processes, restarts } = Inspect.stats(otp)
        return { status, problems, processes, restarts }
      }
      return { check: Effect.sync(report) }
    })
  )
