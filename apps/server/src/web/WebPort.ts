/**
 * The web port. Like a TCP port it belongs to a Scope, and hands its WebSockets to a supervised Listener. HTTP is
 * answered outside the tree, so that `/healthz` and the dashboard still speak when the tree is in trouble.
 */
import { Player } from "@croupier/engine"
import { type Admission, Backlog, type Connection, Port } from "@croupier/tcp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import { randomBytes } from "node:crypto"
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http"
import type { AddressInfo, Socket } from "node:net"
import { WebSocketServer } from "ws"
import { connectionOver } from "./frames.ts"
import { acceptsHost, acceptsOrigin, forwardedFor, mayBeProxy, type Policy } from "./guards.ts"
import type { SiteServices } from "./site.ts"

export interface WebOptions extends Omit<Policy, "boundTo"> {
  /** 0 takes any free port. */
  readonly port: number
  /** A folder of your own pages, served at `/`. The bundled ones stay at `/play`. */
  readonly static?: string | undefined
  /** Takes a client's address from `X-Forwarded-For`. */
  readonly trustProxy?: boolean | undefined
}

export interface WebPort extends Port.Port {
  /** Opens the dashboard. It is new at each start. */
  readonly secret: string
}

/** How a socket is counted against the caps, or why it was not let in. */
type Standing = { readonly address: string } | { readonly refused: string }

/** A proxy's own connections stand for many clients, so they count as loopback's do: in the total alone. */
const exempt = "127.0.0.1"
const refusedMillis = 2000
const requestMillis = 30_000
/** Well past the longest line, so that the usual excess is refused in the same words as on TCP. */
const maxFrameBytes = 16 * 1024

const wrongHost = "This node answers only to localhost; to reach it by another name, start it with --public-url."
const wrongOrigin = "Pages from that origin may not connect; to admit them, start the node with --allow-origin."

const refuseUpgrade = (socket: Socket, status: number, reason: string): void => {
  socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain\r\n`)
  socket.write(`Content-Length: ${reason.length}\r\n\r\n${reason}`)
  socket.destroySoon()
}

const refuseRequest = (response: ServerResponse, status: number, reason: string): void =>
  void response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(reason)

export const open = Effect.fnUntraced(function* (
  host: string,
  options: WebOptions,
  admission: Admission.Admission
): Effect.fn.Return<WebPort, Port.ListenError, SiteServices | Scope.Scope> {
  const context = yield* Effect.context<SiteServices | Scope.Scope>()
  const run = Effect.runForkWith(context)
  const backlog = Backlog.make()
  const secret = randomBytes(24).toString("base64url")
  const standings = new Map<Socket, Standing>()
  const players = new Map<Socket, Connection.Connection>()
  const server = createServer({
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    requestTimeout: requestMillis,
    connectionsCheckingInterval: 5000
  })

  const port = yield* Effect.acquireRelease(Port.bind(server, host, options.port), () =>
    Effect.sync(() => {
      server.close()
      for (const socket of standings.keys()) {
        if (players.has(socket)) players.get(socket)!.end()
        else socket.destroy()
      }
    })
  )
  const policy: Policy = { ...options, boundTo: (server.address() as AddressInfo).address }
  // Effect's HTTP modules are a sixth of the start-up, and only a request needs to wait for them.
  const loading = yield* Effect.forkScoped(Effect.uninterruptible(Effect.promise(() => import("./site.ts"))))
  const site = yield* Effect.cached(
    Effect.flatMap(Fiber.join(loading), ({ handler }) => handler({ policy, secret, static: options.static }))
  )
  const webSockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: maxFrameBytes,
    // The Player answers a line that is not UTF-8, as it does on TCP.
    skipUTF8Validation: true,
    autoPong: false
  })

  const countOut = (socket: Socket): void => {
    const standing = standings.get(socket)
    if (standing !== undefined && "address" in standing) admission.exit(standing.address)
    standings.delete(socket)
  }
  const countIn = (socket: Socket, address: string): void => {
    const refused = admission.enter(address)
    standings.set(socket, refused === undefined ? { address } : { refused })
    if (refused !== undefined) setTimeout(() => socket.destroy(), refusedMillis).unref()
  }
  const refusalOf = (socket: Socket): string | undefined => {
    const standing = standings.get(socket)
    return standing !== undefined && "refused" in standing ? standing.refused : undefined
  }
  const isProxy = (address: string): boolean => options.trustProxy === true && mayBeProxy(address)

  server.on("connection", (socket: Socket) => {
    const address = socket.remoteAddress
    if (address === undefined) return void socket.destroy()
    countIn(socket, isProxy(address) ? exempt : address)
    socket.on("close", () => {
      countOut(socket)
      players.delete(socket)
    })
  })

  server.on("request", (request: IncomingMessage, response: ServerResponse) => {
    const refused = refusalOf(request.socket)
    if (refused !== undefined) refuseRequest(response, 503, refused)
    else if (!acceptsHost(policy, request.headers)) refuseRequest(response, 403, wrongHost)
    else run(Effect.map(site, (handle) => response.closed || handle(request, response)))
  })

  server.on("upgrade", (request: IncomingMessage, socket: Socket, head: Buffer) => {
    const { headers, url = "" } = request
    socket.on("error", () => socket.destroy())
    if (!acceptsHost(policy, headers)) return refuseUpgrade(socket, 403, wrongHost)
    if (!acceptsOrigin(policy, headers)) return refuseUpgrade(socket, 403, wrongOrigin)
    if (!/^\/ws(\?|$)/.test(url)) return refuseUpgrade(socket, 404, "The WebSocket is at /ws.")

    const direct = socket.remoteAddress
    if (direct === undefined) return void socket.destroy()
    const address = (isProxy(direct) && forwardedFor(headers)) || direct
    if (isProxy(direct) && refusalOf(socket) === undefined) {
      countOut(socket)
      countIn(socket, address)
    }
    webSockets.handleUpgrade(request, socket, head, (webSocket) => {
      const connection = connectionOver(webSocket, socket, { peer: `${address}:${socket.remotePort}`, port })
      const refused = refusalOf(socket)
      players.set(socket, connection)
      if (refused === undefined) return backlog.offer(connection)
      // A page cannot read the status of a refused handshake, so it is told in the protocol's words.
      connection.write(`${Player.refusalLine("native")(refused)}\n`)
      connection.end()
    })
  })

  server.on("error", (error) => run(Effect.logWarning(`Port ${port} could not accept a connection: ${error.message}`)))
  return { host, port, backlog, secret }
})
