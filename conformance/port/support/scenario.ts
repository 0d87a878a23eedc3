/** The words that scenarios are written in. Each has a twin in elixir/support. */
import {
  type CallError,
  ChildError,
  type HasPid,
  Inspect,
  type Otp,
  type Pid,
  Process,
  type Reason,
  StartError,
  type TaskError
} from "@croupier/otp"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Str from "effect/String"
import { nickname, observe, Recorder } from "./recorder.ts"

export { Gate } from "./gate.ts"
export { logs, nickname, observe } from "./recorder.ts"

export type Services = Recorder | Otp.Otp | Process.Current | Scope.Scope

/** Something that a scenario's process does. */
export type Act<A = unknown, E = unknown> = Effect.Effect<A, E, Services>

export type Self = Process.Self<unknown>

export interface Scenario {
  readonly title: string
  readonly body: (me: Self) => Generator<Act, unknown, never>
}

export const scenario = (title: string, body: Scenario["body"]): Scenario => ({ title, body })

/** Observes the result of `act`. */
export const see = <A, E>(label: string, act: Act<A, E>): Act<A, E> => Effect.flatMap(act, (it) => observe(label, it))

export const raise = (message: string): never => {
  throw new Error(message)
}

const spelled = (reason: Reason.Reason): Reason.Reason =>
  typeof reason === "string" ? Str.camelToSnake(reason) : reason

const okIfVoid = (value: unknown): unknown => (value === undefined ? "ok" : value)

/** The result of a request, or `["failed", reason]` where Elixir's would exit. */
export const attempt = (request: Act<unknown, CallError | TaskError>): Act<unknown, never> =>
  Effect.match(request, { onSuccess: okIfVoid, onFailure: ({ reason }) => ["failed", spelled(reason)] })

/** The result of starting or managing a process, in the `ok` and `error` tuples that Elixir returns. */
export const outcome = (act: Act): Act =>
  Effect.matchEffect(act, {
    onSuccess: (value) => Effect.succeed(value === undefined ? "ok" : ["ok", value]),
    onFailure: (error): Act => {
      if (!(error instanceof StartError || error instanceof ChildError)) return Effect.fail(error)
      if (error.reason === "ignore") return Effect.succeed("ignore")
      const holder = error instanceof StartError ? error.holder : undefined
      return Effect.succeed(["error", holder ? [spelled(error.reason), holder] : spelled(error.reason)])
    }
  })

/** Whether `act` fails. The two languages word their errors differently. */
export const refused = (act: Act): Act<boolean> => Effect.map(Effect.exit(act), Exit.isFailure)

/** Takes the messages that are queued now. */
export const mailbox = (self: Self): Act<Array<unknown>> =>
  Effect.flatMap(self.receiveWithin(0), (first) =>
    Option.isNone(first) ? Effect.succeed([]) : Effect.map(mailbox(self), (rest) => [first.value, ...rest])
  )

/** Yields before it first sleeps, so that a wait for what needs no time takes none. */
export const eventually = Effect.fnUntraced(function* (condition: Act<boolean>) {
  for (let tries = 0; !(yield* condition); tries++) yield* tries < 50 ? Effect.yieldNow : Effect.sleep(1)
})

export const mailCount = (process: HasPid): number => Inspect.summary(process).mailbox

export const awaitMail = (process: HasPid, count: number): Act =>
  eventually(Effect.sync(() => mailCount(process) >= count))

export const links = (process: HasPid): ReadonlyArray<Pid> => Inspect.info(process).links

type Errand<A = unknown> = Act<A> | ((self: Self) => Act<A>)

class Order {
  readonly errand: Errand

  constructor(errand: Errand) {
    this.errand = errand
  }
}

const carryOut = <A>(errand: Errand<A>, self: Self): Act<A> => (Effect.isEffect(errand) ? errand : errand(self))

export type Puppet = Pid<unknown, never>

/** Spawns a process that runs what it is told to, and leaves other mail queued. */
export const puppet = Effect.fnUntraced(function* (name: string, options?: { readonly trap: boolean }) {
  const pid: Puppet = yield* Process.spawn(function* (self: Self) {
    while (true) yield* carryOut((yield* self.receive((it) => it instanceof Order)).errand, self)
  })
  if (options?.trap) yield* inside(pid, Process.trapExits())
  return yield* nickname(pid, name)
})

/** Has a puppet run `errand`, without waiting. */
export const tell = (to: Puppet, errand: Errand): Act => Process.send(to, new Order(errand))

/** Has a puppet start on `errand`, and returns a wait for the result. */
export const begin = <A>(to: Puppet, errand: Errand<A>): Act<Act<A>> =>
  Effect.suspend(() => {
    const result = Deferred.makeUnsafe<A>()
    const told = tell(to, (self) => Effect.flatMap(carryOut(errand, self), (it) => Deferred.succeed(result, it)))
    return Effect.as(told, Deferred.await(result))
  })

/** Has a puppet run `errand`, and returns the result. */
export const inside = <A>(to: Puppet, errand: Errand<A>): Act<A> => Effect.flatten(begin(to, errand))

/** Starts to watch a process, and returns a wait for the reason with which it ends. */
export const watch = (process: HasPid): Act<Act<Reason.Reason>> =>
  Effect.map(Effect.forkChild(Process.awaitExit(process), { startImmediately: true }), Fiber.join)

/** Runs `act`, and returns the reason with which `process` then ends. */
export const fate = (process: HasPid, act: Act): Act<Reason.Reason> =>
  Effect.flatMap(watch(process), (death) => Effect.andThen(act, death))

/** Has a puppet end itself, and waits until it has. */
export const finish = (it: Puppet, reason: Reason.Reason): Act<Reason.Reason> =>
  fate(it, tell(it, Process.stop(reason)))

export const kill = (process: HasPid): Act<Reason.Reason> => fate(process, Process.exit(process, "kill"))

export const deadPid: Act<Puppet> = Effect.tap(puppet("dead"), (pid) => finish(pid, "boom"))

/** The step in which time is measured on a real clock. */
export const beat = 2500

/** `[milliseconds, result]`. The time is exact under a test clock, and rounded down to a beat on the real one. */
export const timed = Effect.fnUntraced(function* <A>(act: Act<A>) {
  const { resolution } = yield* Recorder
  const start = yield* Clock.monotonicTimeNanos
  const result = yield* act
  // Node's timers count in whole milliseconds, and so may fire up to one early.
  const elapsed = Math.ceil(Number((yield* Clock.monotonicTimeNanos) - start) / 1e6) + (resolution > 1 ? 1 : 0)
  return [elapsed - (elapsed % resolution), result] as const
})

/** Lets more time pass than any default deadline allows. */
export const outlastDefaults: Effect.Effect<void> = Effect.sleep(3 * beat)
