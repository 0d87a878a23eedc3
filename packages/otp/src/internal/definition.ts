import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { StartError } from "../errors.ts"
import type { HasPid, Name, Pid } from "../Pid.ts"
import { NameOn, resolve } from "./address.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./child.ts"
import type { Clients } from "./client.ts"
import { type Current, type Needs, type Otp, runtimeOf } from "./context.ts"
import type { Needing } from "./inference.ts"
import type { Behaviour } from "./server.ts"
import { Start, type Startable, type StartOptions } from "./start.ts"
import { toMillis } from "./time.ts"

declare const StateVariance: unique symbol

/** A server whose state has a known type, for `Sys`. */
export interface HasState<in out State> {
  readonly [StateVariance]: (state: State) => State
}

export interface ClientOptions {
  /** How long each call waits for its reply. */
  readonly timeout?: Duration.Input | undefined
}

/** The argument may be left out if `init` takes none. */
type StartArgs<Arg, Options> = undefined extends Arg ? [arg?: Arg, options?: Options] : [arg: Arg, options?: Options]

/** A kind of server: how to start one, and how to reach one that runs. */
export interface Definition<Arg, Api, Running extends HasPid, R> {
  readonly name: string
  /** Starts a server with no link, and returns once `init` has. */
  start(...args: StartArgs<Arg, StartOptions>): Effect.Effect<Running, StartError, Needs<R>>
  /** Starts a server that is linked to the current process, its parent. */
  startLink(...args: StartArgs<Arg, StartOptions>): Effect.Effect<Running, StartError, Needs<R> | Current>
  /** The server as a supervisor's child. */
  child(...args: StartArgs<Arg, StartOptions & ChildOptions>): ChildSpec<Running, Needs<R> | Current>
  /** A client that looks the name up at each use, and so follows restarts. */
  named(name: Name, options?: ClientOptions): Needing<Api, Otp>
  /** The same as `named`, but its methods need no service and no `this`, so it can be a service of your own. */
  client(name: Name, options?: ClientOptions): Effect.Effect<Api, never, Otp>
  /** A client of one process. */
  at(server: HasPid, options?: ClientOptions): Running
  /** The client of whichever process has the name now. */
  whereis(name: Name, options?: ClientOptions): Effect.Effect<Running | undefined, never, Otp>
}

export const define = <Arg, Api, Running extends HasPid, R>(
  behaviour: Behaviour,
  clients: Clients,
  callTimeout: number
): Definition<Arg, Api, Running, R> => {
  const millisOf = (options: ClientOptions | undefined): number => toMillis(options?.timeout ?? callTimeout)
  const at = ({ pid }: { readonly pid: Pid }, options?: ClientOptions): Running =>
    clients.at(pid, millisOf(options)) as Running
  const startable: Startable<Running> = { ...behaviour, present: (server) => at(server) }
  return {
    name: behaviour.name,
    start: (arg?: unknown, options?: StartOptions) => new Start(startable, arg, options, false),
    startLink: (arg?: unknown, options?: StartOptions) => new Start(startable, arg, options, true),
    child: (arg?: unknown, options?: StartOptions & ChildOptions) =>
      childSpec(behaviour.name, behaviour.type, new Start(startable, arg, options, true), options),
    named: (name, options) => clients.named(name, millisOf(options)) as Needing<Api, Otp>,
    client: (name, options) =>
      Effect.withFiber((fiber) =>
        Effect.succeed(clients.bound(new NameOn(runtimeOf(fiber), name) as HasPid, millisOf(options)) as Api)
      ),
    at,
    whereis: (name, options) =>
      Effect.withFiber((fiber) => {
        const server = resolve(fiber, name)
        return Effect.succeed(server && at(server, options))
      })
  }
}
