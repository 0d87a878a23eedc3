/** The owner's side: each entity stands for one supervised process, and passes its messages on. */
import {
  Application,
  CallError,
  DynamicSupervisor,
  type GenServer,
  type HasPid,
  Reason,
  Supervisor
} from "@croupier/otp"
import * as Entity from "effect/cluster/Entity"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Rpc from "effect/rpc/Rpc"
import { randomUUID } from "node:crypto"
import { Cluster } from "../Cluster.ts"
import { type Described, type Failure, moved, type Payload, ticketTag } from "./wire.ts"

type Methods = Readonly<Record<string, (...args: ReadonlyArray<unknown>) => Effect.Effect<unknown, unknown>>>
export type AnyDefinition = GenServer.Definition<string, Methods, Methods & HasPid, never>

/** A ticket is spent a round trip after it is given, unless its caller has gone. */
const mostTickets = 8192

const exited = (reason: Reason.Reason): Failure => ({ _tag: "Exited", reason: Reason.format(reason) })

const handlersOf = Effect.fnUntraced(function* (
  definition: AnyDefinition,
  messages: Readonly<Record<string, Described>>,
  supervisor: string
) {
  const cluster = yield* Cluster
  const { entityId: name } = yield* Entity.CurrentAddress
  const label = `${definition.name} ${name}`
  const tickets = new Set<string>()
  const running = definition.whereis(label, { timeout: Infinity })

  const start = DynamicSupervisor.startChild(
    supervisor,
    definition.child(name, { name: label, label, restart: "transient" })
  ).pipe(
    Effect.catch((error) => {
      if (error._tag !== "StartError") return Effect.fail(moved)
      return error.holder ? Effect.void : Effect.fail(exited(error.message))
    }),
    // Or a server could finish starting after the finalizer below has looked for it.
    Effect.uninterruptible
  )
  const server = Effect.flatMap(running, (found) =>
    found
      ? Effect.succeed(found)
      : Effect.flatMap(Effect.andThen(start, running), (started) =>
          started ? Effect.succeed(started) : Effect.fail(exited("noproc"))
        )
  )
  yield* Effect.addFinalizer(() =>
    Effect.flatMap(running, (found) =>
      found ? Effect.ignore(DynamicSupervisor.terminateChild(supervisor, found)) : Effect.void
    )
  )

  /** A node that may have lost the name neither takes a message nor gives an answer. */
  const asOwner = <A, R>(work: Effect.Effect<A, Failure, R>): Effect.Effect<A, Failure, R> =>
    Effect.suspend(() =>
      cluster.owns(name)
        ? Effect.flatMap(Effect.exit(work), (outcome) => (cluster.owns(name) ? outcome : Effect.fail(moved)))
        : Effect.fail(moved)
    )

  const pass = (tag: string, { ticket, args }: Payload) =>
    ticket !== null && !tickets.delete(ticket)
      ? Effect.fail(moved)
      : Effect.flatMap(server, (client) =>
          Effect.mapError(client[tag]!(...args), (error): Failure =>
            error instanceof CallError ? exited(error.reason) : { _tag: "Refused", error }
          )
        )

  const issue = Effect.map(server, () => {
    const ticket = randomUUID()
    if (tickets.add(ticket).size > mostTickets) tickets.delete(tickets.values().next().value!)
    return ticket
  })

  return Object.fromEntries([
    [ticketTag, () => asOwner(issue)],
    ...Object.keys(messages).map((tag) => [tag, ({ payload }: { payload: Payload }) => asOwner(pass(tag, payload))])
  ])
})

export const host = (
  definition: AnyDefinition,
  entity: Entity.Entity<string, Rpc.Any>,
  messages: Readonly<Record<string, Described>>,
  stopAfterIdle: Duration.Input = Infinity
): Layer.Layer<never, unknown, unknown> => {
  const supervisor = `hosted:${definition.name}`
  const tree = Supervisor.make({
    label: `cluster:${definition.name}`,
    strategy: "oneForOne",
    maxRestarts: 100,
    children: [DynamicSupervisor.make({ name: supervisor, budget: "perChild" })]
  })
  // The process keeps the order of its messages, and outlives a caller's timeout; the entity need do neither.
  const options = { concurrency: "unbounded", disableFatalDefects: true, maxIdleTime: stopAfterIdle } as const
  return Layer.provide(
    entity.toLayer(handlersOf(definition, messages, supervisor) as never, options),
    Layer.effectDiscard(Application.start(tree))
  )
}
