import { Transport } from "@croupier/client"
import type { WebApi } from "@croupier/server"
import { fetchJson, HttpError } from "../common/fetchJson.ts"
import { slot } from "../common/storage.ts"

type Query = Readonly<Record<string, string | number | boolean | undefined>>

interface Answers {
  readonly processes: WebApi.ProcessWindow
  readonly process: WebApi.ProcessDetail
  readonly crashes: ReadonlyArray<WebApi.Report.Crash>
  readonly nodes: ReadonlyArray<WebApi.ClusterNode>
  readonly matches: WebApi.Matches
  readonly replay: WebApi.Replay
}

export interface Api {
  get<Name extends keyof Answers>(name: Name, query: Query, signal: AbortSignal): Promise<Answers[Name]>
  kill(pid: number): Promise<WebApi.Report.Killed>
  /** Goes on until the signal, or until the node goes away. */
  samples(query: Query, signal: AbortSignal, take: (sample: WebApi.Report.Sample) => void): Promise<void>
}

/** Moves the secret from the address bar to this tab's storage. */
const takeSecret = (): string => {
  const saved = slot<string>("sessionStorage", "secret")
  const given = new URLSearchParams(location.search).get("token")?.match(/[\w-]+/)?.[0]
  if (given === undefined) return saved.read() ?? ""
  saved.write(given)
  history.replaceState(null, "", location.pathname + location.hash)
  return given
}

const urlOf = (name: string, query: Query): string => {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]))
  return `observer/api/${name}?${new URLSearchParams(given)}`
}

export const connect = (): Api => {
  const headers = { authorization: `Bearer ${takeSecret()}` }
  return {
    get: (name, query, signal) => fetchJson(urlOf(name, query), { headers, signal }),
    kill: (pid) => fetchJson(urlOf("kill", { pid }), { headers, method: "POST" }),
    async samples(query, signal, take) {
      const response = await fetch(urlOf("samples", query), { headers, signal })
      if (!response.ok) throw new HttpError(response.status, await response.text())
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader()
      const splitter = new Transport.LineSplitter()
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        for (const line of splitter.push(read.value)) take(JSON.parse(line))
      }
    }
  }
}
