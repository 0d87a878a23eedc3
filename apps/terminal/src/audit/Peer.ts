import { Transport } from "@croupier/client"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { connect, type Socket } from "node:net"
import { TerminalError } from "../TerminalError.ts"
import { Breach, quote } from "./findings.ts"
import type { Loopback } from "./loopback.ts"

/** The server under test. */
export interface Target {
  readonly host: Loopback
  readonly port: number
  /** The server's move clock, in milliseconds. */
  readonly clock: number
  /** How long to wait for a line that is due, in milliseconds. */
  readonly patience: number
}

const maxUnreadLines = 10_000

/** One raw connection, which keeps what it hears until someone reads it. */
export class Peer {
  /** Unread lines, without blank ones or surplus spaces. */
  readonly lines: Array<string> = []
  readonly socket: Socket
  readonly target: Target
  /** How reports name this connection. */
  who = "a new connection"
  closed = false

  constructor(target: Target) {
    this.target = target
    this.socket = connect({ host: target.host, port: target.port, noDelay: true }).setEncoding("utf8")
    const splitter = new Transport.LineSplitter()
    this.socket.on("data", (chunk: string) => {
      for (const line of splitter.push(chunk)) if (line.trim() !== "") this.lines.push(line.trim().replace(/\s+/g, " "))
      if (splitter.overflowed || this.lines.length > maxUnreadLines) this.socket.destroy()
    })
    // A reset is one more way to be hung up on.
    this.socket.on("error", () => {})
    this.socket.on("close", () => (this.closed = true))
  }

  send(line: string | Uint8Array): void {
    this.socket.write(typeof line === "string" ? `${line}\n` : Buffer.concat([line, Buffer.from("\n")]))
  }

  /** The next line, or `undefined` if the server hangs up or stays silent. */
  next(): Effect.Effect<string | undefined> {
    return Effect.map(
      until([this], () => this.lines.length > 0 || this.closed, this.target.patience),
      () => this.lines.shift()
    )
  }

  /** Reads the next line, which must be `wanted` or match it. */
  expect(wanted: string | Pattern, because: string): Effect.Effect<string, Breach> {
    return Effect.flatMap(this.next(), (line) =>
      line !== undefined && fits(wanted, line) ? Effect.succeed(line) : this.breach(spell(wanted), line, because)
    )
  }

  breach(expected: string, line: string | undefined, because: string): Effect.Effect<never, Breach> {
    const silence = this.closed ? "a closed connection" : `nothing for ${this.target.patience / 1000} s`
    return Effect.fail(
      new Breach({ who: this.who, expected, saw: line === undefined ? silence : quote(line), because })
    )
  }
}

export interface Pattern {
  /** As a report shows it, such as `START <id> <card>`. */
  readonly shape: string
  readonly regex: RegExp
}

export const fits = (wanted: string | Pattern, line: string): boolean =>
  typeof wanted === "string" ? wanted === line : wanted.regex.test(line)

export const spell = (wanted: string | Pattern): string => quote(typeof wanted === "string" ? wanted : wanted.shape)

/** Waits until `test` passes, trying it whenever one of the peers hears something. False if `ms` pass first. */
export const until = (peers: ReadonlyArray<Peer>, test: () => boolean, ms: number): Effect.Effect<boolean> =>
  Effect.callback((resume) => {
    if (test()) return resume(Effect.succeed(true))
    const stop = (): void => {
      clearTimeout(timer)
      for (const { socket } of peers) socket.off("data", check).off("close", check)
    }
    const finish = (): void => {
      stop()
      resume(Effect.sync(test))
    }
    const check = (): void => void (test() && finish())
    // Timers run before sockets are polled. More polls, to send and then to hear, keep a stall of ours off the server.
    const poll = (times: number): void => void (times === 0 ? finish() : setImmediate(poll, times - 1))
    const timer = setTimeout(poll, ms, 4)
    for (const { socket } of peers) socket.on("data", check).on("close", check)
    return Effect.sync(stop)
  })

export const dial = Effect.fnUntraced(function* (target: Target): Effect.fn.Return<Peer, TerminalError, Scope.Scope> {
  const peer = yield* Effect.acquireRelease(
    Effect.sync(() => new Peer(target)),
    ({ socket }) => Effect.sync(() => socket.destroy())
  )
  yield* Effect.callback<void, TerminalError>((resume) => {
    peer.socket.once("connect", () => resume(Effect.void))
    peer.socket.once("error", (cause) => {
      const { message } = Transport.unreachable(Transport.tcpUrl(target.host, target.port), cause)
      resume(Effect.fail(new TerminalError({ message })))
    })
  })
  return peer
})

export const greeted = (target: Target): Effect.Effect<Peer, TerminalError | Breach, Scope.Scope> =>
  Effect.tap(dial(target), (peer) => peer.expect("CONNECT", "The server greets each new connection."))

export interface Player {
  readonly peer: Peer
  readonly login: string
}

export const logIn = Effect.fnUntraced(function* (
  target: Target
): Effect.fn.Return<Player, TerminalError | Breach, Scope.Scope> {
  const peer = yield* greeted(target)
  const login = `p${crypto.randomUUID().slice(0, 7)}`
  peer.who = login
  peer.send(`LOGIN ${login}`)
  yield* peer.expect("OK", "A correct LOGIN is confirmed.")
  return { peer, login }
})

export const logInMany = (
  target: Target,
  count: number
): Effect.Effect<ReadonlyArray<Player>, TerminalError | Breach, Scope.Scope> =>
  Effect.replicateEffect(logIn(target), count)
