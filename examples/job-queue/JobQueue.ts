/** A supervised job queue behind promises. Its callers need to know nothing of Effect. */
import { Effect, ManagedRuntime, MutableList, Result } from "effect"
import { Application, GenServer, Reason, type Signal, Supervisor, Task } from "effect-croupier/otp"

/** The signal aborts if the queue is closed while the job runs. */
export type Job<A> = (signal: AbortSignal) => Promise<A>

export interface Options {
  readonly concurrency: number
  /** How often a job is tried before its error is the caller's. */
  readonly attempts: number
}

interface Ticket {
  readonly job: Job<unknown>
  readonly from: GenServer.From<unknown, unknown>
  readonly attempt: number
}

interface State extends Options {
  readonly waiting: MutableList.MutableList<Ticket>
  /** By the id of the task's process. */
  readonly running: Map<number, Ticket>
}

function* startJobs(state: State) {
  while (state.running.size < state.concurrency) {
    const ticket = MutableList.take(state.waiting)
    if (ticket === MutableList.Empty) break
    const task = yield* Task.Supervisor.asyncNolink(
      "jobs",
      Effect.tryPromise({ try: ticket.job, catch: (error) => error })
    )
    state.running.set(task.pid.id, ticket)
  }
  return GenServer.next(state)
}

const Queue = GenServer.make("Queue", {
  init: (options: Options): State => ({ ...options, waiting: MutableList.make(), running: new Map() }),
  calls: {
    run: (state, job: Job<unknown>) =>
      GenServer.defer((from: Ticket["from"]) => {
        MutableList.append(state.waiting, { job, from, attempt: 1 })
        return startJobs(state)
      })
  },
  info: (state, message: Task.Finished | Signal) => {
    // A task that finishes sends its result and then Down; one that is killed sends only Down.
    const pid = message._tag === "TaskFinished" ? message.task.pid : message._tag === "Down" ? message.pid : undefined
    const ticket = pid && state.running.get(pid.id)
    if (pid === undefined || ticket === undefined) return GenServer.next(state)
    state.running.delete(pid.id)

    const result = "result" in message ? message.result : Result.fail(new Error(Reason.format(message.reason)))
    if (Result.isSuccess(result)) GenServer.replyToUnsafe(ticket.from, result.success)
    else if (ticket.attempt >= state.attempts) GenServer.failToUnsafe(ticket.from, result.failure)
    else MutableList.append(state.waiting, { ...ticket, attempt: ticket.attempt + 1 })
    return startJobs(state)
  }
})

export interface JobQueue {
  /** Runs the job when its turn comes. It rejects with the error of the last attempt. */
  run<A>(job: Job<A>): Promise<A>
  /** Aborts the jobs that are running, and rejects every promise that is still open. */
  close(): Promise<void>
}

export const createJobQueue = (options: Options): JobQueue => {
  if (!(options.concurrency >= 1)) throw new RangeError("concurrency must be at least 1")
  // Neither is of use without the other, so they restart together.
  const children = [Task.Supervisor.make({ name: "jobs" }), Queue.child(options, { name: "queue" })]
  const runtime = ManagedRuntime.make(Application.layer(Supervisor.make({ strategy: "oneForAll", children })))
  const queue = Queue.named("queue", { timeout: Infinity })
  return {
    run: <A>(job: Job<A>) => runtime.runPromise(queue.run(job)) as Promise<A>,
    close: () => runtime.dispose()
  }
}
