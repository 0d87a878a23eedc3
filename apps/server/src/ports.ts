import { Protocol } from "@croupier/client"
import { Player } from "@croupier/engine"
import { dialects } from "@croupier/games"
import { type Admission, Port } from "@croupier/tcp"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SiteServices } from "./web/site.ts"
import type { WebOptions, WebPort } from "./web/WebPort.ts"

/** A protocol's port could not be opened. */
export class PortError extends Data.TaggedError("PortError")<{
  readonly protocol: string
  readonly cause: Port.ListenError
}> {
  override get message(): string {
    return this.cause.message
  }
}

export interface Opened {
  readonly name: string
  readonly protocol: Player.Protocol
  readonly port: Port.Port
}

const protocols: ReadonlyArray<{ name: string; protocol: Player.Protocol; usual: number }> = [
  ...dialects.map((dialect) => ({ name: dialect.name, protocol: dialect, usual: dialect.port })),
  { name: "native", protocol: "native", usual: Protocol.defaultPort }
]

export const openPorts = Effect.fnUntraced(function* (
  host: string,
  wanted: Readonly<Record<string, number | "off" | undefined>>,
  admission: Admission.Admission
): Effect.fn.Return<Array<Opened>, PortError, Scope.Scope> {
  const opened: Array<Opened> = []
  for (const { name, protocol, usual } of protocols) {
    const number = wanted[name] ?? usual
    if (number === "off") continue
    const port = yield* Port.open({ host, port: number, admission, refusal: Player.refusalLine(protocol) }).pipe(
      Effect.mapError((cause) => new PortError({ protocol: name, cause }))
    )
    opened.push({ name, protocol, port })
  }
  return opened
})

/**
 * Gives the way to open the web port. A node with none loads none of its code. One that has it loads all of it before
 * any client can use up the file descriptors, since Node never tries a failed import again.
 */
export const loadWebPort = (
  host: string,
  options: WebOptions,
  admission: Admission.Admission
): Effect.Effect<Effect.Effect<WebPort, PortError, SiteServices | Scope.Scope>> =>
  Effect.map(
    Effect.promise(() => import("./web/WebPort.ts")),
    ({ open }) => Effect.mapError(open(host, options, admission), (cause) => new PortError({ protocol: "web", cause }))
  )
