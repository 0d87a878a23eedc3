import type { Reason } from "./Reason.ts"

declare const PidVariance: unique symbol
declare const MonitorBrand: unique symbol
declare const ViaBrand: unique symbol

/**
 * A process that accepts messages of type `Message`. `SendError` is what sending to it can fail with: `MailboxFull`
 * for a bounded mailbox that fails, and otherwise nothing. Pids compare by identity.
 */
export interface Pid<in Message = never, out SendError = unknown> {
  readonly [PidVariance]: (message: Message) => SendError
  /** Unique on its runtime, and never reused. */
  readonly id: number
  /** What tools call the process: its `label` option, else its name, else its behaviour. */
  readonly label: string
  /** The pid itself, so that a pid and a server's client are interchangeable. */
  readonly pid: Pid<Message, SendError>
}

/** A pid, or anything that carries one, such as a started server. */
export interface HasPid<in Message = never, out SendError = unknown> {
  readonly pid: Pid<Message, SendError>
}

/** A name held in a Registry. See `Registry.via`. */
export interface Via {
  readonly [ViaBrand]: true
}

export type Name = string | Via

/** Any way of saying which process is meant. */
export type Address = HasPid | Name

/** Identifies one call of `Process.monitor`. */
export interface Monitor {
  readonly [MonitorBrand]: true
  readonly pid: Pid
}

/** What a process that traps exits receives in place of an exit signal. `from` is missing if no process sent it. */
export interface Exit {
  readonly _tag: "Exit"
  readonly from: Pid | undefined
  readonly reason: Reason
}

/** What a process receives when a process that it monitors ends. */
export interface Down {
  readonly _tag: "Down"
  readonly monitor: Monitor
  readonly pid: Pid
  readonly reason: Reason
}

/** The messages that the runtime itself may put in any mailbox. */
export type Signal = Exit | Down

export type WhenFull = "wait" | "drop" | "fail"

/** Bounds a mailbox. Signals, Sys requests and timers always get through. */
export interface MailboxOptions<out Policy extends WhenFull = WhenFull> {
  readonly capacity: number
  readonly whenFull: Policy
}
