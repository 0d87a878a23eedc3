import * as Effect from "effect/Effect"
import { CallError } from "../errors.ts"
import type { Address } from "../Pid.ts"
import type { Reason } from "../Reason.ts"
import type { Actor } from "./actor.ts"
import { describe, resolve } from "./address.ts"
import { type AnyFiber, currentActor } from "./context.ts"
import { Errand, type Resume } from "./operation.ts"
import { Letter } from "./mailbox.ts"
import type { Job } from "./runQueue.ts"
import { Tie } from "./tie.ts"

export type Outcome = Effect.Effect<unknown, unknown>

/** A fiber's wait for an answer from a process. The first outcome counts; later ones are dropped. */
export class Call extends Tie implements Job {
  declare readonly name: string
  declare readonly caller: Actor | undefined
  /** The server has put the reply off, so the caller no longer waits on the server's own progress. */
  declare deferred: boolean
  declare private outcome: Outcome | undefined
  declare private resume: Resume | undefined

  constructor(target: Actor, name: string, caller: Actor | undefined) {
    super(target.runtime)
    this.name = name
    this.caller = caller
    this.deferred = false
    this.outcome = undefined
    this.resume = undefined
  }

  /** Begins the wait, which a server may do with no fiber. The result is what to run if the fiber is interrupted. */
  begin(fiber: AnyFiber | undefined, target: Actor, millis: number, resume: Resume): Effect.Effect<void> | void {
    this.resume = resume
    this.hold(target, millis)
    if (this.caller === undefined || this.caller.fiber !== fiber) {
      if (this.caller !== undefined) this.runtime.cycles.calling(fiber!, this)
      return Effect.sync(() => this.abandon())
    }
    // Interrupting a root fiber ends its process, and `callerExited` clears up then.
    this.caller.blockedOn = this
  }

  callerExited(): void {
    this.fail(this.target!, "callerDead")
  }

  settle(outcome: Outcome): void {
    if (this.outcome !== undefined) return
    this.outcome = outcome
    this.stopWaiting()
    this.runtime.queue.push(this)
  }

  abandon(): void {
    this.outcome = Effect.void
    this.resume = undefined
    this.stopWaiting()
  }

  run(): void {
    const { caller, resume, outcome } = this
    // Whoever holds a `from` must not keep the caller's fiber or its reply alive.
    this.abandon()
    if (caller?.alive === false) caller.run()
    resume?.(outcome!)
    this.runtime.queue.ran(caller, "the code after a call")
  }

  fire(): void {
    this.fail(this.target!, "timeout")
  }

  targetExited(target: Actor, reason: Reason): void {
    this.fail(target, reason)
  }

  protected fail(target: Actor, reason: Reason): void {
    this.settle(Effect.suspend(() => refuse(target, this.name, reason)))
  }

  private stopWaiting(): void {
    this.release()
    if (this.caller?.blockedOn === this) this.caller.blockedOn = undefined
  }
}

export const refuse = (server: Address, request: string, reason: Reason): Effect.Effect<never, CallError> =>
  Effect.fail(new CallError({ server: describe(server), request, reason }))

const refuseCycle = (server: Address, request: string, cycle: ReadonlyArray<Actor>): Effect.Effect<never, CallError> =>
  Effect.fail(new CallError({ server: describe(server), request, reason: "cycle", cycle }))

/**
 * Looks for a cycle through a wait that has begun, and fails the first of its calls that is still in a mailbox. It looks
 * from the run queue, because a forked fiber may make its call before its parent has begun to wait for it.
 */
export const breakCycleThrough = (actor: Actor): void =>
  actor.runtime.queue.push({
    run: () => {
      const calls = actor.runtime.cycles.path(actor, actor) ?? []
      const index = calls.findIndex((call) =>
        call.target!.mailbox.take({ matches: (letter) => letter.call === call, lastSkipped: undefined })
      )
      const victim = calls[index]
      if (victim === undefined) return
      const target = victim.target!
      const cycle = [...calls.slice(index), ...calls.slice(0, index + 1)].map((call) => call.caller!)
      victim.settle(refuseCycle(target, victim.name, cycle))
      target.bound?.admit()
    }
  })

/** Sends a call or a Sys request, and waits for its answer. */
export class Request extends Errand<unknown, unknown> {
  declare private readonly to: Address
  declare private readonly kind: "call" | "system"
  declare private readonly name: string
  declare private readonly body: unknown
  declare private readonly millis: number

  constructor(to: Address, kind: "call" | "system", name: string, body: unknown, millis: number) {
    super()
    this.to = to
    this.kind = kind
    this.name = name
    this.body = body
    this.millis = millis
  }

  begin(fiber: AnyFiber, resume: Resume): Effect.Effect<void> | void {
    const { to, name } = this
    const caller = currentActor(fiber)
    const target = resolve(fiber, to)
    if (target === undefined || !target.alive) return resume(refuse(to, name, "noproc"))
    const refusal = caller === target ? "callingSelf" : caller?.alive === false ? "callerDead" : target.refusal
    if (refusal !== undefined) return resume(refuse(to, name, refusal))
    if (caller !== undefined && target.runtime.cycles.mayBeWaiting(target)) {
      const calls = target.runtime.cycles.path(target, caller)
      if (calls !== undefined) {
        if (caller.fiber !== fiber) breakCycleThrough(caller)
        else return resume(refuseCycle(to, name, [caller, target, ...calls.map((call) => call.target!)]))
      }
    }
    const bound = this.kind === "call" && target.bound?.isFull ? target.bound : undefined
    if (bound !== undefined && bound.whenFull !== "wait") return resume(refuse(to, name, "mailboxFull"))
    const call = bound === undefined ? new Call(target, name, caller) : new WaitingCall(target, name, caller)
    const letter = new Letter(this.kind, name, this.body, call, fiber.cache.span)
    const onInterrupt = call.begin(fiber, target, this.millis, resume)
    if (call instanceof WaitingCall) call.queue(letter)
    else target.deliver(letter)
    return onInterrupt
  }
}

/** A call that found the mailbox full. If its caller gives up before there is room, it is never delivered. */
class WaitingCall extends Call {
  private letter: Letter | undefined

  queue(letter: Letter): void {
    this.target?.bound?.enqueue((this.letter = letter))
  }

  override release(): void {
    if (this.letter !== undefined) this.target?.bound?.withdraw(this.letter)
    super.release()
  }
}
