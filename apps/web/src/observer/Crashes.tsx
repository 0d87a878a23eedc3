import type { VNode } from "preact"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"

export const Crashes = ({ api }: { api: Api }): VNode => {
  const { value: crashes } = usePoll((signal) => api.get("crashes", {}, signal), 1000, [])
  return (
    <section class="panel">
      <header>
        <h2>Crash reports</h2>
      </header>
      {crashes?.length === 0 && <p class="empty">Nothing has crashed since the node started.</p>}
      {crashes?.toReversed().map(({ at, pid, label, reason, lastMessage, state, stack }) => (
        <details key={`${pid} ${at}`} class="crash">
          <summary>
            <time class="muted" dateTime={at}>
              {new Date(at).toLocaleTimeString()}
            </time>{" "}
            <bdi>{label}</bdi> <span class="pid">{`<${pid}>`}</span> <span class="reason">{reason}</span>
          </summary>
          {Object.entries({ "Last message": lastMessage, State: state, Cause: stack ?? reason }).map(
            ([title, text]) =>
              text !== null && (
                <div key={title}>
                  <h3 class="eyebrow">{title}</h3>
                  <pre tabIndex={0}>{text}</pre>
                </div>
              )
          )}
        </details>
      ))}
    </section>
  )
}
