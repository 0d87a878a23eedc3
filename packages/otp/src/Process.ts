import * as Cause from "effect/Cause"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Option from "effect/Option"
import { AlreadyRegistered, type MailboxFull, NoProcess, ProcessExited } from "./errors.ts"
import { type Actor, actorOf, type Watcher } from "./internal/actor.ts"
import { claimName, describe, resolve } from "./internal/address.ts"
import type { Effectful } from "./internal/body.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import { Current, currentActor, type Needs, type Otp, runtimeOf, selfOf } from "./internal/context.ts"
import { exitWith, reasonOf } from "./internal/exiting.ts"
import { Letter } from "./internal/mailbox.ts"
import { PlainActor } from "./internal/plainActor.ts"
import { Send } from "./internal/send.ts"
import type { ErrorOf, ServicesOf, ValueOf } from "./internal/services.ts"
import { Watch } from "./internal/tie.ts"
import type { HasPid, MailboxOptions, Monitor, Name, Pid, Signal, WhenFull } from "./Pid.ts"
import * as Reason from "./Reason.ts"

export { Current }

/** A process as its own body sees it: its pid, and the receiving end of its mailbox. */
export interface Self<in out Message = never> extends Pid<Message, never> {
  /** Takes the oldest message that matches, leaving the others in order. If it is interrupted, it takes nothing. */
  receive<Wanted extends Message | Signal>(
    match: (message: Message | Signal) => message is Wanted
  ): Effect.Effect<Wanted>
  receive(match?: (message: Message | Signal) => boolean): Effect.Effect<Message | Signal>
  /** Like `receive`, but gives up after `timeout`. With 0 it only looks at what is already there. */
  receiveWithin<Wanted extends Message | Signal>(
    timeout: Duration.Input,
    match: (message: Message | Signal) => message is Wanted
  ): Effect.Effect<Option.Option<Wanted>>
  receiveWithin(
    timeout: Duration.Input,
    match?: (message: Message | Signal) => boolean
  ): Effect.Effect<Option.Option<Message | Signal>>
}

type AnyWork = Effectful<unknown, unknown, unknown>

/** An Effect, or a function from `self` to an Effect or a generator. Annotate `self` to type the mailbox. */
export type Body<Message, Work extends AnyWork> =
  | ((self: Self<Message>) => Work)
  | (Work & Effect.Effect<unknown, unknown, unknown>)

export interface SpawnOptions<Policy extends WhenFull = WhenFull> {
  readonly label?: string | undefined
  readonly mailbox?: MailboxOptions<Policy> | undefined
}

export type SendError<Policy extends WhenFull> = Policy extends "fail" ? MailboxFull : never

type Spawn<Extra> = <Work extends AnyWork, Message = never, Policy extends WhenFull = never>(
  body: Body<Message, Work>,
  options?: SpawnOptions<Policy>
) => Effect.Effect<Pid<Message, SendError<Policy>>, never, Needs<ServicesOf<Work>> | Extra>

const launch = (body: unknown, options: SpawnOptions | undefined, link: boolean): Effect.Effect<Actor> =>
  Effect.withFiber((fiber) => {
    const actor = new PlainActor(runtimeOf(fiber), fiber.context, body, options?.label, options?.mailbox)
    actor.runtime.admit(actor, currentActor(fiber), link)
    actor.wake()
    return Effect.succeed(actor)
  })

/** Starts a process. It has the spawner's services and a scope of its own, and lives on when the spawner ends. */
export const spawn: Spawn<never> = (body, options) => launch(body, options, false)

/** Starts a process and links to it, in one step. */
export const spawnLink: Spawn<Current> = (body, options) => launch(body, options, true)

/** Starts a process and monitors it, in one step. */
export const spawnMonitor = <Work extends AnyWork, Message = never, Policy extends WhenFull = never>(
  body: Body<Message, Work>,
  options?: SpawnOptions<Policy>
): Effect.Effect<
  { readonly pid: Pid<Message, SendError<Policy>>; readonly monitor: Monitor },
  never,
  Needs<ServicesOf<Work>> | Current
> =>
  Effect.withFiber((fiber) =>
    Effect.map(launch(body, options, false), (pid) => ({ pid, monitor: selfOf(fiber).monitor(pid) }))
  )

/** A plain process as a supervisor's child. */
export const child = <Work extends AnyWork, Message = never, Policy extends WhenFull = never>(
  id: string,
  body: Body<Message, Work>,
  options?: SpawnOptions<Policy> & ChildOptions
): ChildSpec<Pid<Message, SendError<Policy>>, Needs<ServicesOf<Work>> | Current> =>
  childSpec(id, "worker", spawnLink(body, { label: options?.label ?? id, mailbox: options?.mailbox }), options)

