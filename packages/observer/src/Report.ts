/** What the observer tells of a node. All of it is plain JSON, and its strings are raw: escape them to show them. */
import type { Inspect } from "@croupier/otp"

export interface Ref {
  readonly pid: number
  readonly label: string
}

export interface Process extends Ref {
  readonly behaviour: string
  readonly type: "worker" | "supervisor"
  readonly status: Inspect.Status
  readonly mailbox: number
  /** How many messages it has taken. */
  readonly handled: number
  readonly parent: number | null
}

/** The first few of a list that may be long. */
export interface Some<A> {
  readonly count: number
  readonly first: ReadonlyArray<A>
}

export interface Info extends Process {
  readonly name: string | null
  readonly trapsExits: boolean
  readonly links: Some<Ref>
  readonly monitors: Some<Ref>
  readonly monitoredBy: Some<Ref>
  readonly handling: string | null
  readonly waitingOn: (Ref & { readonly request: string }) | null
}

/** A line of the tree, parents first. A row with no pid is a child that is not running, a heading or a fold. */
export interface TreeRow {
  readonly depth: number
  readonly pid: number | null
  readonly label: string
  readonly status: Inspect.Status | "restarting" | "stopped" | "heading" | "folded"
  readonly behaviour?: string | undefined
  readonly strategy?: string | undefined
  /** For a fold, these are the totals of the `folded` children that it stands for. */
  readonly mailbox: number
  readonly restarts: number
  readonly folded?: number | undefined
}

export interface TreeNode extends Omit<TreeRow, "depth"> {
  readonly children: Array<TreeNode>
}

export interface Crash extends Ref {
  /** An ISO 8601 time. */
  readonly at: string
  readonly reason: string
  readonly stack: string | null
  readonly lastMessage: string | null
  readonly state: string | null
}

export interface Stats extends Inspect.Stats {
  readonly crashes: number
  /** How often a handler held the event loop for too long. */
  readonly stalls: number
  readonly uptimeSeconds: number
  readonly heapBytes: number
  readonly rssBytes: number
  /** The application's own figures. */
  readonly gauges: Readonly<Record<string, number>>
}

export interface Load extends Process {
  /** Messages a second, since the last sample. */
  readonly rate: number
}

export interface Sample {
  readonly stats: Stats
  readonly messagesPerSecond: number
  /** Of one core. */
  readonly cpuPercent: number
  readonly longestDelayMillis: number
  readonly tree: ReadonlyArray<TreeRow>
  readonly busiest: ReadonlyArray<Load>
  readonly fullest: ReadonlyArray<Load>
  readonly lastCrash: Crash | null
}

export interface Trace {
  readonly at: string
  readonly event: "received" | "replied" | "state" | "skipped" | "exited"
  readonly text: string
}

/** A kill, and what followed from it. */
export interface Killed extends Ref {
  readonly outcome: "restarted" | "restarting" | "supervisorGaveUp" | "notRestarted"
  readonly newPid: number | null
  /** Those that its links brought down. */
  readonly alsoExited: Some<Ref>
  /** The new processes of any others that were restarted with it. */
  readonly alsoRestarted: Some<Ref>
}

const ascending =
  <Key extends keyof Process>(key: Key) =>
  (a: Process, b: Process): number =>
    a[key]! < b[key]! ? -1 : a[key]! > b[key]! ? 1 : a.pid - b.pid

/** The orders in which processes can be listed. Counts go from most to least. */
export const orders: Readonly<
  Record<"pid" | "label" | "behaviour" | "status" | "mailbox" | "handled", (a: Process, b: Process) => number>
> = {
  pid: ascending("pid"),
  label: ascending("label"),
  behaviour: ascending("behaviour"),
  status: ascending("status"),
  mailbox: (a, b) => b.mailbox - a.mailbox || a.pid - b.pid,
  handled: (a, b) => b.handled - a.handled || a.pid - b.pid
}

export type Order = keyof typeof orders

/** The rows of a tree as its roots, each with its `children`. */
export const nest = (rows: Iterable<TreeRow>): Array<TreeNode> => {
  const roots: Array<TreeNode> = []
  const siblingsAt = [roots]
  for (const { depth, ...row } of rows) {
    const node: TreeNode = { ...row, children: [] }
    siblingsAt[depth]!.push(node)
    siblingsAt[depth + 1] = node.children
  }
  return roots
}
