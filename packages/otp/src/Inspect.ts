/**
 * A view of a runtime for tools. Everything here is read straight from the runtime, at once, and with no message to the
 * process, so it works on one that is stuck.
 */
import { type Actor, actorOf, messageOf } from "./internal/actor.ts"
import type { ChildInfo } from "./internal/child.ts"
import type { Otp } from "./internal/context.ts"
import type { Event, EventOf, Message, TraceEvent } from "./internal/events.ts"
import { peersOf } from "./internal/links.ts"
import { PlainActor } from "./internal/plainActor.ts"
import type { Runtime } from "./internal/runtime.ts"
import { Server } from "./internal/server.ts"
import * as SmallSet from "./internal/smallSet.ts"
import type { HasPid, Pid } from "./Pid.ts"

export type { Event, EventOf, Message, TraceEvent } from "./internal/events.ts"
export { formatMessage } from "./internal/reports.ts"

type Node = Otp["Service"]

export type Status = "starting" | "idle" | "busy" | "calling" | "suspended" | "stopping" | "dead"

/** What is cheap to know of a process, however many links it has. */
export interface Summary {
  readonly pid: Pid
  readonly label: string
  readonly name: string | undefined
  /** The name given to `GenServer.make`, or `Supervisor`, `Registry`, `Process` and so on. */
  readonly behaviour: string
  readonly type: "worker" | "supervisor"
  readonly status: Status
  readonly parent: Pid | undefined
  readonly mailbox: number
  /** How many messages it has taken. */
  readonly handled: number
}

export interface Info extends Summary {
  readonly trapsExits: boolean
  readonly links: ReadonlyArray<Pid>
  readonly monitors: ReadonlyArray<Pid>
  readonly monitoredBy: ReadonlyArray<Pid>
  /** The message that a server is handling. */
  readonly handling: Message | undefined
  /** The call for whose reply it waits. */
  readonly waitingOn: { readonly pid: Pid; readonly request: string } | undefined
}

export interface Stats {
  readonly processes: number
  readonly names: number
  /** Timers and timeouts that are armed. */
  readonly timers: number
  readonly runQueue: number
  /** Totals since the runtime began. */
  readonly spawned: number
  readonly messages: number
  readonly restarts: number
}

const statusOf = (actor: Actor): Status => {
  if (!actor.alive) return "dead"
  const server = actor instanceof Server ? actor : undefined
  if (server?.starting !== undefined) return "starting"
  if (server?.stopping !== undefined) return "stopping"
  if (server?.suspension !== undefined) return "suspended"
  if (actor.blockedOn !== undefined) return "calling"
  return (actor instanceof PlainActor ? actor.isReceiving : server?.current === undefined) ? "idle" : "busy"
}

/** The living processes, oldest first. The iterator may be kept across ticks, to read a large runtime in slices. */
export const processes = (otp: Node): IterableIterator<Pid> => (otp as Runtime).actors.values()

export const find = (otp: Node, id: number): Pid | undefined => (otp as Runtime).actors.get(id)

/** The applications in start order. One whose root has ended has none. */
export const applications = (otp: Node): ReadonlyArray<{ readonly name: string; readonly root: Pid | undefined }> =>
  Array.from((otp as Runtime).applications, ({ name, root }) => ({ name, root }))

export const stats = (otp: Node): Stats => {
  const { actors, names, deadlines, queue, nextId, handled, restarts } = otp as Runtime
  return {
    processes: actors.size,
    names: names.size,
    timers: deadlines.size,
    runQueue: queue.length,
    spawned: nextId - 1,
    messages: handled,
    restarts
  }
}

export const summary = (process: HasPid): Summary => {
  const actor = actorOf(process)
  const behaviour = actor instanceof Server ? actor.behaviour : undefined
  return {
    pid: actor,
    label: actor.label,
    name: actor.name,
    behaviour: behaviour?.name ?? "Process",
    type: behaviour?.type ?? "worker",
    status: statusOf(actor),
    parent: actor.parent,
    mailbox: actor.mailbox.size,
    handled: actor.handled
  }
}

export const info = (process: HasPid): Info => {
  const actor = actorOf(process)
  const current = actor instanceof Server ? actor.current : undefined
  const call = actor.blockedOn
  return {
    ...summary(actor),
    trapsExits: actor.trapsExits,
    links: peersOf(actor),
    monitors: Array.from(SmallSet.items(actor.monitoring), (watcher) => watcher.pid),
    monitoredBy: Array.from(SmallSet.items(actor.monitoredBy), (watcher) => watcher.owner),
    handling: current && messageOf(current),
    waitingOn: call?.target && { pid: call.target, request: call.name }
  }
}

/** A supervisor's children in start order, as live records; any other process has none. */
export const children = (process: HasPid): Iterable<ChildInfo> => {
  const actor = actorOf(process)
  const running = actor instanceof Server && actor.state !== undefined
  return (running && actor.behaviour.children?.(actor.state as never)) || []
}

/** A server's state, as its `redact` shows it. */
export const state = (process: HasPid): unknown => {
  const actor = actorOf(process)
  return actor instanceof Server ? actor.shownState : undefined
}

/** The oldest `limit` messages that wait in a mailbox. */
export const mailbox = (process: HasPid, limit: number): ReadonlyArray<Message> => {
  const messages: Array<Message> = []
  for (const letter of actorOf(process).mailbox) {
    if (messages.length >= limit) break
    messages.push(messageOf(letter))
  }
  return messages
}

/**
 * Calls `listener` for each event of the given kinds, in the middle of whatever caused it, so it should only take note.
 * One that throws is dropped. The result unsubscribes.
 */
export const subscribe = <Tag extends Event["_tag"]>(
  otp: Node,
  tags: ReadonlyArray<Tag>,
  listener: (event: EventOf<Tag>) => void
): (() => void) => {
  const { events } = otp as Runtime
  for (const tag of tags) events.add(tag, listener)
  return () => tags.forEach((tag) => events.remove(tag, listener))
}

/** Calls `listener` for what one process does, on the same terms as `subscribe`. */
export const trace = (process: HasPid, listener: (event: TraceEvent) => void): (() => void) => {
  const actor = actorOf(process)
  actor.tracers = SmallSet.add(actor.tracers, listener)
  return () => void (actor.tracers = SmallSet.remove(actor.tracers, listener))
}
