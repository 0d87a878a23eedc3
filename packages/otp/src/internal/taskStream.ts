import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { StreamOptions } from "../Task.ts"
import { runtimeOf } from "./context.ts"
import { Line } from "./line.ts"
import type { Runtime } from "./runtime.ts"
import { type AnyResult, halt, type Handle, type Listener } from "./task.ts"
import { after, type Tie } from "./tie.ts"
import { defaultTimeout, toMillis } from "./time.ts"

const defaultConcurrency = 16

export type Input<A, E, R> = Stream.Stream<A, E, R> | Iterable<A>

/** Where one fiber sleeps until it is woken from the run queue. Effect's Latch would wait for the next tick. */
class Bell {
  private resume: ((effect: Effect.Effect<void>) => void) | undefined = undefined
  private rings = 0
  private readonly runtime: Runtime

  constructor(runtime: Runtime) {
    this.runtime = runtime
  }

  /** Ends at the first ring after this call, even if the fiber yields before it runs the result. */
  next(): Effect.Effect<void> {
    const { rings } = this
    return Effect.callback((resume) => (this.rings > rings ? resume(Effect.void) : void (this.resume = resume)))
  }

  ring(): void {
    const { resume } = this
    this.rings++
    this.resume = undefined
    if (resume !== undefined) this.runtime.queue.push({ run: () => resume(Effect.void) })
  }
}

interface Settings {
  readonly concurrency: number
  readonly ordered: boolean
  readonly onTimeout: "fail" | "killTask"
  readonly millis: number
}

interface Slot {
  readonly task: Handle
  readonly deadline: Tie
  outcome: AnyResult | undefined
}

/** The tasks that have started and whose outcomes the consumer has not had. A fiber for each would cost more than it. */
class Window implements Listener {
  private readonly tasks = new Map<Handle, Slot>()
  /** The order in which the consumer gets them: as they started, or else as they finished. */
  private readonly line = new Line<Slot>()
  private ending: Exit.Exit<unknown, unknown> | undefined = undefined
  private readonly room: Bell
  private readonly news: Bell
  private readonly options: Settings

  constructor(runtime: Runtime, options: Settings) {
    this.room = new Bell(runtime)
    this.news = new Bell(runtime)
    this.options = options
  }

  /** Waits for a free place, and starts a task in it. */
  add(start: Effect.Effect<Handle, unknown, unknown>): Effect.Effect<void, unknown, unknown> {
    const tracked = Effect.uninterruptible(Effect.map(start, (task) => this.track(task)))
    return this.tasks.size < this.options.concurrency ? tracked : Effect.andThen(this.room.next(), tracked)
  }

  /** The input is over. A failure goes ahead of the outcomes that have not come yet. */
  end(ending: Exit.Exit<unknown, unknown>): void {
    if (this.ending?._tag !== "Failure") this.ending = ending
    this.news.ring()
  }

  heard(task: Handle, outcome: AnyResult = task.outcome!): void {
    const slot = this.tasks.get(task)
    if (slot === undefined || slot.outcome !== undefined) return
    slot.deadline.release()
    slot.outcome = outcome
    if (!this.options.ordered) this.line.join(slot)
    this.news.ring()
  }

  readonly pull: Effect.Effect<Array<AnyResult>, unknown> = Effect.suspend((): Window["pull"] => {
    const outcomes: Array<AnyResult> = []
    for (let place = this.line.first; place?.value.outcome !== undefined; place = this.line.first) {
      outcomes.push(place.value.outcome)
      this.tasks.delete(place.value.task)
      this.line.leave(place)
    }
    if (outcomes.length > 0) {
      this.room.ring()
      return Effect.succeed(outcomes)
    }
    if (this.ending?._tag === "Failure") return Effect.failCause(this.ending.cause)
    if (this.ending !== undefined && this.tasks.size === 0) return Cause.done()
    return Effect.andThen(this.news.next(), this.pull)
  })

  /** Kills what is still running. A task that has given its result is left to end by itself. */
  close(): Effect.Effect<void> {
    for (const { deadline } of this.tasks.values()) deadline.release()
    const running = [...this.tasks.keys()].filter((task) => !task.isReady)
    this.tasks.clear()
    return Effect.forEach(running, (task) => halt(task, "kill", defaultTimeout), {
      concurrency: "unbounded",
      discard: true
    })
  }

  private track(task: Handle): void {
    const deadline = after(task.runtime, this.options.millis, () => this.timeOut(task))
    const slot: Slot = { task, deadline, outcome: undefined }
    this.tasks.set(task, slot)
    if (this.options.ordered) this.line.join(slot)
    if (task.isReady) this.heard(task)
    else task.waits = this
  }

  private timeOut(task: Handle): void {
    const error = task.error("timeout")
    if (this.options.onTimeout === "fail") return this.end(Exit.fail(error))
    this.heard(task, Result.fail(error))
    task.owner?.unlink(task.pid)
    task.pid.exit("killed")
  }
}

/** Runs one task per item. `start` is given the task's body. */
export const taskStream = <A>(
  input: Input<A, unknown, unknown>,
  work: (item: A) => unknown,
  options: StreamOptions = {},
  start: (body: unknown) => Effect.Effect<Handle, unknown, unknown>
): Stream.Stream<never> => {
  const { concurrency = defaultConcurrency, ordered = true, onTimeout = "fail", timeout = defaultTimeout } = options
  if (!(concurrency >= 1)) throw new RangeError(`a stream's concurrency must be at least 1, not ${concurrency}`)
  const items = Stream.isStream(input) ? input : Stream.fromIterable(input as Iterable<A>, { chunkSize: 1 })

  const open = Effect.gen(function* () {
    const window = new Window(runtimeOf(yield* Effect.fiber), {
      concurrency,
      ordered,
      onTimeout,
      millis: toMillis(timeout)
    })
    yield* Effect.addFinalizer(() => window.close())
    const feeder = Stream.runForEach(items as Stream.Stream<A>, (item) => window.add(start(() => work(item))))
    yield* Effect.forkScoped(
      Effect.map(Effect.exit(feeder), (ending) => window.end(ending)),
      { startImmediately: true }
    )
    return window.pull
  })
  return Stream.unwrap(
    Effect.map(open, (pull) => Stream.fromPull(Effect.succeed(pull as never)))
  ) as Stream.Stream<never>
}
