/** The actor workloads that XState can express. Its send runs the receiver at once, and it has no calls or restarts. */
import { type AnyActorRef, createActor, fromTransition } from "xstate"
import { check, runTwice, scale, stopwatch } from "../measure.ts"

const counter = fromTransition((count: number) => count + 1, 0)

// A root holds its system, in which each child is registered by name.
const roots: Array<AnyActorRef> = []

const startNamed = (total: number): void => {
  const parent = createActor(counter).start()
  roots.push(parent)
  for (let i = 1; i <= total; i++) createActor(counter, { parent, systemId: `game-${i}` }).start()
}

await runTwice({
  async cast() {
    const actor = createActor(counter).start()
    const stop = stopwatch(1_000_000)
    for (let i = 0; i < 1_000_000; i++) actor.send({ type: "bump" })
    check(actor.getSnapshot().context, 1_000_000)
    return stop()
  },

  async spawn() {
    const stop = stopwatch(100_000)
    startNamed(100_000)
    return stop()
  },

  async memory() {
    const weigh = scale(100_000)
    startNamed(100_000)
    return weigh()
  }
})
