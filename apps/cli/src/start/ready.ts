/** What `start` prints once every port is open. */
import { Protocol } from "@croupier/client"
import { dialects } from "@croupier/games"
import type { Listening, WebOptions } from "@croupier/server"
import { resolve } from "node:path"
import { defaultData } from "../flags.ts"
import { hint } from "../hint.ts"

/** The address at which this machine reaches a server that listens on `host`. */
export const localAddress = (host: string): string => ({ "0.0.0.0": "127.0.0.1", "::": "::1" })[host] ?? host

const aligned = (rows: ReadonlyArray<readonly [string, string]>): Array<string> => {
  const width = Math.max(...rows.map(([first]) => first.length))
  return rows.map(([first, second]) => `  ${first.padEnd(width)}  ${second}`)
}

export interface Started {
  /** The game to suggest, and all that the native port serves. */
  readonly featured: string
  readonly games: ReadonlyArray<string>
  readonly data: string
  readonly demo: boolean
  readonly web: WebOptions | undefined
}

const browserLines = ({ host, web }: Listening, options: WebOptions | undefined): Array<string> => {
  if (web === undefined) return []
  const local = localAddress(host)
  const base = options?.publicUrl ?? new URL(`http://${local.includes(":") ? `[${local}]` : local}:${web.port}`)
  const home = base.origin + base.pathname.replace(/\/?$/, "/")
  const links: Array<readonly [string, string]> = [
    ...(options?.static === undefined ? [] : [["Your pages", home] as const]),
    ["Play", options?.static === undefined ? home : `${home}play`],
    ["Dashboard (secret)", `${home}observer?token=${web.secret}`]
  ]
  return ["Or in a browser:", "", ...aligned(links), ""]
}

export const readyMessage = (server: Listening, { featured, games, data, demo, web }: Started): string => {
  const { host, ports } = server
  const local = localAddress(host)
  const { native, rpsls } = ports
  const at = (port: number): string => (host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`)
  const where = local === "127.0.0.1" ? [] : ["--host", local]
  if (native !== undefined && native !== Protocol.defaultPort) where.push("--port", String(native))
  const folder = data === defaultData ? [] : ["--data", resolve(data)]

  const tries: Array<readonly [string, string]> = []
  if (native !== undefined) tries.push([hint("play", featured, ...where), "# play against bots"])
  tries.push([hint("repl", ...folder), demo ? "# then: tree, kill love-letter/demo" : "# then: tree"])
  if (rpsls !== undefined) tries.push([hint("client", local, String(rpsls)), "# in two terminals"])

  const open: Array<readonly [string, string]> = dialects.flatMap(({ name, game }) =>
    ports[name] === undefined ? [] : [[at(ports[name]), game.title] as const]
  )
  if (native !== undefined) open.push([at(native), `Native protocol: ${games.join(", ")}`])
  if (server.web !== undefined) open.push([at(server.web.port), "HTTP, and the native protocol at /ws"])
  if (server.cluster !== undefined) open.push([server.cluster, "The cluster's other nodes"])
  return [
    "Croupier is ready. In another terminal, try:",
    "",
    ...aligned(tries),
    "",
    ...browserLines(server, web),
    ...(open.length === 0 ? [] : ["Listening on:", "", ...aligned(open), ""]),
    `The journal is in ${data}.${demo ? " Bots are playing in the rooms named demo." : ""} Ctrl-C stops the node.`
  ].join("\n")
}
