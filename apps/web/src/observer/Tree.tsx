import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useRef, useState } from "preact/hooks"
import { classes, count } from "../common/text.ts"
import type { Scope } from "./useSamples.ts"

type Row = WebApi.Report.TreeRow

export const narrow = 12
const wide = 200

interface Shared {
  readonly rows: ReadonlyArray<Row>
  readonly selected: number | undefined
  readonly onSelect: (pid: number) => void
  readonly scope: Scope
  readonly onScope: (scope: Scope) => void
}

/** The rows directly under the row at `parent`, or with -1 the roots. */
const childrenOf = (rows: ReadonlyArray<Row>, parent: number): Array<number> => {
  const depth = (rows[parent]?.depth ?? -1) + 1
  const children: Array<number> = []
  for (let index = parent + 1; index < rows.length && rows[index]!.depth >= depth; index++) {
    if (rows[index]!.depth === depth) children.push(index)
  }
  return children
}

const Counts = ({ row: { mailbox, restarts } }: { row: Row }): VNode => (
  <>
    {mailbox > 0 && <span class="badge warn">{mailbox.toLocaleString("en")} queued</span>}
    {restarts > 0 && <span class="badge bad">{count(restarts, "restart")}</span>}
  </>
)

const Branch = ({ index, parent, ...shared }: Shared & { index: number; parent: Row | undefined }): VNode => {
  const { rows, selected, onSelect, scope, onScope } = shared
  const row = rows[index]!
  const { pid, label, status, strategy, behaviour } = row
  const children = childrenOf(rows, index)
  const [open, setOpen] = useState(true)
  // It keeps its place in the drawing across a restart, so another pid there means that one has just happened.
  const firstPid = useRef(pid)

  if (status === "folded") {
    const widest = scope.width === wide
    return (
      <li>
        <button
          class="process fold"
          disabled={widest}
          onClick={() => onScope({ from: parent?.pid ?? undefined, width: wide })}
        >
          {row.folded?.toLocaleString("en")} more{widest && ", under Processes"}
          <Counts row={row} />
        </button>
      </li>
    )
  }
  return (
    <li>
      <div class="joint">
        <button
          class={classes("process", status, behaviour?.endsWith("Supervisor") && "supervisor")}
          disabled={pid === null}
          aria-pressed={pid === selected}
          title={`${label}: ${[strategy ?? behaviour, status].filter(Boolean).join(", ")}`}
          onClick={() => onSelect(pid!)}
        >
          {pid !== firstPid.current && <span key={pid} class="flash" />}
          <bdi>{label}</bdi> <span class="pid">{pid === null ? status !== "heading" && status : `<${pid}>`}</span>
          {status === "suspended" && <span class="badge warn">suspended</span>}
          <Counts row={row} />
        </button>
        {children.length > 0 && (
          <button
            class="toggle"
            aria-expanded={open}
            aria-label={`Children of ${label}`}
            onClick={() => setOpen(!open)}
          >
            {open ? "−" : "+"}
          </button>
        )}
      </div>
      {open && children.length > 0 && <Branches indices={children} parent={row} {...shared} />}
    </li>
  )
}

const Branches = ({
  indices,
  ...rest
}: Shared & { indices: ReadonlyArray<number>; parent: Row | undefined }): VNode => {
  const seen = new Map<string, number>()
  return (
    <ul>
      {indices.map((index) => {
        const { label, status } = rest.rows[index]!
        const name = status === "folded" ? "" : label
        seen.set(name, (seen.get(name) ?? 0) + 1)
        return <Branch key={`${seen.get(name)} ${name}`} index={index} {...rest} />
      })}
    </ul>
  )
}

export const Tree = (props: Shared): VNode => (
  <section class="panel">
    <header>
      <h2>Supervision tree</h2>
      {props.scope.width !== narrow && (
        <button class="button" onClick={() => props.onScope({ width: narrow })}>
          Back to the whole tree
        </button>
      )}
    </header>
    <div class="tree">
      <Branches indices={childrenOf(props.rows, -1)} parent={undefined} {...props} />
    </div>
  </section>
)
