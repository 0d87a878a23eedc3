import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Equal from "effect/Equal"
import type * as Scope from "effect/Scope"
import { actorOf } from "../internal/actor.ts"
import { type Otp, runtimeOf } from "../internal/context.ts"
import type { Match } from "../internal/plainActor.ts"
import { show } from "../internal/reports.ts"
import type { HasPid, Signal } from "../Pid.ts"
import { isDown } from "../Process.ts"
import type { Reason } from "../Reason.ts"
import { ProbeError } from "./errors.ts"
import { ProbeActor } from "./probeActor.ts"
import { settle, withinRealTime } from "./waiting.ts"

/** A process that only collects messages, for a test to look at. Give it to the code under test in place of a real one. */
export interface Probe<in out Message = unknown> extends HasPid<Message, never> {
  /** Takes the oldest message that matches, waiting for one if need be. */
  receive<Wanted extends Message | Signal>(
    match: (message: Message | Signal) => message is Wanted
  ): Effect.Effect<Wanted, ProbeError>
  receive(match?: (message: Message | Signal) => boolean): Effect.Effect<Message | Signal, ProbeError>
  /** Takes the next message, which must equal this one by value. */
  expect(message: Message): Effect.Effect<void, ProbeError>
  /** Fails if there is a message once the runtime has settled. */
  readonly expectNothing: Effect.Effect<void, ProbeError, Otp>
  /** Takes all the messages that there are once the runtime has settled. */
  readonly drain: Effect.Effect<Array<Message | Signal>, never, Otp>
  /** Monitors a process now. The result waits for its end, and gives the reason. */
  watch(target: HasPid): Effect.Effect<Effect.Effect<Reason, ProbeError>>
}

export interface Options {
  readonly label?: string | undefined
  /** How long it waits for a message, in real time whatever the clock. The default is 2 s. */
  readonly patience?: Duration.Input | undefined
}

const probeOn = (actor: ProbeActor, patience: Duration.Input): Probe => {
  const fail = (what: string): ProbeError => new ProbeError({ message: `${actor.label} ${what}` })
  const held = (): Array<unknown> => Array.from(actor.mailbox, (letter) => letter.body)
  const receive = (match?: Match): Effect.Effect<never, ProbeError> =>
    withinRealTime(actor.wait(match, undefined) as Effect.Effect<never>, patience, (shown) =>
      fail(`got no ${match ? "matching " : ""}message in ${shown}; it holds ${show(held())}`)
    )
  const drain = Effect.map(settle, () => {
    const messages = held()
    actor.mailbox.clear()
    return messages
  })
  return {
    pid: actor,
    receive,
    expect: (wanted) =>
      Effect.flatMap(receive(), (got) =>
        Equal.equals(got, wanted) ? Effect.void : Effect.fail(fail(`expected ${show(wanted)}, but got ${show(got)}`))
      ),
    expectNothing: Effect.flatMap(drain, (got) =>
      got.length === 0 ? Effect.void : Effect.fail(fail(`expected nothing, but got ${show(got)}`))
    ),
    drain,
    watch: (target) =>
      Effect.sync(() => {
        const monitor = actor.monitor(actorOf(target))
        const down = receive((message) => isDown(message) && message.monitor === monitor)
        return Effect.map(down, ({ reason }: Signal) => reason)
      })
  }
}

/** Starts a probe, which ends with the scope. It traps exits, so a link to it gives it an `Exit` message. */
export const make = <Message = unknown>({ label = "Probe", patience = "2 seconds" }: Options = {}): Effect.Effect<
  Probe<Message>,
  never,
  Otp | Scope.Scope
> =>
  Effect.acquireRelease(
    Effect.withFiber((fiber) => Effect.succeed(new ProbeActor(runtimeOf(fiber), fiber.context, label))),
    (actor) => Effect.sync(() => actor.exit("normal"))
  ).pipe(Effect.map((actor) => probeOn(actor, patience) as Probe<Message>))
