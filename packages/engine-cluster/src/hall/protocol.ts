/** Between a node's gateway and a hall. A session carries all of the gateway's links to the hall's rooms, in order. */
import type { Messages } from "@croupier/engine"

/** A gateway numbers its links, counting up. */
export type Outgoing =
  | { readonly link: number; readonly key: string; readonly request: Messages.Request }
  /** The member's process has ended, or has no more use for the link. */
  | { readonly link: number; readonly request: null }

export interface Incoming {
  readonly link: number
  /** `null` if the link is lost. */
  readonly delivery: Messages.Delivery | null
}

export const tickMillis = 500
/** A poll with no news is answered after this many ticks. */
export const ticksPerPoll = 2
/** A gateway that has not polled for this many is taken for lost. */
export const ticksPerSession = 6