/** Why a process gave no result of its own, if it did not. A body that succeeded may have a finalizer that fails. */
const cutShort = (
  outcome: Exit.Exit<unknown, unknown> | undefined,
  reason: Reason.Reason
): Reason.Reason | undefined => {
  if (outcome === undefined) return reason
  if (Exit.isSuccess(outcome)) return Reason.isCrash(reason) ? reason : undefined
  if (Cause.hasInterruptsOnly(outcome.cause)) return reason === "shutdown" ? undefined : reason
  const own = reasonOf(outcome.cause)
  return Reason.isCrash(own) && own.cause === outcome.cause ? undefined : own
}

/** A process exits with the reason. Other code gets a defect that a person can read. */
const dieOf = (actor: Actor, reason: Reason.Reason): Effect.Effect<never> =>
  Effect.withFiber((fiber) => {
    if (currentActor(fiber) !== undefined) return exitWith(reason)
    if (Reason.isCrash(reason)) return Effect.orDie(Effect.failCause(reason.cause))
    return Effect.die(new ProcessExited({ process: describe(actor), reason }))
  })

/**
 * Runs `body` as a new process, and gives its result: the way into processes from ordinary code and tests. If an exit
 * signal ends the process first, the caller dies: of the crash's cause, or else of a `ProcessExited`. A caller that is a
 * process exits with the same reason. Interrupting the caller kills the process.
 */
export const run = <Work extends AnyWork, Message = never>(
  body: Body<Message, Work>,
  options?: SpawnOptions<"wait" | "drop">
): Effect.Effect<ValueOf<Work>, ErrorOf<Work>, Needs<ServicesOf<Work>>> =>
  Effect.suspend(() => {
    let outcome: Exit.Exit<unknown, unknown> | undefined
    const recorded = (self: PlainActor): Effect.Effect<void> =>
      Effect.suspend(() => self.effectOf(body)).pipe(
        Effect.matchCauseEffect({
          onSuccess: (value) => Effect.sync(() => void (outcome = Exit.succeed(value))),
          onFailure: (cause) => {
            outcome = Exit.failCause(cause)
            // The caller gets the failure, so the process only has to bring its links down.
            return Cause.hasFails(cause) ? exitWith("failed") : (Effect.failCause(cause) as Effect.Effect<never>)
          }
        })
      )
    return Effect.acquireUseRelease(
      launch(recorded, options, false),
      (actor) =>
        Effect.flatMap(awaitExit(actor), (reason) => {
          const early = cutShort(outcome, reason)
          return early === undefined ? outcome! : dieOf(actor, early)
        }),
      (actor) => Effect.sync(() => actor.exit("killed"))
    ) as Effect.Effect<ValueOf<Work>, ErrorOf<Work>>
  })

export const self: Effect.Effect<Pid, never, Current> = Current

/** Never waits for the receiver, unless its bounded mailbox is full. A dead pid swallows the message. */
export const send: {
  // The compiler explains a mistake by the last signature, so the one that checks the message goes there.
  (to: Name, message: unknown): Effect.Effect<void, NoProcess | MailboxFull, Otp>
  <Message, E>(to: HasPid<Message, E>, message: NoInfer<Message>): Effect.Effect<void, E>
} = (to: HasPid | Name, message: unknown) => new Send(to, "info", "info", message) as never

/** `send` for plain handlers and callbacks. It cannot wait, so it answers false if a bounded mailbox is full. */
export const sendUnsafe = <Message>(to: HasPid<Message>, message: NoInfer<Message>): boolean => {
  const actor = actorOf(to)
  if (actor.bound?.isFull) return false
  actor.deliver(new Letter("info", "info", message))
  return true
}

const withSelf = <A, E = never>(act: (self: Actor) => Effect.Effect<A, E>): Effect.Effect<A, E, Current> =>
  Effect.withFiber((fiber) => act(selfOf(fiber)))

/** Links to a process. If that is dead, a process that traps exits gets `noproc` as a message, and any other fails. */
export const link = (to: HasPid): Effect.Effect<void, NoProcess, Current> =>
  withSelf((self) => {
    const peer = actorOf(to)
    if (!self.alive) return Effect.void
    if (peer.alive) self.link(peer)
    else if (self.trapsExits) self.deliverSignal({ _tag: "Exit", from: peer, reason: "noproc" })
    else return Effect.fail(new NoProcess({ process: describe(to) }))
    return Effect.void
  })

export const unlink = (from: HasPid): Effect.Effect<void, never, Current> =>
  withSelf((self) => Effect.succeed(self.unlink(actorOf(from))))

/** Turns exit signals into `Exit` messages, or back. It answers with the previous setting. */
export const trapExits = (enabled = true): Effect.Effect<boolean, never, Current> =>
  withSelf((self) => {
    const previous = self.trapsExits
    self.trapsExits = enabled
    return Effect.succeed(previous)
  })

/** Asks for one `Down` message when the process ends. */
export const monitor = (target: HasPid): Effect.Effect<Monitor, never, Current> =>
  withSelf((self) => Effect.succeed(self.monitor(actorOf(target))))

/** `monitor` for a plain handler, which names its own pid. */
export const monitorUnsafe = (self: HasPid, target: HasPid): Monitor => actorOf(self).monitor(actorOf(target))

