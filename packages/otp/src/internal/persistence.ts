import * as Effect from "effect/Effect"
import { awaited, toEffect } from "./body.ts"
import type { Behaviour, Server } from "./server.ts"
import { Deferral, Step, unchanged } from "./step.ts"
import { Watch } from "./tie.ts"

export type Hook = ((state: never, arg: never) => unknown) | undefined

/** Runs `load` after `init`, and `save` after each callback that gives a new state, before its reply goes out. */
export const persisting = (behaviour: Behaviour, load: Hook, save: Hook): Behaviour => {
  const args = new WeakMap<Server, unknown>()
  const runHook = (hook: NonNullable<Hook>, server: Server, state: unknown): Effect.Effect<unknown, unknown> =>
    Effect.suspend(() => toEffect(awaited(hook(state as never, args.get(server) as never))))

  const loaded = (server: Server, result: unknown): unknown => {
    if (load === undefined) return result
    return Effect.flatMap(toEffect(result), (value) => {
      const step = value instanceof Step ? value : new Step(value, undefined, undefined, undefined)
      if (step.stop !== undefined) return Effect.succeed(step)
      return Effect.map(runHook(load, server, step.state), (state) => new Step(state, undefined, step.after, undefined))
    })
  }

  const saved = (server: Server, result: unknown): unknown => {
    if (save === undefined) return result
    return Effect.flatMap(toEffect(result), (value): Effect.Effect<unknown, unknown> => {
      if (value instanceof Deferral) return Effect.succeed(new Deferral((from) => saved(server, value.handle(from))))
      const changed = value instanceof Step && value.state !== unchanged && !Object.is(value.state, server.state)
      return changed ? Effect.as(runHook(save, server, value.state), value) : Effect.succeed(value)
    })
  }

  return {
    ...behaviour,
    save: save && ((server, state) => runHook(save, server, state)),
    handle: (server, letter) => {
      if (letter.kind !== "init") return saved(server, behaviour.handle(server, letter))
      args.set(server, letter.body)
      // Others may keep the pid of a dead server.
      void new Watch(server.runtime, server, Infinity, () => args.delete(server))
      return loaded(server, behaviour.handle(server, letter))
    }
  }
}
