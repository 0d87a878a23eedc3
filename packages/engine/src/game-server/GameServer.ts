/** One process runs one room, of any game. All that it knows is in the store, so a successor carries on from there. */
import { GenServer, type Pid, type Signal } from "@croupier/otp"
import * as Effect from "effect/Effect"
import { Engine } from "../Engine.ts"
import { Directory } from "../lobby/Directory.ts"
import { MatchStore } from "../MatchStore.ts"
import * as Room from "../room/Room.ts"
import { type Address, keyOf } from "../room/Settings.ts"
import { Bots } from "./Bots.ts"
import { Keeper, type Message } from "./Keeper.ts"
import { Subscribers } from "./Subscribers.ts"

const carryOn = (keeper: Keeper, then?: GenServer.Then): GenServer.Step<Keeper> => {
  keeper.setAlarm()
  return keeper.ledger?.finished ? GenServer.exit("normal") : GenServer.next(keeper, then)
}

/** Bots think on children of the root fiber, so their room keeps it. */
const rest = ({ ledger }: Keeper): GenServer.Then => ({ hibernate: !ledger?.room.settings.bots })

/** A server with no room was started for one request, and has answered it. */
const handled = (keeper: Keeper, then?: GenServer.Then): GenServer.Step<Keeper> =>
  keeper.ledger ? carryOn(keeper, then) : GenServer.exit("normal")

/** The seeds are left out, since they foretell every later deal. */
const shown = ({ ledger, around }: Keeper): unknown => {
  if (ledger === undefined) return { opening: around.key }
  const { room, seq } = ledger
  return { ...Room.info(room), seq, match: room.matchId, due: room.due, state: room.match?.state }
}

/** Its argument names a game that the node has. */
export const GameServer = GenServer.make("GameServer", {
  *init(address: Address, self: Pid<Message>) {
    const engine = yield* Engine
    const game = engine.games.get(address.game)!
    const around = {
      key: keyOf(address),
      game,
      engine,
      store: yield* MatchStore,
      directory: yield* Directory,
      subscribers: new Subscribers(self),
      bots: new Bots(engine, game, self)
    }
    return GenServer.next(new Keeper(around, self), { continue: "load" })
  },
  continue: (keeper, _step: "load") => Effect.map(keeper.load(), () => carryOn(keeper, rest(keeper))),
  info: (keeper, message: Message | Signal) => {
    const work = message._tag === "Exit" ? undefined : keeper.handle(message)
    if (work === undefined) return handled(keeper)
    // In a cluster every move waits for the store, and a new fiber for each would cost more than it saves.
    return Effect.map(work, () => handled(keeper, message._tag === "Attach" ? rest(keeper) : undefined))
  },
  sensitive: true,
  redact: shown
})
