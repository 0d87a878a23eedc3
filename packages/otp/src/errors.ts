import * as Data from "effect/Data"
import type { Pid } from "./Pid.ts"
import * as Reason from "./Reason.ts"

/**
 * A request to a process got no answer. `reason` is `"timeout"`, `"noproc"`, `"callingSelf"`, `"cycle"`,
 * `"mailboxFull"`, `"callerDead"`, or the reason with which the server ended.
 */
export class CallError extends Data.TaggedError("CallError")<{
  readonly server: string
  readonly request: string
  readonly reason: Reason.Reason
  /** For `"cycle"`: the processes that wait on each other, from the caller round to the caller. */
  readonly cycle?: ReadonlyArray<Pid>
}> {
  override get message(): string {
    return `${this.request} on ${this.server} failed: ${this.explanation}`
  }

  private get explanation(): string {
    switch (this.reason) {
      case "timeout":
        return "no reply in time"
      case "noproc":
        return "no such process"
      case "callingSelf":
        return "a process cannot call itself"
      case "cycle":
        return `these processes would wait on each other: ${this.cycle?.map(describe).join(" -> ")}`
      case "mailboxFull":
        return "its mailbox is full"
      case "callerDead":
        return "the calling process has ended"
      default:
        return `it exited (${Reason.format(this.reason)})`
    }
  }
}

/**
 * A process did not start. `reason` is `"ignore"`, `"timeout"`, `"alreadyStarted"`, `"alreadyPresent"`,
 * `"maxChildren"`, or the reason with which its `init` ended.
 */
export class StartError extends Data.TaggedError("StartError")<{
  /** The label of the process, or the id of the child. */
  readonly process: string
  readonly reason: Reason.Reason
  /** For `"alreadyStarted"`: the process that is there. */
  readonly holder?: Pid
}> {
  /** The innermost failure, which a supervisor that could not start a child wraps in its own. */
  get origin(): StartError {
    const inner = Reason.squash(this.reason)
    return inner instanceof StartError ? inner.origin : this
  }

  override get message(): string {
    const inner = Reason.squash(this.reason)
    const why = inner instanceof StartError ? inner.message : Reason.format(this.reason)
    return `${this.process} did not start: ${why}${this.holder ? ` as ${describe(this.holder)}` : ""}`
  }
}

/** A task gave no result. `reason` is `"timeout"`, `"notOwner"`, or the reason with which the task ended. */
export class TaskError extends Data.TaggedError("TaskError")<{
  readonly task: string
  readonly reason: Reason.Reason
}> {
  override get message(): string {
    if (this.reason === "timeout") return `${this.task} gave no result in time`
    if (this.reason === "notOwner") return `only the process that started ${this.task} may wait for it`
    return `${this.task} exited (${Reason.format(this.reason)})`
  }
}

/** A name belongs to nobody, or a process has ended. */
export class NoProcess extends Data.TaggedError("NoProcess")<{ readonly process: string }> {
  override get message(): string {
    return `there is no process ${this.process}`
  }
}

/** A name or a unique key is taken, or the process has a name already. */
export class AlreadyRegistered extends Data.TaggedError("AlreadyRegistered")<{
  readonly key: string
  readonly holder: Pid
}> {
  override get message(): string {
    return `${this.key} is registered to ${describe(this.holder)}`
  }
}

export class MailboxFull extends Data.TaggedError("MailboxFull")<{ readonly pid: Pid }> {
  override get message(): string {
    return `the mailbox of ${describe(this.pid)} is full`
  }
}

/** A supervisor refused a request about one of its children. */
export class ChildError extends Data.TaggedError("ChildError")<{
  readonly child: string
  readonly reason: "notFound" | "running" | "restarting"
}> {
  override get message(): string {
    return this.reason === "notFound" ? `there is no child ${this.child}` : `child ${this.child} is ${this.reason}`
  }
}

/** The defect with which a server crashes when a callback returns something other than a step. */
export class BadReturnValue extends Data.TaggedError("BadReturnValue")<{
  readonly handler: string
  readonly expected?: string
}> {
  override get message(): string {
    return `${this.handler} must return ${this.expected ?? "a step, such as GenServer.reply or GenServer.next"}`
  }
}

/** The defect with which a server crashes when it has no handler for a call, a cast or a continue step. */
export class NoHandler extends Data.TaggedError("NoHandler")<{ readonly server: string; readonly handler: string }> {
  override get message(): string {
    return `${this.server} has no handler for ${this.handler}`
  }
}

/** The defect with which `Process.run` ends, outside any process, if its process exits without a result or a crash. */
export class ProcessExited extends Data.TaggedError("ProcessExited")<{
  readonly process: string
  readonly reason: Reason.Reason
}> {
  override get message(): string {
    return `${this.process} exited (${Reason.format(this.reason)})`
  }
}

/** The root of an application ended and took the program with it. */
export class ApplicationFailed extends Data.TaggedError("ApplicationFailed")<{
  readonly application: string
  readonly reason: Reason.Reason
}> {
  override get message(): string {
    return `application ${this.application} exited: ${Reason.format(this.reason)}`
  }
}

const describe = (pid: Pid): string => `${pid.label} ${pid}`
