import { ClusterServer } from "@croupier/cluster"
import { type CallError, GenServer } from "@croupier/otp"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const Counter = GenServer.make("Counter", {
  init: (_name: string) => 0,
  calls: {
    add: (count, n: number) =>
      n < 0 ? GenServer.fail("negative" as const, count) : GenServer.reply(count + n, count + n)
  },
  casts: { reset: () => GenServer.next(0) }
})

const casts = { reset: {} }
const add = { args: [Schema.Int], reply: Schema.Int, error: Schema.Literal("negative") } as const

const counter = ClusterServer.make(Counter, { calls: { add }, casts }).named("a")
export const total: Effect.Effect<number, "negative" | CallError, unknown> = counter.add(1)

// @ts-expect-error The wrong argument.
counter.add("1")
// @ts-expect-error The wrong Schema for an argument.
ClusterServer.make(Counter, { calls: { add: { ...add, args: [Schema.String] } }, casts })
// @ts-expect-error The wrong Schema for a reply.
ClusterServer.make(Counter, { calls: { add: { ...add, reply: Schema.String } }, casts })
// @ts-expect-error No Schema for an error.
ClusterServer.make(Counter, { calls: { add: { args: add.args, reply: add.reply } }, casts })
// @ts-expect-error A handler is left out.
ClusterServer.make(Counter, { calls: { add } })
