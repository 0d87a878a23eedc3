/**
 * The processes behind a port:
 *
 *     listener:PORT (restForOne)
 *     ├─ connections:PORT (DynamicSupervisor), one process per connection
 *     └─ acceptor:PORT
 */
import { DynamicSupervisor, type HasPid, type Otp, type Pid, Process, Supervisor } from "@croupier/otp"
import * as Effect from "effect/Effect"
import type { Connection } from "./Connection.ts"
import type { Port } from "./Port.ts"

/** Describes the process for one connection. It is never restarted, and its end hangs up. */
export type Serve<R> = (connection: Connection) => Supervisor.ChildSpec<HasPid, R>

// Made apart from the spec, which it would otherwise keep alive for as long as the connection.
const hangingUp = (connection: Connection) => (): void => connection.end()

export const make = <R>(
  { host, port, backlog }: Port,
  serve: Serve<R>
): Supervisor.ChildSpec<Pid, R | Otp.Otp | Process.Current> => {
  const connections = `connections of ${host}:${port}`

  // The supervisor takes the connection, not the acceptor, so that one killed at any instant neither loses nor doubles it.
  const handOver = (connection: Connection): Supervisor.ChildSpec<HasPid, R> => {
    const spec = serve(connection)
    const hangUp = hangingUp(connection)
    const start = spec.start.pipe(
      Effect.tap((child) => Effect.sync(() => Process.onExitUnsafe(child, hangUp))),
      Effect.onError(() => Effect.sync(hangUp))
    )
    const startOnce = Effect.suspend(() => (backlog.take(connection) ? start : Effect.fail("taken")))
    return { ...spec, restart: "temporary", start: startOnce }
  }

  const acceptor = Effect.fnUntraced(function* (self: Process.Self<"waiting">) {
    while (true) {
      const connection = backlog.peek(() => Process.sendUnsafe(self, "waiting"))
      if (connection === undefined) yield* self.receive()
      else
        yield* Effect.catchTag(
          DynamicSupervisor.startChild(connections, handOver(connection)),
          "StartError",
          () => Effect.void
        )
    }
  })

  return Supervisor.make({
    label: `listener:${port}`,
    strategy: "restForOne",
    maxRestarts: 100,
    children: [
      DynamicSupervisor.make({ name: connections, label: `connections:${port}` }),
      Process.child(`acceptor:${port}`, acceptor)
    ]
  })
}
