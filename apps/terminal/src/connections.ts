import { type Client, connect, type ConnectOptions, Protocol, Transport } from "@croupier/client"
import type { Dialect } from "@croupier/game-kit"
import { dialects } from "@croupier/games"
import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import { attempt, TerminalError } from "./TerminalError.ts"

export interface Address {
  readonly host: string
  readonly port: number
}

const depart = async (client: Client): Promise<void> => {
  const impatience = setTimeout(client.close, 1000)
  // A seat that cannot be given up now is freed when its hold ends.
  if (client.snapshot.status === "connected") await client.leave().catch(() => {})
  clearTimeout(impatience)
  client.close()
}

/** A native client that gives up its seat when the scope closes, so that nobody is left waiting for it. */
export const nativeClient = (
  { host, port }: Address,
  options: ConnectOptions
): Effect.Effect<Client, TerminalError, Scope.Scope> =>
  Effect.acquireRelease(
    attempt((signal) => connect(Transport.tcpUrl(host, port), { ...options, signal })),
    (client) => Effect.promise(() => depart(client)),
    { interruptible: true }
  )

/** A connection to a server of any of the three protocols. */
export interface Wire {
  readonly protocol: Dialect.Dialect | "native"
  /** The next line that is not blank, from the first one on; `undefined` once the server has hung up. */
  readonly next: Effect.Effect<string | undefined>
  send(line: string): void
  close(): void
}

const greetingWait = 10

/** A server may put a banner before its greeting. */
const bannerLines = 20

const recognise = (line: string): Wire["protocol"] | undefined =>
  line.trim() === Protocol.greeting ? "native" : dialects.find(({ client }) => client.recognises(line))

/** Connects, and tells the protocol from the greeting. */
export const openWire = Effect.fnUntraced(function* ({
  host,
  port
}: Address): Effect.fn.Return<Wire, TerminalError, Scope.Scope> {
  const url = Transport.tcpUrl(host, port)
  const lines = yield* Queue.unbounded<string, Cause.Done>()
  const hear = (line: string): void => void (line.trim() !== "" && Queue.offerUnsafe(lines, line))
  let failure: Error | undefined
  const closed = (error: Error | undefined, rest: string): void => {
    failure = error
    hear(rest)
    Queue.endUnsafe(lines)
  }
  const transport = yield* Effect.acquireRelease(
    attempt(async () => Transport.open(url, { line: hear, closed })),
    (transport) => Effect.sync(transport.close)
  )
  const take = Effect.orElseSucceed(Queue.take(lines), () => undefined)

  const opening: Array<string> = []
  const greeted = Effect.gen(function* () {
    while (opening.length < bannerLines) {
      const line = yield* take
      if (line === undefined) return undefined
      opening.push(line)
      const protocol = recognise(line)
      if (protocol !== undefined) return protocol
    }
    return undefined
  })
  const protocol = yield* Effect.timeoutOrElse(greeted, {
    duration: `${greetingWait} seconds`,
    orElse: () => Effect.sync(() => void (failure = new Error(`no greeting came in ${greetingWait} s`)))
  })
  if (protocol !== undefined) {
    const next = Effect.suspend(() => (opening.length > 0 ? Effect.succeed(opening.shift()) : take))
    return { protocol, next, send: transport.send, close: transport.close }
  }
  return yield* new TerminalError({
    message:
      opening[0] === undefined
        ? Transport.unreachable(url, failure).message
        : `${host}:${port} said "${opening[0].slice(0, 200)}", which is the greeting of no protocol that Croupier speaks.`
  })
})
