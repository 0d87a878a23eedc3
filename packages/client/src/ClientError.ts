import type { ErrorCode } from "./Protocol.ts"

/** What can go wrong on this side of the wire. Every other code is the node's. */
export type LocalErrorCode = "bad-address" | "unreachable" | "protocol" | "disconnected" | "closed"

/** Why a call on a client failed: `code` is for programs and `message` is a sentence for people. */
export class ClientError extends Error {
  override readonly name = "ClientError"
  readonly code: ErrorCode | LocalErrorCode

  constructor(code: ErrorCode | LocalErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export const hasCode = (error: unknown, ...codes: ReadonlyArray<ClientError["code"]>): error is ClientError =>
  error instanceof ClientError && codes.includes(error.code)
