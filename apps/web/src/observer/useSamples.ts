import type { WebApi } from "@croupier/server"
import { useEffect, useState } from "preact/hooks"
import { HttpError } from "../common/fetchJson.ts"
import type { Api } from "./api.ts"

export interface Point extends Pick<WebApi.Report.Sample, "stats" | "messagesPerSecond" | "longestDelayMillis"> {
  readonly at: number
}

export interface Live {
  readonly status: "connecting" | "live" | "offline" | "locked"
  readonly sample?: WebApi.Report.Sample
  readonly points: ReadonlyArray<Point>
}

/** Which part of the tree to sample, and how many children of each supervisor. */
export interface Scope {
  readonly from?: number | undefined
  readonly width: number
}

const chartMillis = 60_000

/** Follows the node while the tab is in view. `onGone` hears that the scope's process has ended. */
export const useSamples = (api: Api, { from, width }: Scope, onGone: () => void): Live => {
  const [live, setLive] = useState<Live>({ status: "connecting", points: [] })
  useEffect(() => {
    let stop = new AbortController()
    let retry: number | undefined
    const take = (sample: WebApi.Report.Sample): void => {
      const { stats, messagesPerSecond, longestDelayMillis, tree } = sample
      const at = Date.now()
      if (from !== undefined && tree[0]?.status === "dead") onGone()
      setLive(({ points }) => ({
        status: "live",
        sample,
        points: [
          ...points.filter((point) => point.at > at - chartMillis),
          { at, stats, messagesPerSecond, longestDelayMillis }
        ]
      }))
    }
    const halt = (): void => {
      stop.abort()
      clearTimeout(retry)
    }
    const follow = async (): Promise<void> => {
      halt()
      if (document.hidden) return
      const { signal } = (stop = new AbortController())
      const ended: unknown = await api.samples({ from, width }, signal, take).catch((error) => error)
      const status = ended instanceof HttpError ? ended.status : undefined
      if (signal.aborted) return
      if (status === 404 && from !== undefined) return onGone()
      setLive((last) => ({ ...last, status: status === 401 ? "locked" : "offline" }))
      if (status !== 401) retry = window.setTimeout(follow, 1000)
    }
    void follow()
    document.addEventListener("visibilitychange", follow)
    return () => {
      halt()
      document.removeEventListener("visibilitychange", follow)
    }
  }, [from, width])
  return live
}
