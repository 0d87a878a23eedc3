/** A token carries its room's address after its secret, so that any node can follow it with no look-up. */
import { Token } from "@croupier/journal"
import { type Address, addressOf, keyOf } from "../room/Settings.ts"

const secretLength = Token.make().length

export const tokenFor = (address: Address): string => Token.make() + Buffer.from(keyOf(address)).toString("base64url")

export const addressIn = (token: string): Address =>
  addressOf(Buffer.from(token.slice(secretLength), "base64url").toString())
