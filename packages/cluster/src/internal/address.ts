/** The address that peers dial, which is also a node's identity. */
import * as RunnerAddress from "effect/cluster/RunnerAddress"
import * as Effect from "effect/Effect"
import { ClusterError } from "../ClusterError.ts"

export type Address = RunnerAddress.RunnerAddress

export const format = ({ host, port }: Address): string =>
  host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`

export const isLoopback = (host: string): boolean => host === "localhost" || host === "::1" || host.startsWith("127.")

/** Reads `HOST` or `HOST:PORT`, with an IPv6 host in brackets if a port follows. */
export const parse = (text: string): Effect.Effect<{ host: string; port: number | undefined }, ClusterError> => {
  const typed = text.trim().toLowerCase()
  const [, host, port] =
    /^([\w.-]+)(?::(\d+))?$/.exec(typed) ??
    /^\[([\da-f:]+)\](?::(\d+))?$/.exec(typed) ??
    /^([\da-f]*:[\da-f]*:[\da-f:]*)$/.exec(typed) ??
    []
  if (host === undefined || (port !== undefined && (Number(port) < 1 || Number(port) > 65_535))) {
    return Effect.fail(new ClusterError({ message: "The address that other nodes dial must read HOST or HOST:PORT." }))
  }
  return host === "0.0.0.0" || host === "::"
    ? Effect.fail(new ClusterError({ message: `Other nodes cannot dial ${host}: give this node's own address.` }))
    : Effect.succeed({ host, port: port === undefined ? undefined : Number(port) })
}

export const make = (host: string, port: number): Address => RunnerAddress.make(host, port)
