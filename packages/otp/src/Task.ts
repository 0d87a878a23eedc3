import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import type * as Stream from "effect/Stream"
import type { TaskError } from "./errors.ts"
import type { Effectful } from "./internal/body.ts"
import type { ChildOptions, ChildSpec } from "./internal/child.ts"
import { type Current, currentActor, type Needs, selfOf } from "./internal/context.ts"
import type { ErrorOf, ServicesOf, ValueOf } from "./internal/services.ts"
import { checkOwner, halt, type Handle, launch, spend, waitFor } from "./internal/task.ts"
import { type Input, taskStream } from "./internal/taskStream.ts"
import { defaultTimeout, toMillis } from "./internal/time.ts"
import type { HasPid, Monitor, Pid } from "./Pid.ts"
import * as Process from "./Process.ts"

export * as Supervisor from "./TaskSupervisor.ts"

declare const TaskVariance: unique symbol

/**
 * A process that computes one result for its owner. A failure of type `E` is a result like any other; a defect is a
 * crash, and travels over the task's links.
 */
export interface Task<out A, out E = never> extends HasPid {
  readonly [TaskVariance]: readonly [A, E]
  /** With `notify`: the monitor that its `Down` message carries. */
  readonly monitor: Monitor | undefined
}

export interface Options {
  readonly label?: string | undefined
  /**
   * Also tells the owner by mail, as a server that must not block needs: `Finished` and then `Down`, or after a crash
   * only `Down`. It is the default for `asyncNolink`.
   */
  readonly notify?: boolean | undefined
}

/** The message that carries a task's result. See `notify`. */
export interface Finished<out A = unknown, out E = unknown> {
  readonly _tag: "TaskFinished"
  readonly task: Task<A, E>
  readonly result: Result.Result<A, E>
}

/** A result, or a `TaskError` with the reason of a task that ended without one. */
export type Outcome<A, E> = Result.Result<A, E | TaskError>

export interface StreamOptions {
  /** How many tasks run at once. The default is 16. */
  readonly concurrency?: number | undefined
  /** Whether results keep the order of the input, as they do by default. */
  readonly ordered?: boolean | undefined
  /** How long each item may take. The default is 5 s. */
  readonly timeout?: Duration.Input | undefined
  /** A slow item fails the stream by default. With `killTask` it becomes a failed outcome, and the stream goes on. */
  readonly onTimeout?: "fail" | "killTask" | undefined
  readonly label?: string | undefined
}

type AnyWork = Effectful<unknown, unknown, unknown>
type AnyTask = Task<unknown, unknown>
type ValueIn<T> = T extends Task<infer A, unknown> ? A : never
type ErrorIn<T> = T extends Task<unknown, infer E> ? E : never

/** Starts a task that is linked to the current process, its owner. Only the owner may wait for it. */
export const async = <Work extends AnyWork, Message = never>(
  body: Process.Body<Message, Work>,
  options?: Options
): Effect.Effect<Task<ValueOf<Work>, ErrorOf<Work>>, never, Needs<ServicesOf<Work>> | Current> =>
  Effect.withFiber((fiber) => Effect.succeed(launch(fiber, selfOf(fiber), body, { ...options, link: true }) as never))

/** Work that runs once in a supervision tree, with nobody waiting for it. It is temporary by default. */
export const child = <Work extends AnyWork>(
  id: string,
  body: Process.Body<never, Work>,
  options?: ChildOptions
): ChildSpec<Pid, Needs<ServicesOf<Work>> | Current> => Process.child(id, body, { restart: "temporary", ...options })

