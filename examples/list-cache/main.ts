// npx tsx examples/list-cache/main.ts
import { Console, Effect } from "effect"
import { Application, Otp, Process, Supervisor } from "effect-croupier/otp"
import { ListCache } from "./ListCache.ts"

const Tree = Supervisor.make({
  strategy: "oneForOne",
  children: [ListCache.child(["hello", "world"], { name: "cache" })]
})

const program = Effect.gen(function* () {
  const { root } = yield* Application.start(Tree)
  const cache = ListCache.named("cache")
  yield* Console.log("added:", yield* cache.add("again"))
  yield* Console.log("removed:", yield* cache.remove("hello"))

  const pid = yield* Process.whereis("cache")
  if (pid !== undefined) yield* Process.exit(pid, "kill")
  // The supervisor hears of the death before this request, so it has restarted the cache by the time it answers.
  yield* Supervisor.whichChildren(root)
  yield* Console.log("after a kill:", yield* cache.show())
})

await program.pipe(Effect.scoped, Effect.provide(Otp.layer), Effect.runPromise)
