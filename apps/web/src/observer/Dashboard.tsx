import type { VNode } from "preact"
import { useEffect, useState } from "preact/hooks"
import { Masthead } from "../common/Masthead.tsx"
import { capitalised, classes, count } from "../common/text.ts"
import { usePoll } from "../common/usePoll.ts"
import type { Api } from "./api.ts"
import { Charts } from "./Charts.tsx"
import { Crashes } from "./Crashes.tsx"
import { Matches } from "./Matches.tsx"
import { Nodes } from "./Nodes.tsx"
import { Processes } from "./Processes.tsx"
import { ProcessPanel } from "./ProcessPanel.tsx"
import { Replay } from "./Replay.tsx"
import { narrow, Tree } from "./Tree.tsx"
import { type Live, type Scope, useSamples } from "./useSamples.ts"

const useHash = (): ReadonlyArray<string> => {
  const [hash, setHash] = useState(location.hash)
  useEffect(() => {
    const follow = (): void => setHash(location.hash)
    addEventListener("hashchange", follow)
    return () => removeEventListener("hashchange", follow)
  }, [])
  return hash.slice(1).split("/")
}

interface Props {
  readonly api: Api
  readonly live: Live
  readonly scope: Scope
  readonly onScope: (scope: Scope) => void
}

const Views = ({ api, live: { sample, points }, scope, onScope }: Props): VNode => {
  const [asked, match] = useHash()
  const [selected, setSelected] = useState<number>()
  const { value: nodes = [] } = usePoll((signal) => api.get("nodes", {}, signal), 3000, [])
  const tabs = ["tree", "processes", "crashes", "matches", ...(nodes.length > 0 ? ["nodes"] : [])]
  const tab = tabs.find((name) => name === asked) ?? "tree"
  const crashes = sample?.stats.crashes ?? 0
  const detailed = selected !== undefined && (tab === "tree" || tab === "processes")
  return (
    <main class="dashboard">
      {!match && <Charts points={points} />}
      <nav aria-label="Views">
        {tabs.map((name) => (
          <a key={name} href={`#${name}`} aria-current={name === tab ? "page" : undefined}>
            {capitalised(name)}
            {name === "crashes" && crashes > 0 && <span class="badge bad">{crashes.toLocaleString("en")}</span>}
          </a>
        ))}
      </nav>
      <div class={classes("views", detailed && "detailed")}>
        {tab === "tree" && <Tree rows={sample?.tree ?? []} {...{ selected, scope, onScope }} onSelect={setSelected} />}
        {tab === "processes" && <Processes api={api} selected={selected} onSelect={setSelected} />}
        {tab === "crashes" && <Crashes api={api} />}
        {tab === "matches" && (match ? <Replay key={match} api={api} id={match} /> : <Matches api={api} />)}
        {tab === "nodes" && <Nodes nodes={nodes} />}
        {detailed && <ProcessPanel api={api} pid={selected} onSelect={setSelected} />}
      </div>
    </main>
  )
}

export const Dashboard = ({ api }: { api: Api }): VNode => {
  const [scope, setScope] = useState<Scope>({ width: narrow })
  const live = useSamples(api, scope, () => setScope({ width: narrow }))
  const { status, sample } = live
  return (
    <>
      <Masthead home="play">
        <h1 class="observer-title">Observer</h1>
        {status !== "locked" && (
          <p class="totals">
            {sample && (
              <span class="muted small">
                {count(sample.stats.processes, "process", "processes")} · {count(sample.stats.restarts, "restart")}
              </span>
            )}
            <span role="status" class={classes("badge", status === "live" && "good", status === "offline" && "bad")}>
              {status}
            </span>
          </p>
        )}
      </Masthead>
      {status === "locked" && (
        <main class="notice">
          <h2>This page needs the secret link</h2>
          <p>
            It shows every hand. Open the link that <code>croupier start</code> printed; there is a new one each time
            the node starts.
          </p>
        </main>
      )}
      {status !== "locked" && sample && <Views api={api} live={live} scope={scope} onScope={setScope} />}
    </>
  )
}
