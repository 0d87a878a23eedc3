import type { Client, JoinOptions, Turn } from "@croupier/client"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Address, nativeClient } from "../connections.ts"
import { describeOutcome } from "../play/wording.ts"
import { attempt, TerminalError } from "../TerminalError.ts"
import { chooseMove, type Player } from "./Player.ts"

const takeTurn = Effect.fnUntraced(function* (
  player: Player,
  client: Client,
  { view, legal = [], ms }: Turn & { readonly view: unknown },
  events: ReadonlyArray<unknown>
): Effect.fn.Return<void, TerminalError> {
  const { seating, prompt, room } = client.snapshot
  const players = room?.players.map((name) => name ?? "") ?? []
  if (player.pace > 0) yield* Effect.sleep(Math.min(player.pace, ms / 2))
  const refused: Array<string> = []
  while (true) {
    const move = yield* chooseMove(player, { seat: seating?.seat ?? 0, players, view, legal, events }, refused)
    if (move === undefined || client.snapshot.prompt !== prompt) return
    const error = yield* Effect.match(
      attempt(() => client.move(move)),
      { onFailure: (error) => error, onSuccess: () => undefined }
    )
    if (error?.code !== "illegal" && error?.code !== "internal") return
    refused.push(move)
  }
})

export const playNative = Effect.fnUntraced(function* (
  player: Player,
  address: Address,
  seating: JoinOptions
): Effect.fn.Return<void, TerminalError, Scope.Scope> {
  const client = yield* nativeClient(address, { name: player.name })
  let events: Array<unknown> = []
  client.on("event", (event) => events.push(event))
  client.on("change", ({ room, outcome }) => void ((outcome || room?.phase === "waiting") && (events = [])))

  for (let match = 0; match < player.matches; match++) {
    // A named room is kept from match to match; in the lobby each match finds its players afresh.
    if (client.snapshot.seating && seating.room === undefined) yield* attempt(() => client.leave())
    if (client.snapshot.seating) yield* attempt(() => client.again())
    else yield* attempt(() => client.join(player.game.name, seating))
    const turns = client.turns()
    for (let turn = yield* attempt(() => turns.next()); !turn.done; turn = yield* attempt(() => turns.next())) {
      yield* takeTurn(player, client, turn.value, events)
    }
    const { outcome } = client.snapshot
    if (outcome === undefined) return yield* new TerminalError({ message: `${player.name} lost its seat mid-match.` })
    yield* player.report(describeOutcome(outcome))
    if (player.pace > 0 && match + 1 < player.matches) yield* Effect.sleep(player.pace * 2)
  }
})
