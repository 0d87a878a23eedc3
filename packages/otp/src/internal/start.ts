import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { ParentSpan } from "effect/Tracer"
import { StartError } from "../errors.ts"
import type { Name } from "../Pid.ts"
import type { Reason } from "../Reason.ts"
import type { Actor } from "./actor.ts"
import { claimName, type ViaName } from "./address.ts"
import { Call } from "./call.ts"
import { type AnyFiber, currentActor, runtimeOf } from "./context.ts"
import { Errand, type Resume } from "./operation.ts"
import { Letter } from "./mailbox.ts"
import type { Runtime } from "./runtime.ts"
import { type Behaviour, Server } from "./server.ts"
import { toMillis } from "./time.ts"

export interface StartOptions {
  /** A local name, or a key in a Registry. It is claimed before `init` runs. */
  readonly name?: Name | undefined
  /** What tools and logs call the process. */
  readonly label?: string | undefined
  /** How long `init` may take. The default is for ever. */
  readonly timeout?: Duration.Input | undefined
}

/** A behaviour, and what its starter gets back. */
export interface Startable<A> extends Behaviour {
  present(server: Server): A
}

/** The starter's wait for `init`. */
export class Starting extends Call {
  ignored = false

  succeed(): undefined {
    const server = this.target as Server | undefined
    if (server !== undefined) this.settle(Effect.succeed((server.behaviour as Startable<unknown>).present(server)))
    return undefined
  }

  override fire(): void {
    const server = this.target!
    this.fail(server, "timeout")
    discard(server)
  }

  protected override fail(server: Actor, reason: Reason): void {
    this.settle(failure(server, this.ignored && reason === "normal" ? "ignore" : reason))
  }
}

/** Ends a server that its starter has given up on, sparing the starter. */
const discard = (server: Actor): void => {
  if (server.parent !== undefined) server.unlink(server.parent)
  server.exit("killed")
}

const failure = (server: Actor, reason: Reason, holder?: Actor): Effect.Effect<never, StartError> =>
  Effect.fail(new StartError({ process: server.label, reason, ...(holder && { holder }) }))

export class Start<A> extends Errand<A, StartError> {
  declare private readonly behaviour: Startable<A>
  declare private readonly arg: unknown
  declare private readonly options: StartOptions | undefined
  declare private readonly link: boolean

  constructor(behaviour: Startable<A>, arg: unknown, options: StartOptions | undefined, link: boolean) {
    super()
    this.behaviour = behaviour
    this.arg = arg
    this.options = options
    this.link = link
  }

  begin(fiber: AnyFiber, resume: Resume): Effect.Effect<void> | void {
    return this.launch(runtimeOf(fiber), currentActor(fiber), fiber, fiber.context, resume)
  }

  /** The same start for a supervisor, which needs no fiber for it, and may have other services for the child. */
  beginUnder(supervisor: Actor, services: Context.Context<never>, resume: Resume): void {
    try {
      this.launch(supervisor.runtime, supervisor, supervisor.fiber, services, resume)
    } catch (defect) {
      // Options that cannot be read are the child's fault, not its supervisor's.
      resume(Effect.die(defect))
    }
  }

  private launch(
    runtime: Runtime,
    starter: Actor | undefined,
    fiber: AnyFiber | undefined,
    services: Context.Context<never>,
    resume: Resume
  ): Effect.Effect<void> | void {
    const { options } = this
    const millis = toMillis(options?.timeout ?? Infinity)
    const span = Context.getOrUndefined(services, ParentSpan)
    // A server outlives the request that started it, so its work belongs to its callers' spans instead.
    const context = span === undefined ? services : Context.omit(ParentSpan)(services)
    const server = new Server(runtime, context, this.behaviour, options?.label)
    runtime.admit(server, starter, this.link)
    if (!server.alive) return resume(failure(server, "callerDead"))

    const starting = (server.starting = new Starting(server, "start", starter))
    const name = options?.name
    if (name !== undefined) {
      if (typeof name === "object") server.via = name as ViaName
      const holder = typeof name === "string" ? claimName(server, name) : server.via!.claim(server)
      if (holder !== server) {
        server.exit("normal")
        return resume(failure(server, holder === undefined ? "noproc" : "alreadyStarted", holder))
      }
    }
    server.urgent = new Letter("init", "init", this.arg, undefined, span)
    server.wake()
    const onInterrupt = starting.begin(fiber, server, millis, resume)
    // A starter that lives on would never learn the pid. One that has died leaves the server to its links.
    if (onInterrupt) return Effect.map(onInterrupt, () => void (starter?.alive === false || discard(server)))
  }
}
