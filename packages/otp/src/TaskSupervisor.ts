import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import * as DynamicSupervisor from "./DynamicSupervisor.ts"
import type { CallError, StartError, TaskError } from "./errors.ts"
import type { Effectful } from "./internal/body.ts"
import { type ChildOptions, type ChildSpec, childSpec } from "./internal/child.ts"
import { type Current, currentActor, type Needs, type Otp } from "./internal/context.ts"
import { dynamicSupervisor } from "./internal/dynamicSupervisor.ts"
import type { ErrorOf, ServicesOf, ToResolve, ValueOf } from "./internal/services.ts"
import { Start } from "./internal/start.ts"
import { type Handle, type Launch, launch } from "./internal/task.ts"
import { type Input, taskStream } from "./internal/taskStream.ts"
import type { Address, Pid } from "./Pid.ts"
import * as Process from "./Process.ts"
import type { Options, Outcome, StreamOptions, Task } from "./Task.ts"

export { stop, terminateChild } from "./DynamicSupervisor.ts"

type AnyWork = Effectful<unknown, unknown, unknown>
type Shutdown = Pick<ChildOptions, "shutdown">
type Refusal = StartError | CallError

const taskSupervisor = { ...dynamicSupervisor, name: "Task.Supervisor" }

/** Describes a supervisor of tasks, which are temporary and get 5 s to stop. */
export const make = (options: DynamicSupervisor.Options & ChildOptions = {}): ChildSpec<Pid, Otp | Current> =>
  childSpec(options.label ?? taskSupervisor.name, "supervisor", startLink(options), options)

export const startLink = (options: DynamicSupervisor.Options = {}): Effect.Effect<Pid, StartError, Otp | Current> =>
  new Start(taskSupervisor, options, options, true)

/** Starts work for its side effects. Nobody waits for it, so any failure is a crash. */
export const startChild = <Work extends AnyWork, Message = never>(
  supervisor: Address,
  body: Process.Body<Message, Work>,
  options?: Pick<ChildOptions, "restart" | "shutdown" | "backoff"> & Pick<Options, "label">
): Effect.Effect<Pid<Message, never>, Refusal, Needs<ServicesOf<Work>>> =>
  DynamicSupervisor.startChild(supervisor, Process.child("Task", body, { restart: "temporary", ...options }))

/** The pids of the running tasks. */
export const children = <To extends Address>(supervisor: To): Effect.Effect<Array<Pid>, CallError, ToResolve<To>> =>
  Effect.map(DynamicSupervisor.whichChildren(supervisor), (all) => all.flatMap((child) => child.pid ?? []))

// The task is tied to its owner in the same step that starts it, so that no end of it can be missed.
const supervised = (supervisor: Address, body: unknown, how: Launch & Shutdown): Effect.Effect<Handle, Refusal, Otp> =>
  Effect.withFiber((fiber) => {
    const owner = currentActor(fiber)
    const start = Effect.withFiber((inSupervisor) => Effect.succeed(launch(inSupervisor, owner, body, how)))
    const spec = childSpec("Task", "worker", start, { restart: "temporary", shutdown: how.shutdown })
    return DynamicSupervisor.startChild(supervisor, spec)
  })

type Async = <Work extends AnyWork, Message = never>(
  supervisor: Address,
  body: Process.Body<Message, Work>,
  options?: Options & Shutdown
) => Effect.Effect<Task<ValueOf<Work>, ErrorOf<Work>>, Refusal, Needs<ServicesOf<Work>> | Current>

/** `Task.async`, under a supervisor. */
export const async: Async = (supervisor, body, options) =>
  supervised(supervisor, body, { ...options, link: true }) as never

/** Starts a task whose crash spares its owner, and which tells the owner of its end by mail. */
export const asyncNolink: Async = (supervisor, body, options) =>
  supervised(supervisor, body, { ...options, link: false, notify: options?.notify ?? true }) as never

type AsyncStream = <Item, Work extends AnyWork, E = never, R = never>(
  supervisor: Address,
  input: Input<Item, E, R>,
  work: (item: Item) => Work,
  options?: StreamOptions & Shutdown
) => Stream.Stream<Outcome<ValueOf<Work>, ErrorOf<Work>>, E | TaskError | Refusal, R | Needs<ServicesOf<Work>>>

const streaming =
  (link: boolean): AsyncStream =>
  (supervisor, input, work, options) =>
    taskStream(input, work, options, (body) => supervised(supervisor, body, { ...options, link, quiet: true }))

/** `Task.asyncStream`, under a supervisor. */
export const asyncStream: AsyncStream = streaming(true)

/** A stream in which a task's crash is one failed outcome, and spares the consumer. */
export const asyncStreamNolink: AsyncStream = streaming(false)
