import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { once } from "node:events"
import { rm } from "node:fs/promises"
import { connect, createServer, type Socket } from "node:net"
import { ObserverError } from "../ObserverError.ts"
import { socketOf } from "./address.ts"

/** A node that was killed leaves its socket behind, and that refuses connections. */
const isAbandoned = (path: string): Promise<boolean> => {
  const probe = connect(path)
  return once(probe, "connect")
    .then(
      () => false,
      (error: NodeJS.ErrnoException) => error.code === "ECONNREFUSED"
    )
    .finally(() => probe.destroy())
}

/** Listens on the socket of `folder` until the scope closes. Connections that are open by then stay open. */
export const listen = Effect.fnUntraced(function* (
  folder: string,
  accept: (socket: Socket) => void
): Effect.fn.Return<string, ObserverError, Scope.Scope> {
  const path = yield* socketOf(folder)
  const server = createServer(accept).on("error", () => {})
  yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: async () => {
        if (await isAbandoned(path)) await rm(path, { force: true })
        await once(server.listen(path), "listening")
      },
      catch: (error) =>
        new ObserverError({
          message:
            (error as NodeJS.ErrnoException).code === "EADDRINUSE"
              ? `Another running node has the folder ${folder}; give this one a folder of its own.`
              : `Cannot listen on ${path}: ${(error as Error).message}.`
        })
    }),
    () => Effect.sync(() => server.close())
  )
  return path
})
