import * as Effect from "effect/Effect"
import type { Tracer } from "./actor.ts"
import type { TraceEvent } from "./events.ts"
import { formatMessage, log, show } from "./reports.ts"
import type { Server } from "./server.ts"
import * as SmallSet from "./smallSet.ts"

export type Hook = (event: TraceEvent) => void

export interface Statistics {
  /** How long they have been on. */
  readonly millis: number
  /** Messages taken from the mailbox, and replies sent. Sys requests are not counted. */
  readonly messagesIn: number
  readonly messagesOut: number
}

const describeEvent = (event: TraceEvent): string => {
  switch (event._tag) {
    case "Received":
      return `got ${formatMessage(event.message)}`
    case "Replied":
      return `replied ${show(event.value)}${event.to ? ` to ${event.to}` : ""}`
    case "Handled":
      return `has the state ${show(event.state)}`
  }
}

/** What Sys has switched on in one server. Each aid is one of the server's tracers, so that with none it costs nothing. */
class Debug {
  private readonly server: Server
  private readonly tracers = new Map<Hook | "trace" | "statistics" | "log", Tracer>()
  private counts: { readonly since: number; readonly handled: number; system: number; out: number } | undefined
  private events: Array<TraceEvent> = []
  private logLength = 0

  constructor(server: Server) {
    this.server = server
  }

  get tracing(): boolean {
    return this.tracers.has("trace")
  }

  get statistics(): Statistics | undefined {
    const { counts, server } = this
    if (counts === undefined) return undefined
    return {
      millis: server.runtime.deadlines.now() - counts.since,
      messagesIn: server.handled - counts.handled - counts.system,
      messagesOut: counts.out
    }
  }

  get log(): ReadonlyArray<TraceEvent> {
    return this.events.slice(-this.logLength)
  }

  setTracing(enabled: boolean): void {
    const { server } = this
    const print: Hook = (event) => log(server, Effect.logInfo(`${server.label} ${server} ${describeEvent(event)}`))
    this.set("trace", enabled ? withoutSys(print) : undefined)
  }

  setCounting(enabled: boolean): void {
    const counts = { since: this.server.runtime.deadlines.now(), handled: this.server.handled, system: 0, out: 0 }
    const count: Tracer = (event) => {
      if (isSys(event)) counts.system++
      else if (event._tag === "Replied") counts.out++
    }
    this.counts = enabled ? counts : undefined
    this.set("statistics", enabled ? count : undefined)
  }

  setLogLength(length: number): void {
    const enabled = length >= 1
    this.events = enabled ? [...this.log] : []
    this.logLength = length
    const keep: Hook = (event) => {
      if (this.events.push(event) >= 2 * length) this.events = [...this.log]
    }
    this.set("log", enabled ? withoutSys(keep) : undefined)
  }

  install(hook: Hook): void {
    this.set(hook, withoutSys(hook))
  }

  remove(hook: Hook): void {
    this.set(hook, undefined)
  }

  clear(): void {
    for (const key of this.tracers.keys()) this.set(key, undefined)
    this.counts = undefined
    this.events = []
  }

  private set(key: Hook | "trace" | "statistics" | "log", tracer: Tracer | undefined): void {
    const { server, tracers } = this
    const previous = tracers.get(key)
    if (previous !== undefined) server.tracers = SmallSet.remove(server.tracers, previous)
    if (tracer === undefined) return void tracers.delete(key)
    tracers.set(key, tracer)
    server.tracers = SmallSet.add(server.tracers, tracer)
  }
}

const isSys = (event: TraceEvent): boolean => event._tag === "Received" && event.message.kind === "system"

const withoutSys =
  (hook: Hook): Tracer =>
  (event) => {
    if (!isSys(event)) hook(event)
  }

export type { Debug }

export const debugOf = (server: Server): Debug => {
  const { debugged } = server.runtime
  const debug = debugged.get(server) ?? new Debug(server)
  debugged.set(server, debug)
  return debug
}
