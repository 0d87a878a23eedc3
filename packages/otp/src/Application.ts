import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { ApplicationFailed, StartError } from "./errors.ts"
import { type Actor, actorOf } from "./internal/actor.ts"
import { Child, type ChildSpec, stopChildren } from "./internal/child.ts"
import { type AnyFiber, type Needs, type Otp, type Provided, runtimeOf } from "./internal/context.ts"
import { failProgram } from "./internal/failProgram.ts"
import type { RunningApplication } from "./internal/runtime.ts"
import { Starting } from "./internal/start.ts"
import * as OtpLayer from "./Otp.ts"
import type { HasPid } from "./Pid.ts"
import { printable } from "./printable.ts"
import * as Process from "./Process.ts"
import type * as Reason from "./Reason.ts"

export interface Options<out R = never> {
  /** The default is the root's id. */
  readonly name?: string | undefined
  /**
   * What follows if the root ends by itself. `permanent`, the default, stops every application and fails the program;
   * `transient` does so unless the reason is `normal`; `temporary` only logs it.
   */
  readonly type?: "permanent" | "transient" | "temporary" | undefined
  /** Runs before the tree is stopped. */
  readonly prepStop?: Effect.Effect<unknown, never, R> | undefined
  /** Runs after the tree has stopped. */
  readonly stop?: Effect.Effect<unknown, never, R> | undefined
}

export interface Application<out Root> {
  readonly root: Root
  /** Stops this application alone. Closing its scope does the same. */
  readonly stop: Effect.Effect<void>
}

/** The process at the end of a chain of starters that each wait for an `init`. */
const innermostStart = (starter: Actor): Actor =>
  starter.blockedOn instanceof Starting ? innermostStart(starter.blockedOn.target!) : starter

/** Starts a supervision tree, which stops in order when the scope closes. */
export const start = <Root extends HasPid, R, HookR = never>(
  spec: ChildSpec<Root, R>,
  options: Options<HookR> = {}
): Effect.Effect<Application<Root>, StartError, Needs<R | HookR> | Scope.Scope> =>
  Effect.gen(function* () {
    const starter: AnyFiber = yield* Effect.fiber
    const runtime = runtimeOf(starter)
    const { name = spec.id, type = "permanent" } = options
    const started = Deferred.makeUnsafe<Root, StartError>()
    const scopeClosed = Deferred.makeUnsafe<void>()
    const root = new Child(spec)
    let failure: ApplicationFailed | undefined
    let ended: Reason.Reason | undefined
    let stopRequested = false

    const master = yield* Process.spawn(
      function* (self: Process.Self<"stop">) {
        yield* Process.trapExits()
        const result = yield* root.start(actorOf(self))
        if (result instanceof StartError) return yield* Deferred.fail(started, result)
        running.root = root.pid
        runtime.applications.add(running)
        yield* Deferred.succeed(started, result as Root)
        const message = yield* self.receive((it) => it === "stop" || (Process.isExit(it) && it.from === root.pid))
        if (message !== "stop") ended = message.reason
        yield* Effect.ignoreCause(options.prepStop ?? Effect.void, { log: true })
        yield* stopChildren(actorOf(self), [root])
        return yield* options.stop ?? Effect.void
      },
      { label: `application ${name}` }
    )

    const stop = Effect.suspend(() => {
      stopRequested = true
      // A tree that is still starting cannot take a request, but a failed start unwinds it in order.
      if (running.root === undefined) innermostStart(actorOf(master)).exit("killed")
      Process.sendUnsafe(master, "stop")
      return Effect.map(Process.awaitExit(master), () => void runtime.applications.delete(running))
    })
    const running: RunningApplication = { name, root: undefined, stop }

    const watch = Effect.flatMap(Process.awaitExit(master), (masterReason) => {
      const reason = ended ?? masterReason
      const wasRunning = running.root !== undefined
      running.root = undefined
      Deferred.doneUnsafe(started, Effect.fail(new StartError({ process: name, reason })))
      if (!wasRunning || (stopRequested && ended === undefined)) return Effect.void
      const error = new ApplicationFailed({ application: name, reason })
      const message = printable(error.message)
      if (type === "temporary" || (type === "transient" && reason === "normal")) return Effect.logWarning(message)
      // An interrupted fiber skips its error handlers, `runMain`'s too, so nothing else would say why the program ended.
      return Effect.andThen(Effect.logError(message), failProgram(runtime, starter, scopeClosed, (failure = error)))
    })
    yield* Effect.forkDetach(watch, { startImmediately: true })
    yield* Effect.addFinalizer(() => {
      Deferred.doneUnsafe(scopeClosed, Effect.void)
      return Effect.flatMap(stop, () => (failure ? Effect.die(failure) : Effect.void))
    })
    return { root: yield* Effect.interruptible(Deferred.await(started)), stop }
  }).pipe(Effect.uninterruptible) as Effect.Effect<Application<Root>, StartError, Needs<R | HookR> | Scope.Scope>

/** A supervision tree as a Layer, with the runtime that it runs on. The applications of one program share a runtime. */
export const layer = <R, HookR = never>(
  spec: ChildSpec<HasPid, R>,
  options?: Options<HookR>
): Layer.Layer<Otp, StartError, Exclude<R | HookR, Provided>> =>
  Layer.provideMerge(Layer.effectDiscard(start(spec, options)), OtpLayer.layer) as Layer.Layer<
    Otp,
    StartError,
    Exclude<R | HookR, Provided>
  >
