import * as Effect from "effect/Effect"
import type { CallError, ChildError, StartError } from "./errors.ts"
import type { BudgetOptions } from "./internal/budget.ts"
import { type ChildInfo, type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import type { Current, Needs } from "./internal/context.ts"
import type { ToResolve } from "./internal/services.ts"
import { Start, type StartOptions } from "./internal/start.ts"
import { staticSupervisor } from "./internal/staticSupervisor.ts"
import { type ChildCounts, countOf, manage, StartChild } from "./internal/supervising.ts"
import type { Address, HasPid, Pid } from "./Pid.ts"

export type { ChildInfo, ChildOptions, ChildSpec, Restart } from "./internal/child.ts"
export type { ChildCounts } from "./internal/supervising.ts"
export { stop } from "./GenServer.ts"

/** Which children restart when one ends: that one, all of them, or that one and those after it. */
export type Strategy = "oneForOne" | "oneForAll" | "restForOne"

type AnyChildren = ReadonlyArray<ChildSpec<HasPid, unknown>>

export interface Options<out Children extends AnyChildren> extends BudgetOptions, StartOptions {
  readonly strategy: Strategy
  /** They start in this order, and stop in reverse. */
  readonly children: Children
  /** Ends the supervisor when any, or the last, of its significant children ends for good. */
  readonly autoShutdown?: "never" | "anySignificant" | "allSignificant" | undefined
}

type ServicesOf<Spec> = Spec extends ChildSpec<HasPid, infer R> ? R : never

/** Describes a supervisor, as the root of an application or as the child of another. */
export const make = <const Children extends AnyChildren>(
  options: Options<Children> & ChildOptions
): ChildSpec<Pid, Needs<ServicesOf<Children[number]>> | Current> =>
  childSpec(options.label ?? staticSupervisor.name, "supervisor", startLink(options), options)

/** Starts a supervisor and its children, linked to the current process. */
export const startLink = <const Children extends AnyChildren>(
  options: Options<Children>
): Effect.Effect<Pid, StartError, Needs<ServicesOf<Children[number]>> | Current> =>
  new Start(staticSupervisor, options, options, true)

/** A child from any Effect that starts a linked process. */
export const child = <A extends HasPid, R>(
  id: string,
  start: Effect.Effect<A, unknown, R>,
  options?: ChildOptions & { readonly type?: ChildSpec["type"] }
): ChildSpec<A, R> => childSpec(id, options?.type ?? "worker", start, options)

/** Adds a child after the others, with the caller's services. The supervisor's own restart forgets it. */
export const startChild = <To extends Address, A extends HasPid, R>(
  supervisor: To,
  spec: ChildSpec<A, R>
): Effect.Effect<A, StartError | CallError, Needs<R>> => new StartChild(supervisor, spec)

type Managed<A, E, To> = Effect.Effect<A, E | CallError, ToResolve<To>>

/** Stops a child without restarting it. Its spec stays, unless it is temporary. */
export const terminateChild = <To extends Address>(supervisor: To, id: string): Managed<void, ChildError, To> =>
  manage(supervisor, "terminateChild", id)

/** Starts a stopped child again. */
export const restartChild = <To extends Address>(
  supervisor: To,
  id: string
): Managed<Pid, ChildError | StartError, To> => manage(supervisor, "restartChild", id)

/** Forgets a stopped child. */
export const deleteChild = <To extends Address>(supervisor: To, id: string): Managed<void, ChildError, To> =>
  manage(supervisor, "deleteChild", id)

/** The children, newest first. */
export const whichChildren = <To extends Address>(supervisor: To): Managed<ReadonlyArray<ChildInfo>, never, To> =>
  manage(supervisor, "whichChildren")

export const countChildren = <To extends Address>(supervisor: To): Managed<ChildCounts, never, To> =>
  Effect.map(whichChildren(supervisor), countOf)
