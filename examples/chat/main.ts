// npx tsx examples/chat/main.ts
import { NodeRuntime } from "@effect/platform-node"
import { Config, Console, Effect, Layer } from "effect"
import { Observer } from "effect-croupier/observer"
import { Application } from "effect-croupier/otp"
import { Port } from "effect-croupier/tcp"
import { tree } from "./Chat.ts"

const program = Effect.gen(function* () {
  const port = yield* Port.open({ port: yield* Config.Int("PORT").pipe(Config.withDefault(7070)) })
  yield* Layer.build(Layer.provideMerge(Observer.layer(), Application.layer(tree(port))))
  yield* Console.log(`Join with:        nc ${port.host} ${port.port}`)
  yield* Console.log("Look inside with: npx --no croupier repl, or npx --no croupier top")
  return yield* Effect.never
})

NodeRuntime.runMain(Effect.scoped(program))
