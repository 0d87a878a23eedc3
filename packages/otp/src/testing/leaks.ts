import * as Effect from "effect/Effect"
import * as Inspect from "../Inspect.ts"
import type { Actor } from "../internal/actor.ts"
import { type Otp, runtimeOf } from "../internal/context.ts"
import type { Pid } from "../Pid.ts"
import { ProcessLeak } from "./errors.ts"
import { ProbeActor } from "./probeActor.ts"
import { settle } from "./waiting.ts"

/**
 * Fails if a process that began during `test` still lives once the runtime has settled. Probes do not count, nor does a
 * restart of a process that was there before.
 */
export const noLeaks = <A, E, R>(test: Effect.Effect<A, E, R>): Effect.Effect<A, E | ProcessLeak, R | Otp> =>
  Effect.withFiber((fiber) => {
    const runtime = runtimeOf(fiber)
    const firstNew = runtime.nextId
    const replacements = new Set<Pid>()
    const isOld = (pid: Pid): boolean => pid.id < firstNew || replaces(pid as Actor)
    // A restarted supervisor starts its children afresh, rather than restarting them.
    const replaces = (actor: Actor | undefined): boolean =>
      actor !== undefined && (replacements.has(actor) || replaces(actor.parent))
    const unsubscribe = Inspect.subscribe(runtime, ["Restarted"], ({ previous, pid }) => {
      if (previous !== undefined && isOld(previous)) replacements.add(pid)
    })
    const check = Effect.flatMap(settle, () => {
      const leaked = [...runtime.actors.values()].filter((actor) => !isOld(actor) && !(actor instanceof ProbeActor))
      return leaked.length === 0 ? Effect.void : Effect.fail(new ProcessLeak({ leaked }))
    })
    return Effect.ensuring(Effect.tap(test, check), Effect.sync(unsubscribe))
  })
