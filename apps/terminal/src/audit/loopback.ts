import type * as Brand from "effect/Brand"
import * as Effect from "effect/Effect"
import { BlockList, isIP } from "node:net"
import { TerminalError } from "../TerminalError.ts"

/** An address on this machine. The referee and the saboteur can dial nothing else. */
export type Loopback = Brand.Branded<string, "Loopback">

/** No name is looked up, since a name could resolve one way for the check and another for the connection. */
export const loopback = (host: string): Effect.Effect<Loopback, TerminalError> => {
  const bare = host.trim().replace(/^\[(.*)\]$/, "$1")
  const address = bare.toLowerCase() === "localhost" ? "127.0.0.1" : bare
  const local = new BlockList()
  local.addSubnet("127.0.0.0", 8)
  local.addAddress("::1", "ipv6")
  const family = isIP(address)
  if (family !== 0 && local.check(address, family === 4 ? "ipv4" : "ipv6")) return Effect.succeed(address as Loopback)
  return Effect.fail(
    new TerminalError({
      message: `${host} is not a loopback address: this tests your own server, so run it on this machine and give 127.0.0.1, ::1 or localhost.`
    })
  )
}