/** Cancels a monitor. With `flush`, it also removes a `Down` that has already arrived. */
export const demonitor = (monitor: Monitor, options?: { readonly flush?: boolean }): Effect.Effect<void> =>
  Effect.sync(() => demonitorUnsafe(monitor, options))

export const demonitorUnsafe = (monitor: Monitor, options?: { readonly flush?: boolean }): void => {
  const { owner, pid } = monitor as Watcher
  owner.demonitor(monitor as Watcher)
  if (!options?.flush || pid.alive) return
  owner.mailbox.take({
    matches: ({ kind, body }) => kind === "signal" && (body as { monitor?: Monitor }).monitor === monitor,
    lastSkipped: undefined
  })
  owner.bound?.admit()
}

/** Sends an exit signal. `"kill"` cannot be trapped; `"normal"` only ends the sender itself. */
export const exit = (target: HasPid, reason: Reason.Reason): Effect.Effect<void> =>
  Effect.withFiber((fiber) => {
    const sender = currentActor(fiber)
    if (sender?.alive === false) return Effect.void
    actorOf(target).signal(sender, reason)
    return sender === undefined || sender.alive ? Effect.void : Effect.interrupt
  })

/** `exit` for plain handlers and callbacks. The signal has no sender. */
export const exitUnsafe = (target: HasPid, reason: Reason.Reason): void => actorOf(target).signal(undefined, reason)

/** Ends the current process with `reason`, once its finalizers have run: Elixir's `exit/1`. */
export const stop = (reason: Reason.Reason = "normal"): Effect.Effect<never, never, Current> => exitWith(reason)

/** Waits until a process has ended, and gives the reason: `"noproc"` if it already had. It works from any fiber. */
export const awaitExit = (target: HasPid): Effect.Effect<Reason.Reason> =>
  Effect.callback((resume) => {
    const actor = actorOf(target)
    if (!actor.alive) return resume(Effect.succeed("noproc"))
    const { runtime } = actor
    const watch = new Watch(runtime, actor, Infinity, (reason) =>
      runtime.queue.push({ run: () => resume(Effect.succeed(reason!)) })
    )
    return Effect.sync(() => watch.release())
  })

/** Calls back, from the run queue, once a process has ended. Unlike `awaitExit`, it keeps no fiber waiting. */
export const onExitUnsafe = (target: HasPid, callback: () => void): void => {
  const actor = actorOf(target)
  const { runtime } = actor
  if (actor.alive) void new Watch(runtime, actor, Infinity, () => runtime.queue.push({ run: callback }))
  else runtime.queue.push({ run: callback })
}

export const isAlive = (target: HasPid): Effect.Effect<boolean> => Effect.sync(() => isAliveUnsafe(target))

export const isAliveUnsafe = (target: HasPid): boolean => actorOf(target).alive

/** Gives a process its one local name, until it ends. */
export const register = (target: HasPid, name: string): Effect.Effect<void, AlreadyRegistered | NoProcess> =>
  Effect.withFiber((fiber): Effect.Effect<void, AlreadyRegistered | NoProcess> => {
    if (currentActor(fiber)?.alive === false) return Effect.void
    const actor = actorOf(target)
    if (!actor.alive) return Effect.fail(new NoProcess({ process: describe(target) }))
    if (actor.name !== undefined) return Effect.fail(new AlreadyRegistered({ key: actor.name, holder: actor }))
    const holder = claimName(actor, name)
    return holder === actor ? Effect.void : Effect.fail(new AlreadyRegistered({ key: name, holder }))
  })

export const unregister = (name: string): Effect.Effect<void, NoProcess, Otp> =>
  Effect.withFiber((fiber) => {
    // A killed process's finalizer would otherwise take the name from its successor.
    if (currentActor(fiber)?.alive === false) return Effect.void
    const { names } = runtimeOf(fiber)
    const holder = names.get(name)
    if (holder === undefined) return Effect.fail(new NoProcess({ process: name }))
    names.delete(name)
    holder.name = undefined
    return Effect.void
  })

/** The living process with this name, if there is one. */
export const whereis = (name: Name): Effect.Effect<Pid | undefined, never, Otp> =>
  Effect.withFiber((fiber) => Effect.succeed(resolve(fiber, name)))

/** Changes what tools and logs call the current process. */
export const setLabel = (label: string): Effect.Effect<void, never, Current> =>
  withSelf((self) => Effect.succeed(setLabelUnsafe(self, label)))

export const setLabelUnsafe = (target: HasPid, label: string): void => {
  actorOf(target).ownLabel = label
}

const hasTag = (message: unknown, tag: Signal["_tag"]): boolean =>
  typeof message === "object" && (message as Partial<Signal> | null)?._tag === tag

export const isExit = (message: unknown): message is Extract<Signal, { _tag: "Exit" }> => hasTag(message, "Exit")

export const isDown = (message: unknown): message is Extract<Signal, { _tag: "Down" }> => hasTag(message, "Down")
