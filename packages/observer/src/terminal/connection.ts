import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { connect } from "node:net"
import { allSockets, realPath, socketOf } from "../internal/address.ts"
import { type Hello, onMessage, type Output, type Reply, type Request, send, version } from "../internal/protocol.ts"
import { ObserverError } from "../ObserverError.ts"

type WithoutId<R> = R extends unknown ? Omit<R, "id"> : never

export interface Connection {
  readonly node: Hello
  /** Ends when the answer has. Interrupting it cancels the request. */
  ask(request: WithoutId<Request>, receive: (output: Output, json: boolean) => void): Effect.Effect<void, ObserverError>
  onNotice: (text: string, isError: boolean) => void
  /** Fails when the node hangs up. */
  readonly lost: Effect.Effect<never, ObserverError>
}

export interface Target {
  /** The folder whose node is meant. */
  readonly folder: string | undefined
  /** Otherwise these folders are tried, and then the user's only running node. */
  readonly likely: ReadonlyArray<string>
  /** A command line that starts a node. */
  readonly howToStart: string
}

const greetingSeconds = 5

/** Gives nothing if no node listens there. */
const open = Effect.fnUntraced(function* (
  path: string
): Effect.fn.Return<Connection | undefined, ObserverError, Scope.Scope> {
  const greeting = Deferred.makeUnsafe<Hello | undefined>()
  const lost = Deferred.makeUnsafe<never, ObserverError>()
  const waiting = new Map<number, (reply: Extract<Reply, { id: number }>) => void>()
  let connection: Connection | undefined = undefined
  let nextId = 1

  const socket = yield* Effect.acquireRelease(
    Effect.sync(() => connect(path)),
    (socket) => Effect.sync(() => socket.destroy())
  )
  socket.on("error", () => {})
  socket.on("close", () => {
    Deferred.doneUnsafe(greeting, Effect.undefined)
    Deferred.doneUnsafe(
      lost,
      Effect.fail(new ObserverError({ message: "The node has stopped, or has ended this session." }))
    )
  })
  onMessage(socket, Infinity, (message) => {
    const reply = message as Reply
    if (reply.type === "hello") Deferred.doneUnsafe(greeting, Effect.succeed(reply))
    else if (reply.type === "notice") connection?.onNotice(reply.text, reply.isError)
    else waiting.get(reply.id)?.(reply)
  })

  const heard = yield* Effect.timeoutOption(Deferred.await(greeting), `${greetingSeconds} seconds`)
  if (Option.isNone(heard)) {
    const message = `The node at ${path} did not answer in ${greetingSeconds} s; if it is stopped (Ctrl-Z), continue it with fg.`
    return yield* new ObserverError({ message })
  }
  if (heard.value === undefined) return undefined

  connection = {
    node: heard.value,
    onNotice: () => {},
    lost: Deferred.await(lost),
    ask: (request, receive) =>
      Effect.callback<void, ObserverError>((resume) => {
        const id = nextId++
        waiting.set(id, (reply) => {
          if (reply.type === "output") return receive(reply.output, reply.json)
          waiting.delete(id)
          resume(reply.error === undefined ? Effect.void : Effect.fail(new ObserverError({ message: reply.error })))
        })
        send(socket, { ...request, id })
        return Effect.sync(() => {
          waiting.delete(id)
          send(socket, { type: "cancel", id })
        })
      }).pipe(Effect.raceFirst(Deferred.await(lost)))
  }
  return connection
})

const choose = Effect.fnUntraced(function* ({ folder, likely, howToStart }: Target) {
  for (const candidate of folder === undefined ? likely : [folder]) {
    const connection = yield* open(yield* socketOf(candidate))
    if (connection) return connection
  }
  const answers = yield* Effect.forEach(
    yield* allSockets,
    (path) => Effect.orElseSucceed(open(path), () => undefined),
    {
      concurrency: "unbounded"
    }
  )
  const running = answers.filter((connection) => connection !== undefined)
  if (folder === undefined && running.length === 1) return running[0]!

  const problem =
    folder !== undefined
      ? `No running node has the folder ${realPath(folder)}`
      : running.length > 0
        ? "Several nodes are running"
        : "No node is running"
  const cure =
    running.length > 0
      ? `give --data one of these: ${running
          .map(({ node }) => node.folder)
          .sort()
          .join(", ")}`
      : `start one with: ${howToStart}`
  return yield* new ObserverError({ message: `${problem}; ${cure}` })
})

/** Connects to a running node of this user, until the scope closes. */
export const attach = (target: Target): Effect.Effect<Connection, ObserverError, Scope.Scope> =>
  Effect.filterOrFail(
    choose(target),
    ({ node }) => node.version === version,
    () => new ObserverError({ message: "That node runs another version of Croupier; attach with the same version." })
  )
