import type { PortError } from "@croupier/server"
import type * as Effect from "effect/Effect"
import { fail, type Failure } from "./Failure.ts"

export const portFlag = (protocol: string): string => (protocol === "native" ? "--port" : `--${protocol}-port`)

const cure = ({ protocol, cause }: PortError): string => {
  const flag = portFlag(protocol)
  if (cause.code === "EADDRINUSE") return `stop what is using it, or choose another with ${flag}`
  return cause.code === "EACCES" ? `choose another with ${flag}` : "choose another with --host"
}

export const portFailure = (error: PortError): Effect.Effect<never, Failure> =>
  fail(`${error.message}; ${cure(error)}.`)
