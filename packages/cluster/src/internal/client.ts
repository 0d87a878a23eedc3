/** The caller's side. effect/cluster sends a message again when its node is lost, so most carry a one-use ticket. */
import { CallError } from "@croupier/otp"
import * as Cause from "effect/Cause"
import type * as Entity from "effect/cluster/Entity"
import { Sharding } from "effect/cluster/Sharding"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Rpc from "effect/rpc/Rpc"
import { type Described, type Failure, moved, type Payload, ticketTag } from "./wire.ts"

type Trouble = Failure | { readonly _tag: "MailboxFull" }
type Stubs = Readonly<Record<string, (payload: Payload) => Effect.Effect<unknown, Trouble>>>

/** An entity that stops answers with an interrupt, which is not the caller's own. */
const attempt = (stubs: Stubs, tag: string, payload: Payload): Effect.Effect<unknown, Trouble> =>
  Effect.catchCause(stubs[tag]!(payload), (cause) =>
    Cause.hasInterruptsOnly(cause) ? Effect.fail(moved) : Effect.failCause(cause)
  )

const insist = (stubs: Stubs, tag: string, args: Payload["args"]): Effect.Effect<unknown, Trouble> =>
  Effect.catchTag(attempt(stubs, tag, { ticket: null, args }), "Moved", () =>
    Effect.delay(insist(stubs, tag, args), "50 millis")
  )

const once = (stubs: Stubs, tag: string, args: Payload["args"]): Effect.Effect<unknown, Trouble> =>
  Effect.flatMap(insist(stubs, ticketTag, []), (ticket) => attempt(stubs, tag, { ticket: ticket as string, args }))

export const clientOf = (
  entity: Entity.Entity<string, Rpc.Any>,
  calls: Readonly<Record<string, Described>>,
  casts: Readonly<Record<string, Described>>,
  name: string,
  timeout: Duration.Input
): object => {
  const method =
    (tag: string, { idempotent }: Described) =>
    (...args: ReadonlyArray<unknown>): Effect.Effect<unknown, unknown, Sharding> => {
      const fail = (reason: string): Effect.Effect<never, CallError> =>
        Effect.fail(new CallError({ server: `${entity.type} ${name}`, request: tag, reason }))
      return Sharding.use((sharding) => sharding.makeClient(entity)).pipe(
        Effect.flatMap((stubsOf) => (idempotent ? insist : once)(stubsOf(name) as unknown as Stubs, tag, args)),
        Effect.catch((trouble) => {
          if (trouble._tag === "Refused") return Effect.fail(trouble.error)
          if (trouble._tag === "Exited") return fail(trouble.reason)
          return fail(trouble._tag === "MailboxFull" ? "mailboxFull" : "noconnection")
        }),
        Effect.timeoutOrElse({ duration: timeout, orElse: () => fail("timeout") })
      )
    }
  return Object.fromEntries([
    ...Object.entries(calls).map(([tag, described]) => [tag, method(tag, described)]),
    ...Object.entries(casts).map(([tag, described]) => {
      const send = method(tag, described)
      return [tag, (...args: ReadonlyArray<unknown>) => Effect.ignore(send(...args))]
    })
  ])
}
