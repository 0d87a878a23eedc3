import * as Schema from "effect/Schema"
import type { Entry } from "../room/Entry.ts"

const { Finite, Literal, Literals, Natural, String: Text, Struct } = Schema

const Room = Struct({
  format: Natural,
  game: Text,
  version: Finite,
  seats: Schema.Array(Schema.NullOr(Struct({ name: Text, bot: Schema.Boolean }))),
  settings: Struct({ clock: Finite })
})

/** The fields that a replay reads for itself. A fault in any other shows as a throw from the reducer. */
const OfMatch = Schema.Union([
  Struct({ t: Literal("start"), at: Finite, match: Text, seed: Text, room: Room }),
  Struct({ t: Literal("move"), at: Finite, seat: Natural, move: Text }),
  Struct({ t: Literals(["timeout", "drop", "leave", "resume", "again"]), at: Finite, seat: Natural }),
  Struct({ t: Literal("strand"), at: Finite, seats: Schema.Array(Natural) }),
  Struct({ t: Literal("close"), at: Finite, status: Text, reason: Text })
])

/** Whether a stored value is one of the entries that come between a match's start and its end. */
export const isMatchEntry = Schema.is(OfMatch) as (value: unknown) => value is Entry
