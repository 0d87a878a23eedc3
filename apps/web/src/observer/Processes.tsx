/** Only the rows in view are asked for and drawn, however many there are. */
import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useRef, useState } from "preact/hooks"
import { classes, count } from "../common/text.ts"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"

/** In pixels, as the style sheet has it. */
const rowHeight = 34
const windowRows = 120
/** The window moves by this many rows at a time, and begins as many above the first in view. */
const stride = 30

const columns: ReadonlyArray<{ order: WebApi.Report.Order; title: string; mostFirst?: boolean }> = [
  { order: "pid", title: "Pid" },
  { order: "label", title: "Label" },
  { order: "behaviour", title: "Behaviour" },
  { order: "status", title: "Status" },
  { order: "mailbox", title: "Mailbox", mostFirst: true },
  { order: "handled", title: "Messages", mostFirst: true }
]

interface Props {
  readonly api: Api
  readonly selected: number | undefined
  readonly onSelect: (pid: number) => void
}

export const Processes = ({ api, selected, onSelect }: Props): VNode => {
  const [sort, setSort] = useState({ order: columns[0]!.order, reversed: false })
  const [filter, setFilter] = useState("")
  const [offset, setOffset] = useState(0)
  const scroller = useRef<HTMLDivElement>(null)
  const { value: table } = usePoll(
    (signal) => api.get("processes", { ...sort, filter, offset, limit: windowRows }, signal),
    1000,
    [sort, filter, offset]
  )
  const toTop = (): void => scroller.current?.scrollTo(0, 0)
  const reachable = table ? Math.min(table.count, table.reach) : 0
  const above = Math.min(table?.offset ?? 0, reachable)
  const below = reachable - above - (table?.rows.length ?? 0)

  return (
    <section class="panel">
      <header>
        <h2>{table ? count(table.count, "process", "processes") : "Processes"}</h2>
        <input
          type="search"
          aria-label="Filter the processes"
          placeholder="Filter by label, behaviour or status"
          value={filter}
          onInput={(event) => {
            setFilter(event.currentTarget.value)
            toTop()
          }}
        />
      </header>
      <div
        class="scroller"
        ref={scroller}
        onScroll={({ currentTarget }) =>
          setOffset(Math.max(0, Math.floor(currentTarget.scrollTop / rowHeight / stride) - 1) * stride)
        }
      >
        <table class="processes" aria-rowcount={reachable + 1}>
          <thead>
            <tr>
              {columns.map(({ order, title, mostFirst = false }) => (
                <th
                  key={order}
                  class={`by-${order}`}
                  aria-sort={
                    order !== sort.order ? undefined : mostFirst === sort.reversed ? "ascending" : "descending"
                  }
                >
                  <button
                    onClick={() => {
                      setSort({ order, reversed: order === sort.order && !sort.reversed })
                      toTop()
                    }}
                  >
                    {title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden="true" style={{ height: `${above * rowHeight}px` }} />
            {table?.rows.map((row, index) => (
              <tr key={row.pid} class={classes(row.pid === selected && "selected")} aria-rowindex={above + index + 2}>
                <td class="by-pid pid">{row.pid}</td>
                <td>
                  <button class="link" onClick={() => onSelect(row.pid)}>
                    <bdi>{row.label}</bdi>
                  </button>
                </td>
                <td class="by-behaviour">{row.behaviour}</td>
                <td class="by-status">{row.status}</td>
                <td class="by-mailbox">{row.mailbox.toLocaleString("en")}</td>
                <td class="by-handled">{row.handled.toLocaleString("en")}</td>
              </tr>
            ))}
            <tr aria-hidden="true" style={{ height: `${below * rowHeight}px` }} />
          </tbody>
        </table>
      </div>
      {table && table.count > reachable && (
        <p class="muted small">
          The first {reachable.toLocaleString("en")} are listed. Sort or filter to find the others.
        </p>
      )}
    </section>
  )
}
