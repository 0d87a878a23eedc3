import type { WebApi } from "@croupier/server"
import type { VNode } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import { Confirm } from "../common/Confirm.tsx"
import { HttpError } from "../common/fetchJson.ts"
import { count } from "../common/text.ts"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"

type Select = (pid: number | undefined) => void

const Refs = ({ title, refs, onSelect }: { title: string; refs: WebApi.ProcessDetail["links"]; onSelect: Select }) =>
  refs.count === 0 ? null : (
    <>
      <h3 class="eyebrow">{title}</h3>
      <ul class="refs">
        {refs.first.map(({ pid, label }, index) => (
          <li key={index}>
            <button class="link" onClick={() => onSelect(pid)}>
              <bdi>{label}</bdi> <span class="pid">{`<${pid}>`}</span>
            </button>
          </li>
        ))}
        {refs.count > refs.first.length && (
          <li class="muted">and {(refs.count - refs.first.length).toLocaleString("en")} more</li>
        )}
      </ul>
    </>
  )

const aftermath = ({ label, pid, outcome, newPid, alsoExited }: WebApi.Report.Killed): string => {
  const sequel = {
    restarted: `It was restarted as <${newPid}>.`,
    restarting: "It will be restarted after a pause.",
    supervisorGaveUp: "Its supervisor gave up.",
    notRestarted: "It was not restarted."
  }[outcome]
  const others = alsoExited.count === 0 ? "" : ` ${count(alsoExited.count, "other")} went down with it.`
  return `Killed ${label} <${pid}>. ${sequel}${others}`
}

interface Props {
  readonly api: Api
  readonly pid: number
  readonly onSelect: Select
}

export const ProcessPanel = ({ api, pid, onSelect }: Props): VNode => {
  const { value, error } = usePoll((signal) => api.get("process", { pid }, signal), 1000, [pid])
  const [doomed, setDoomed] = useState<WebApi.ProcessDetail>()
  const [news, setNews] = useState<{ readonly about: number; readonly text: string }>()
  const panel = useRef<HTMLElement>(null)
  useLayoutEffect(() => panel.current?.focus({ preventScroll: true }), [pid])
  const process = value?.pid === pid ? value : undefined
  const ended = error instanceof HttpError && error.status === 404

  const kill = (victim: number): Promise<void> =>
    api.kill(victim).then(
      (killed) => {
        setNews({ about: killed.newPid ?? victim, text: aftermath(killed) })
        onSelect(killed.newPid ?? victim)
      },
      (failure: Error) => setNews({ about: victim, text: failure.message })
    )

  return (
    <aside class="panel detail" aria-label="The selected process" tabIndex={-1} ref={panel}>
      <header>
        <h2>
          <bdi>{process?.label}</bdi> <span class="pid">{`<${pid}>`}</span>
        </h2>
        <button class="button danger" disabled={ended || !process} onClick={() => setDoomed(process)}>
          Kill…
        </button>
        <button class="icon-button" aria-label="Close" onClick={() => onSelect(undefined)}>
          ✕
        </button>
      </header>
      <div role="status">
        {news?.about === pid && <p class="note">{news.text}</p>}
        {ended && <p class="alert">This process has ended.</p>}
      </div>
      {process && (
        <>
          <dl>
            {Object.entries({
              Behaviour: process.behaviour + (process.trapsExits ? ", traps exits" : ""),
              Name: process.name,
              Status: ended ? "ended" : process.status,
              Handling: process.handling,
              "Waits for": process.waitingOn && `${process.waitingOn.request} from ${process.waitingOn.label}`,
              Messages: `${process.handled.toLocaleString("en")} handled`
            }).map(
              ([term, text]) =>
                text !== null && (
                  <div key={term}>
                    <dt>{term}</dt>
                    <dd>{text}</dd>
                  </div>
                )
            )}
          </dl>
          {process.state !== null && (
            <>
              <h3 class="eyebrow">State</h3>
              <pre tabIndex={0}>{process.state}</pre>
            </>
          )}
          <h3 class="eyebrow">Mailbox</h3>
          <p class="muted">{process.mailbox === 0 ? "Empty" : `${count(process.mailbox, "message")}, oldest first`}</p>
          {process.messages.length > 0 && <pre tabIndex={0}>{process.messages.join("\n")}</pre>}
          <Refs title="Links" refs={process.links} onSelect={onSelect} />
          <Refs title="Monitors" refs={process.monitors} onSelect={onSelect} />
          <Refs title="Monitored by" refs={process.monitoredBy} onSelect={onSelect} />
        </>
      )}
      {doomed && (
        <Confirm
          title={`Kill ${doomed.label}?`}
          action="Kill"
          onAnswer={(yes) => {
            setDoomed(undefined)
            if (yes) void kill(doomed.pid)
          }}
        >
          {doomed.type === "supervisor"
            ? "Everything under it ends with it. If it is the root, the node stops."
            : "It ends at once, and its supervisor decides whether to start another."}
        </Confirm>
      )}
    </aside>
  )
}