/** The results in the order of the tasks, within one deadline. It fails at the first failure, and gives them all up. */
export const awaitMany = <const Tasks extends ReadonlyArray<AnyTask>>(
  tasks: Tasks,
  timeout: Duration.Input = defaultTimeout
): Effect.Effect<{ -readonly [I in keyof Tasks]: ValueIn<Tasks[I]> }, ErrorIn<Tasks[number]> | TaskError, Current> => {
  const handles = tasks as ReadonlyArray<AnyTask> as ReadonlyArray<Handle>
  return Effect.flatMap(waitFor(handles, "await", toMillis(timeout)), () => {
    const failed = handles.find((task) => task.hasFailed) ?? handles.find((task) => !task.isReady)
    const outcome = failed
      ? (failed.outcome ?? Result.fail(failed.error("timeout")))
      : Result.all(handles.map((task) => task.outcome!))
    spend(handles)
    return Effect.fromResult(outcome) as Effect.Effect<never>
  })
}

/** The task's result, once. After a timeout the task runs on, and its result is dropped. */
const await_ = <A, E>(
  task: Task<A, E>,
  timeout: Duration.Input = defaultTimeout
): Effect.Effect<A, E | TaskError, Current> => Effect.map(awaitMany([task], timeout), ([value]) => value as A)

/** What each task has come to within one deadline. Those that have not finished run on, and can be asked again. */
export const yieldMany = <A, E>(
  tasks: ReadonlyArray<Task<A, E>>,
  timeout: Duration.Input = defaultTimeout
): Effect.Effect<Array<Option.Option<Outcome<A, E>>>, never, Current> => {
  const handles = tasks as ReadonlyArray<Handle>
  return Effect.map(waitFor(handles, "yield", toMillis(timeout)), () => {
    const outcomes = handles.map((task) => Option.fromUndefinedOr(task.outcome as Outcome<A, E> | undefined))
    spend(handles.filter((task) => task.isReady))
    return outcomes
  })
}

/** What the task has come to, or nothing if it is still running, in which case it can be asked again. */
const yield_ = <A, E>(
  task: Task<A, E>,
  timeout: Duration.Input = defaultTimeout
): Effect.Effect<Option.Option<Outcome<A, E>>, never, Current> =>
  Effect.map(yieldMany([task], timeout), ([outcome]) => outcome!)

export { await_ as await, yield_ as yield }

/** Stops the task without harming the owner. It gives a result that came first, or the reason of any other end. */
export const shutdown = <A, E>(
  task: Task<A, E>,
  grace: Duration.Input | "brutalKill" = defaultTimeout
): Effect.Effect<Option.Option<Outcome<A, E>>, never, Current> =>
  Effect.withFiber((fiber) => {
    const handle = task as Handle
    checkOwner(fiber, handle)
    const brutal = grace === "brutalKill"
    return Effect.map(halt(handle, brutal ? "kill" : "shutdown", brutal ? 0 : toMillis(grace)), () => {
      const outcome = handle.exitReason === (brutal ? "killed" : "shutdown") ? undefined : handle.outcome
      spend([handle])
      return Option.fromUndefinedOr(outcome as Outcome<A, E> | undefined)
    })
  })

/** Lets the task run on by itself: unlinks from it, and drops its result. */
export const ignore = (task: AnyTask): Effect.Effect<void, never, Current> =>
  Effect.withFiber((fiber) => {
    const handle = task as Handle
    checkOwner(fiber, handle)
    handle.owner!.unlink(handle.pid)
    return Effect.succeed(spend([handle]))
  })

/**
 * Runs a task for each item as the stream is pulled, and kills those that are left when it ends. The tasks are linked to
 * the consumer if that is a process.
 */
export const asyncStream = <Item, Work extends AnyWork, E = never, R = never>(
  input: Input<Item, E, R>,
  work: (item: Item) => Work,
  options?: StreamOptions
): Stream.Stream<Outcome<ValueOf<Work>, ErrorOf<Work>>, E | TaskError, R | Needs<ServicesOf<Work>>> => {
  const how = { label: options?.label, link: true, quiet: true }
  return taskStream(input, work, options, (body) =>
    Effect.withFiber((fiber) => Effect.succeed(launch(fiber, currentActor(fiber), body, how)))
  )
}
