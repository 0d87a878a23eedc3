/** Sockets between nodes: TLS with a pre-shared key, so each end proves that it has the secret and no certificate exists. */
import * as NodeSocket from "@effect/platform-node/NodeSocket"
import * as NodeSocketServer from "@effect/platform-node/NodeSocketServer"
import { RpcClientProtocol } from "effect/cluster/Runners"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as RpcClient from "effect/rpc/RpcClient"
import { RpcSerialization } from "effect/rpc/RpcSerialization"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { Socket, SocketError, SocketOpenError } from "effect/socket/Socket"
import type { SocketServer } from "effect/socket/SocketServer"
import { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import { randomBytes } from "node:crypto"
import { connect, type TLSSocket } from "node:tls"
import { ClusterError } from "../ClusterError.ts"
import { explain } from "../Database.ts"

/**
 * One suite, which is forward-secret and has no certificate. Under TLS 1.3 a server may pass the key over and show a
 * certificate instead, so that version is left out.
 */
export const suite = { ciphers: "ECDHE-PSK-CHACHA20-POLY1305", minVersion: "TLSv1.2", maxVersion: "TLSv1.2" } as const

/** The first node to ask makes it. */
export const sharedSecret: Effect.Effect<Uint8Array, SqlError, SqlClient> = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* sql`INSERT INTO croupier_secret (secret) VALUES (${randomBytes(32)}) ON CONFLICT DO NOTHING`
  const [row] = yield* sql<{ secret: Uint8Array }>`SELECT secret FROM croupier_secret`
  return row!.secret
})

/** Sends each turn's messages in one write, at the end of that turn. Any number of calls may be waiting for room. */
const tuned = (connection: TLSSocket): TLSSocket => {
  const write = connection.write.bind(connection) as (...args: Array<unknown>) => boolean
  connection.write = (...args: Array<unknown>) => {
    if (connection.writableCorked === 0) {
      connection.cork()
      setImmediate(() => connection.uncork())
    }
    return write(...args)
  }
  return connection.setNoDelay().setMaxListeners(0)
}

export const listen = Effect.fnUntraced(function* (
  secret: Uint8Array,
  host: string,
  port: number
): Effect.fn.Return<SocketServer["Service"], ClusterError, Scope.Scope> {
  const peers = new Set<TLSSocket>()
  let open = true
  const pskCallback = (connection: TLSSocket): Uint8Array | null => {
    peers.add(tuned(connection).once("close", () => peers.delete(connection)))
    return open ? secret : null
  }
  const server = yield* Effect.mapError(
    NodeSocketServer.makeTls({ ...suite, host, port, handshakeTimeout: 2000, pskCallback }),
    ({ reason }) => new ClusterError({ message: `Cannot listen for other nodes: ${explain(reason)}.` })
  )
  // The server's close waits for every peer, even one that is frozen or halfway through its handshake.
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      open = false
      for (const connection of peers) connection.destroy()
    })
  )
  // A peer that goes away is no error of this node's.
  return { address: server.address, run: (handler) => server.run((socket) => Effect.ignoreCause(handler(socket))) }
})

export const dial = (
  secret: Uint8Array,
  host: string,
  port: number
): Effect.Effect<TLSSocket, SocketError, Scope.Scope> => {
  const options = {
    ...suite,
    host,
    port,
    pskCallback: () => ({ psk: secret, identity: "croupier" }),
    // There is no certificate to hold a name: the handshake itself fails without the secret.
    checkServerIdentity: () => undefined
  }
  return Effect.flatMap(
    Effect.acquireRelease(
      Effect.sync(() => tuned(connect(options))),
      (connection) => Effect.sync(() => connection.destroy())
    ),
    (connection) =>
      Effect.callback((resume) => {
        connection.once("secureConnect", () => resume(Effect.succeed(connection)))
        connection.on("error", (cause) =>
          resume(Effect.fail(new SocketError({ reason: new SocketOpenError({ kind: "Unknown", cause }) })))
        )
      })
  )
}

export const layerDialling = (secret: Uint8Array): Layer.Layer<RpcClientProtocol, never, RpcSerialization> =>
  Layer.effect(
    RpcClientProtocol,
    Effect.map(RpcSerialization, (serialization) => ({
      codecFor: serialization.codecFor,
      make: Effect.fnUntraced(function* ({ host, port }) {
        const socket = yield* NodeSocket.fromDuplex(dial(secret, host, port), { openTimeout: "1 second" })
        // A frozen peer keeps its sockets open, and only the pings find it out.
        return yield* RpcClient.makeProtocolSocket({
          pingInterval: "500 millis",
          pingTimeout: "1500 millis",
          retryPolicy: Schedule.spaced("250 millis")
        }).pipe(Effect.provideService(Socket, socket), Effect.provideService(RpcSerialization, serialization))
      })
    }))
  )
