/** A server's messages as an entity's RPCs. */
import * as ClusterSchema from "effect/cluster/ClusterSchema"
import * as Entity from "effect/cluster/Entity"
import * as Rpc from "effect/rpc/Rpc"
import * as Schema from "effect/Schema"

export interface Described {
  readonly args?: ReadonlyArray<Schema.Top> | undefined
  readonly reply?: Schema.Top | undefined
  readonly error?: Schema.Top | undefined
  readonly idempotent?: boolean | undefined
}

export interface Payload {
  /** Good for one run on the node that gave it. An idempotent message needs none. */
  readonly ticket: string | null
  readonly args: ReadonlyArray<unknown>
}

export type Failure =
  /** The handler's own typed error. */
  | { readonly _tag: "Refused"; readonly error: unknown }
  | { readonly _tag: "Exited"; readonly reason: string }
  /** The name is no longer this node's, or the ticket is not good here. */
  | { readonly _tag: "Moved" }

export const moved: Failure = { _tag: "Moved" }

/** No handler can have this name. */
export const ticketTag = "pid"

export const entityOf = (
  name: string,
  messages: Readonly<Record<string, Described>>
): Entity.Entity<string, Rpc.Any> => {
  const rpcs = Object.entries({
    ...messages,
    [ticketTag]: { reply: Schema.String, idempotent: true } as Described
  }).map(([tag, { args = [], reply = Schema.Void, error = Schema.Never, idempotent = false }]) =>
    Rpc.make(tag, {
      payload: { ticket: Schema.NullOr(Schema.String), args: Schema.Tuple(args) },
      success: reply,
      error: Schema.Union([
        Schema.TaggedStruct("Refused", { error }),
        Schema.TaggedStruct("Exited", { reason: Schema.String }),
        Schema.TaggedStruct("Moved", {})
      ])
      // What can be sent again need not delay a handover.
    }).annotate(ClusterSchema.InterruptOnTermination, idempotent)
  )
  return Entity.make(name, rpcs).annotate(ClusterSchema.ClientTracingEnabled, false) as never
}
