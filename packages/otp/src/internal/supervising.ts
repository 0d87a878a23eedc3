import type * as Effect from "effect/Effect"
import type { Address, HasPid, Pid, Signal } from "../Pid.ts"
import { sendUnsafe } from "../Process.ts"
import type { Reason } from "../Reason.ts"
import type { Step } from "../Step.ts"
import { sendAfterUnsafe } from "../Timer.ts"
import type { Actor } from "./actor.ts"
import { Request } from "./call.ts"
import { Child, type ChildInfo, type ChildSpec } from "./child.ts"
import type { AnyFiber } from "./context.ts"
import { type AnyCallbacks, dispatching } from "./dispatch.ts"
import { Errand, type Resume } from "./operation.ts"
import type { Startable } from "./start.ts"
import type { Eventually } from "./step.ts"

/** A supervisor's note to itself to try a restart again, so that it serves its other mail in between. */
export interface Retry {
  readonly _tag: "Retry"
  readonly child: Child
  readonly reason: Reason
  /** A retry after a back-off has already been counted against the budget. */
  readonly paid: boolean
}

export const scheduleRetry = (self: Actor, retry: Retry, delay: number): void => {
  if (delay === 0) sendUnsafe(self, retry)
  else sendAfterUnsafe(self, retry, delay)
}

/** The state of either kind of supervisor. */
export interface Supervising {
  readonly children: Iterable<ChildInfo>
  readonly summary: unknown
  info(message: Signal | Retry): Eventually<Step<Supervising>>
  stopAll(): Effect.Effect<void>
}

export interface ChildCounts {
  readonly specs: number
  readonly active: number
  readonly workers: number
  readonly supervisors: number
}

export const countOf = (children: ReadonlyArray<ChildInfo>): ChildCounts => {
  const workers = children.filter((child) => child.type === "worker").length
  const active = children.filter((child) => child.pid !== undefined).length
  return { specs: children.length, active, workers, supervisors: children.length - workers }
}

export const supervising = (name: string, callbacks: Pick<AnyCallbacks, "init" | "calls">): Startable<Pid> => ({
  ...dispatching(name, {
    ...callbacks,
    trapExits: true,
    expects: ({ kind, body }) => kind === "signal" || (body as Partial<Retry> | undefined)?.child instanceof Child,
    info: (state: Supervising, message: Signal | Retry) => state.info(message),
    terminate: (state: Supervising) => state.stopAll(),
    redact: (state: Supervising) => state.summary
  }),
  type: "supervisor",
  children: (state: Supervising) => state.children,
  present: (server) => server
})

/** As in OTP, requests to a supervisor wait for ever. */
export const manage = <A, E>(supervisor: Address, name: string, ...args: Array<unknown>): Effect.Effect<A, E> =>
  new Request(supervisor, "call", name, args, Infinity) as Effect.Effect<A, E>

/** Asks a supervisor to start a child with the services of the fiber that asks. */
export class StartChild<A, E> extends Errand<A, E> {
  declare private readonly supervisor: Address
  declare private readonly spec: ChildSpec<HasPid, unknown>

  constructor(supervisor: Address, spec: ChildSpec<HasPid, unknown>) {
    super()
    this.supervisor = supervisor
    this.spec = spec
  }

  begin(fiber: AnyFiber, resume: Resume): Effect.Effect<void> | void {
    return new Request(this.supervisor, "call", "startChild", [this.spec, fiber.context], Infinity).begin(fiber, resume)
  }
}
