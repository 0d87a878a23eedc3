/** A listening socket. It belongs to a Scope and not to a process, so it stays open while its acceptor restarts. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type AddressInfo, createServer, type Server, type Socket } from "node:net"
import * as Admission from "./Admission.ts"
import * as Backlog from "./Backlog.ts"
import type * as Connection from "./Connection.ts"
import { adopt } from "./internal/adopt.ts"

export interface Options extends Connection.Limits {
  /** 0 takes any free port. */
  readonly port: number
  /** 127.0.0.1 by default. */
  readonly host?: string | undefined
  /** The caps on connections. By default the port has its own. */
  readonly admission?: Admission.Admission | undefined
  /** The line for a client that a cap turns away, given the reason. By default the reason itself. */
  readonly refusal?: ((reason: string) => string) | undefined
}

export interface Port {
  readonly host: string
  readonly port: number
  readonly backlog: Backlog.Backlog
}

export class ListenError extends Data.TaggedError("ListenError")<{
  readonly host: string
  readonly port: number
  /** The system's, such as `EADDRINUSE`. */
  readonly code: string
}> {
  override get message(): string {
    const { host, port, code } = this
    if (code === "EADDRINUSE") return `Port ${port} on ${host} is taken`
    if (code === "EACCES") return `This user may not listen on port ${port}`
    if (["EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN"].includes(code)) return `${host} is not an address of this machine`
    return `Port ${port} on ${host} cannot be opened (${code})`
  }
}

const readBytes = 16 * 1024

/** Makes any server listen, and gives its port. */
export const bind = (server: Server, host: string, port: number): Effect.Effect<number, ListenError> =>
  Effect.callback((resume) => {
    const failed = (error: NodeJS.ErrnoException): void =>
      resume(Effect.fail(new ListenError({ host, port, code: error.code ?? error.message })))
    server.once("error", failed).listen({ host, port, backlog: 4096 }, () => {
      server.off("error", failed)
      resume(Effect.succeed((server.address() as AddressInfo).port))
    })
  })

/** Opens a port. Closing the scope closes it, and hangs up on the clients that are left. */
export const open = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<Port, ListenError, Scope.Scope> {
  const { host = "127.0.0.1", admission = Admission.make(), refusal = (reason) => reason } = options
  const run = Effect.runForkWith(yield* Effect.context())
  const backlog = Backlog.make()
  const connections = new Set<Connection.Connection>()
  const buffer = Buffer.alloc(readBytes)
  const server = createServer({ noDelay: true, pauseOnConnect: true, keepAlive: true, keepAliveInitialDelay: 60_000 })

  const port = yield* Effect.acquireRelease(bind(server, host, options.port), () =>
    Effect.sync(() => {
      server.close()
      for (const connection of connections) connection.end()
    })
  )

  server.on("connection", (accepted: Socket) => {
    const address = accepted.remoteAddress
    // The client has reset the connection already.
    if (address === undefined) return void accepted.destroy()
    const { socket, connection } = adopt(accepted, buffer, { peer: `${address}:${accepted.remotePort}`, port }, options)
    const refused = admission.enter(address)
    if (refused !== undefined) {
      connection.write(`${refusal(refused)}\n`)
      return connection.end()
    }
    connections.add(connection)
    socket.on("close", () => {
      connections.delete(connection)
      admission.exit(address)
    })
    backlog.offer(connection)
  })
  // A failed accept, as when descriptors run out, costs one client; the socket goes on listening.
  server.on("error", (error) => run(Effect.logWarning(`Port ${port} could not accept a connection: ${error.message}`)))
  return { host, port, backlog }
})
