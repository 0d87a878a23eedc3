// npx tsx examples/saved-state/main.ts
import { NodeRuntime, NodeServices } from "@effect/platform-node"
import { Console, Effect, Layer } from "effect"
import { Application, Supervisor } from "effect-croupier/otp"
import { KeyValueStore } from "effect/persistence"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Scores } from "./Scores.ts"

const folder = join(tmpdir(), "croupier-saved-state")

const Tree = Supervisor.make({ strategy: "oneForOne", children: [Scores.child("league", { name: "scores" })] })

const App = Application.layer(Tree).pipe(
  Layer.provide(KeyValueStore.layerFileSystem(folder)),
  Layer.provide(NodeServices.layer)
)

const program = Effect.gen(function* () {
  const total = yield* Scores.named("scores").award("red")
  yield* Console.log(`Red has ${total}, saved in ${folder}. Run this again for one more.`)
})

NodeRuntime.runMain(Effect.provide(program, App))
