/** Stands in for a member, on the node that runs its room. The GameServer sends to it and monitors it as it would a Player. */
import type { Messages } from "@croupier/engine"
import { GenServer, type Signal } from "@croupier/otp"

/** `Departed`: the member is gone for good. Any other end of the relay means that it may be back. */
export type RelayMessage = Messages.Delivery | Messages.Lost | { readonly _tag: "Departed" }

type Forward = (delivery: Messages.Delivery | null) => void

export const Relay = GenServer.make("Relay", {
  init: (forward: Forward) => ({ forward }),
  info: (state, message: RelayMessage | Signal) => {
    if (message._tag === "Departed") return GenServer.exit("normal")
    const delivery = message._tag === "Delivery" ? message : null
    state.forward(delivery)
    return delivery && !delivery.gone ? GenServer.next(state) : GenServer.exit("normal")
  },
  redact: () => null
})
