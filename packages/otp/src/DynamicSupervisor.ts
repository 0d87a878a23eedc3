import type * as Effect from "effect/Effect"
import type { CallError, ChildError, StartError } from "./errors.ts"
import type { BudgetOptions } from "./internal/budget.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import type { Current, Otp } from "./internal/context.ts"
import { dynamicSupervisor } from "./internal/dynamicSupervisor.ts"
import type { ToResolve } from "./internal/services.ts"
import { Start, type StartOptions } from "./internal/start.ts"
import { manage } from "./internal/supervising.ts"
import type { Address, HasPid, Pid } from "./Pid.ts"
import type { Reason } from "./Reason.ts"

export { countChildren, startChild, stop, whichChildren } from "./Supervisor.ts"

export interface Options extends BudgetOptions, StartOptions {
  /** Children that are restarting count too. The default is no limit. */
  readonly maxChildren?: number | undefined
  /**
   * With `shared`, as in OTP, one restart too many ends the supervisor and all of its children. With `perChild`, each
   * child has a budget of its own, and one that spends it is dropped alone.
   */
  readonly budget?: "shared" | "perChild" | undefined
  /** Runs in the supervisor when it stops restarting a child, whose last pid it gets. */
  readonly onGiveUp?: ((child: Pid, reason: Reason) => void) | undefined
}

/** Describes a supervisor that starts empty, and whose children are added and restarted one by one. */
export const make = (options: Options & ChildOptions = {}): ChildSpec<Pid, Otp | Current> =>
  childSpec(options.label ?? dynamicSupervisor.name, "supervisor", startLink(options), options)

export const startLink = (options: Options = {}): Effect.Effect<Pid, StartError, Otp | Current> =>
  new Start(dynamicSupervisor, options, options, true)

/** Stops a child and forgets it. */
export const terminateChild = <To extends Address>(
  supervisor: To,
  child: HasPid
): Effect.Effect<void, ChildError | CallError, ToResolve<To>> => manage(supervisor, "terminateChild", child.pid)
