import { Inspect, type Pid, type Supervisor } from "@croupier/otp"
import type { TreeRow } from "../Report.ts"
import { living, type Runtime } from "./processes.ts"

type Child = Pick<Supervisor.ChildInfo, "id" | "pid" | "status" | "restarts">
type Rows = Generator<TreeRow | undefined, void>

/** A mailbox this long is shown even in the folded part of a supervisor. */
const backlog = 10

const running = (pid: Pid): Child => ({ id: pid.label, pid, status: "running", restarts: 0 })

function* subtree({ id, pid, status: childStatus, restarts }: Child, depth: number, width: number): Rows {
  if (pid === undefined) {
    const status = childStatus === "restarting" ? "restarting" : "stopped"
    return yield { depth, pid: null, label: id, status, mailbox: 0, restarts }
  }
  const { label, behaviour, type, status, mailbox } = Inspect.summary(pid)
  const isSupervisor = type === "supervisor"
  const strategy = isSupervisor ? (Inspect.state(pid) as { strategy?: string } | undefined)?.strategy : undefined
  yield { depth, pid: pid.id, label, behaviour, strategy, status, mailbox, restarts }
  if (isSupervisor) yield* siblings(Inspect.children(pid), depth + 1, width)
}

/** The first `width` children, then as many again of those in trouble, then one row for all the others. */
function* siblings(children: Iterable<Child | undefined>, depth: number, width: number): Rows {
  const fold = { folded: 0, mailbox: 0, restarts: 0 }
  let shown = 0
  for (const child of children) {
    if (child === undefined) {
      yield
      continue
    }
    const mailbox = child.pid ? Inspect.summary(child.pid).mailbox : 0
    const inTrouble = child.restarts > 0 || mailbox >= backlog
    if (shown < (inTrouble ? 2 * width : width)) {
      shown++
      yield* subtree(child, depth, width)
    } else {
      fold.folded++
      fold.mailbox += mailbox
      fold.restarts += child.restarts
      yield
    }
  }
  if (fold.folded > 0) yield { depth, pid: null, label: `${fold.folded} more`, status: "folded", ...fold }
}

function* unsupervised(otp: Runtime, roots: ReadonlyArray<Pid>): Generator<Child | undefined, void> {
  const ofApplications = new Set(roots.flatMap((root) => [root, Inspect.summary(root).parent]))
  for (const pid of living(otp)) {
    const { parent } = Inspect.summary(pid)
    const supervised = parent !== undefined && Inspect.summary(parent).type === "supervisor"
    yield supervised || ofApplications.has(pid) ? undefined : running(pid)
  }
}

/** The tree under one process, or else every application's tree and then the processes that are in none. */
export function* tree(otp: Runtime, from: Pid | undefined, width: number): Rows {
  if (from !== undefined) {
    const { parent } = Inspect.summary(from)
    let record = running(from)
    for (const child of parent ? Inspect.children(parent) : []) {
      if (child.pid === from) record = child
      yield
    }
    return yield* subtree(record, 0, width)
  }

  const roots = Inspect.applications(otp).flatMap(({ root }) => root ?? [])
  for (const root of roots) yield* subtree(running(root), 0, width)
  let headed = false
  for (const row of siblings(unsupervised(otp, roots), 1, width)) {
    if (row !== undefined && !headed) {
      headed = true
      yield { depth: 0, pid: null, label: "unsupervised", status: "heading", mailbox: 0, restarts: 0 }
    }
    yield row
  }
}
