import { createHash, randomBytes } from "node:crypto"

/** Every token begins with this, so that the journal can find one in any line, however the line was mistyped. */
export const prefix = "tok_"

const anyToken = new RegExp(`${prefix}[\\w-]{16,}`, "g")

/** A new unguessable token, for `RESUME`. */
export const make = (): string => prefix + randomBytes(24).toString("base64url")

/** What is stored in place of a token. */
export const hash = (token: string): string => `sha256:${createHash("sha256").update(token).digest("hex").slice(0, 32)}`

/** The text with each token in it replaced by its hash. */
export const conceal = (text: string): string => text.replace(anyToken, hash)
