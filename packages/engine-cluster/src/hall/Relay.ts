/** Stands in for a member, on the node that runs its room. The GameServer sends to it and monitors it as it would a Player. */
import type { Messages } from "@croupier/engine"
import { GenServer, type Signal } from "@croupier/otp"

/** `Departed`: the member is gone for good. A relay that is killed or shut down means that it may be back. */
export type RelayMessage = Messages.Delivery | Messages.Lost | { readonly _tag: "Departed" }

type Forward = (delivery: Messages.Delivery) => void

export const Relay = GenServer.make("Relay", {
  init: (forward: Forward) => ({ forward }),
  info: (state, message: RelayMessage | Signal) => {
    if (message._tag !== "Delivery") return GenServer.exit("normal")
    state.forward(message)
    return message.gone ? GenServer.exit("normal") : GenServer.next(state)
  },
  redact: () => null
})
