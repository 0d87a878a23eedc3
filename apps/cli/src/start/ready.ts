/** What `start` prints once every port is open. */
import { Protocol } from "@croupier/client"
import { dialects } from "@croupier/games"
import type { Listening } from "@croupier/server"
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
}

export const readyMessage = ({ host, ports }: Listening, { featured, games, data, demo }: Started): string => {
  const local = localAddress(host)
  const { native, rpsls } = ports
  const at = (port: number): string => (host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`)
  const where = [...(local === "127.0.0.1" ? [] : ["--host", local])]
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
  return [
    "Croupier is ready. In another terminal, try:",
    "",
    ...aligned(tries),
    "",
    ...(open.length === 0 ? [] : ["Listening on:", "", ...aligned(open), ""]),
    `The journal is in ${data}.${demo ? " Bots are playing in the rooms named demo." : ""} Ctrl-C stops the node.`
  ].join("\n")
}
