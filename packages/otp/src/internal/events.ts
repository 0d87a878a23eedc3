import type { Pid } from "../Pid.ts"
import type { Reason } from "../Reason.ts"

/** A message as tools show it. For a call or a cast, `name` is the handler and `body` its arguments. */
export interface Message {
  readonly kind: "info" | "signal" | "cast" | "call" | "system" | "init" | "continue" | "timeout"
  readonly name: string
  readonly body: unknown
}

/** What a traced process does. Only servers reply and have a state. */
export type TraceEvent =
  | { readonly _tag: "Received"; readonly message: Message }
  | { readonly _tag: "Replied"; readonly to: Pid | undefined; readonly value: unknown }
  | { readonly _tag: "Handled"; readonly state: unknown }

/** What happens on a runtime. */
export type Event =
  | { readonly _tag: "Spawned"; readonly pid: Pid }
  | { readonly _tag: "Exited"; readonly pid: Pid; readonly reason: Reason }
  | {
      readonly _tag: "Crashed"
      readonly pid: Pid
      readonly reason: Reason
      readonly lastMessage: Message | undefined
      /** As the server's `redact` shows it. */
      readonly state: unknown
    }
  | {
      readonly _tag: "Restarted"
      readonly supervisor: Pid
      readonly child: string
      readonly previous: Pid | undefined
      readonly pid: Pid
    }
  | { readonly _tag: "GaveUp"; readonly supervisor: Pid; readonly child: string; readonly reason: Reason }
  | {
      readonly _tag: "Stalled"
      /** One, unless the runtime was so busy that it timed handlers in groups. */
      readonly suspects: ReadonlyArray<{ readonly pid: Pid; readonly handler: string }>
      readonly millis: number
    }

export type EventOf<Tag extends Event["_tag"]> = Extract<Event, { readonly _tag: Tag }>

/** Listeners are kept by tag, so that an event nobody wants is never built. */
export class Events {
  private readonly listeners = new Map<Event["_tag"], Set<(event: never) => void>>()

  wants(tag: Event["_tag"]): boolean {
    return this.listeners.size > 0 && this.listeners.has(tag)
  }

  emit(event: Event): void {
    for (const listener of this.listeners.get(event._tag) ?? []) {
      try {
        listener(event as never)
      } catch {
        // Events are emitted in the middle of an exit, which a faulty listener must not cut short.
        this.remove(event._tag, listener)
      }
    }
  }

  add(tag: Event["_tag"], listener: (event: never) => void): void {
    this.listeners.set(tag, (this.listeners.get(tag) ?? new Set()).add(listener))
  }

  remove(tag: Event["_tag"], listener: (event: never) => void): void {
    const listeners = this.listeners.get(tag)
    if (listeners?.delete(listener) && listeners.size === 0) this.listeners.delete(tag)
  }
}
