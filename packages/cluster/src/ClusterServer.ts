/** A GenServer under names that are unique across the cluster, each supervised on the node that owns it. */
import type { CallError, GenServer, HasPid, Otp, StartError } from "@croupier/otp"
import type { Sharding } from "effect/cluster/Sharding"
import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import type { Process } from "@croupier/otp"
import type { Cluster } from "./Cluster.ts"
import { clientOf } from "./internal/client.ts"
import { type AnyDefinition, host } from "./internal/host.ts"
import { type Described, entityOf } from "./internal/wire.ts"

type Wire<A> = Schema.Codec<A, unknown>

/** A member that may be left out when there is nothing to describe. */
type Part<Key extends string, Value, Empty extends boolean> = Empty extends true
  ? { readonly [K in Key]?: Value }
  : { readonly [K in Key]: Value }

type Args<Given extends ReadonlyArray<unknown>> = Part<
  "args",
  { readonly [At in keyof Given]-?: Wire<Given[At]> },
  Given extends readonly [] ? true : false
> & {
  /** Whether running it twice does no harm. It then takes one round trip, not two, and is sent again if a node is lost. */
  readonly idempotent?: boolean
}

/** The Schemas of a call, which must agree with its handler. */
export type Call<Method> = Method extends (...args: infer Given) => Effect.Effect<infer Reply, infer Failure>
  ? Args<Given> &
      Part<"reply", Wire<Reply>, [Reply] extends [void] ? true : false> &
      Part<"error", Wire<Exclude<Failure, CallError>>, [Failure] extends [CallError] ? true : false>
  : never

export type Cast<Method> = Method extends (...args: infer Given) => unknown ? Args<Given> : never

type CallsOf<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: never) => Effect.Effect<unknown, infer Failure>
    ? CallError extends Failure
      ? Name
      : never
    : never
}[keyof Api]

export type Options<Api> = Part<
  "calls",
  { readonly [Name in CallsOf<Api>]: Call<Api[Name]> },
  [CallsOf<Api>] extends [never] ? true : false
> &
  Part<
    "casts",
    { readonly [Name in Exclude<keyof Api, CallsOf<Api>>]: Cast<Api[Name]> },
    [keyof Api] extends [CallsOf<Api>] ? true : false
  > & {
    /** Stops a server that has had no message from the cluster for about this long. By default, never. */
    readonly stopAfterIdle?: Duration.Input
  }

/** The server's own client, with each of its Effects needing the cluster. */
export type Client<Api> = {
  readonly [Name in keyof Api]: Api[Name] extends (...args: infer Given) => Effect.Effect<infer A, infer E>
    ? (...args: Given) => Effect.Effect<A, E, Sharding>
    : never
}

export interface ClusterServer<Api, R> {
  /** Hosts this node's share of the names. Every node of the cluster must provide it. */
  readonly layer: Layer.Layer<never, StartError, Cluster | Sharding | Otp.Otp | R>
  /** A client of the server with this name, which the first message starts. A call waits 10 s by default. */
  named(name: string, options?: GenServer.ClientOptions): Client<Api>
}

/** The server's `init` is given its name. It starts afresh on each new owner, so keep its state with `load` and `save`. */
export const make = <Arg extends string | void, Api, Running extends HasPid, R>(
  definition: GenServer.Definition<Arg, Api, Running, R>,
  options: NoInfer<Options<Api>>
): ClusterServer<Api, Exclude<R, Otp.Otp | Process.Current | Scope.Scope>> => {
  const { calls = {}, casts = {} } = options as Readonly<Partial<Record<"calls" | "casts", Record<string, Described>>>>
  const messages = { ...calls, ...casts }
  const entity = entityOf(definition.name, messages)
  return {
    layer: host(definition as unknown as AnyDefinition, entity, messages, options.stopAfterIdle) as never,
    // Long enough to outlast the loss of a node.
    named: (name, { timeout = "10 seconds" } = {}) => clientOf(entity, calls, casts, name, timeout) as Client<Api>
  }
}
