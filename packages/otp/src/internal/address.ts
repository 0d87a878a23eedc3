import type { Address, Name, Via } from "../Pid.ts"
import type { Actor } from "./actor.ts"
import { type AnyFiber, runtimeOf } from "./context.ts"
import type { Runtime } from "./runtime.ts"

export interface ViaName extends Via {}

/** A name that something other than the runtime keeps. */
export abstract class ViaName {
  abstract whereis(runtime: Runtime): Actor | undefined
  /** Claims the name, and answers with its holder: `actor` on success, and nobody if the keeper is not running. */
  abstract claim(actor: Actor): Actor | undefined
  abstract get label(): string
}

/** A name that knows its runtime, and so resolves as a pid does: with no service. */
export class NameOn {
  private readonly runtime: Runtime
  readonly name: Name

  constructor(runtime: Runtime, name: Name) {
    this.runtime = runtime
    this.name = name
  }

  get pid(): Actor | undefined {
    return resolveOn(this.runtime, this.name)
  }
}

/** The living process that a name stands for; or the pid's process, dead or alive. */
export const resolveOn = (runtime: Runtime, address: Address): Actor | undefined => {
  if (typeof address === "string") return runtime.names.get(address)
  return "pid" in address ? (address.pid as Actor) : (address as ViaName).whereis(runtime)
}

export const resolve = (fiber: AnyFiber, address: Address): Actor | undefined =>
  typeof address === "object" && "pid" in address ? (address.pid as Actor) : resolveOn(runtimeOf(fiber), address)

export const describe = (address: Address): string => {
  if (typeof address === "string") return address
  if (address instanceof NameOn) return describe(address.name)
  return "pid" in address ? `${address.pid.label} ${address.pid}` : (address as ViaName).label
}

/** Gives `actor` a local name, and answers with the name's holder. */
export const claimName = (actor: Actor, name: string): Actor => {
  const holder = actor.runtime.names.get(name)
  if (holder !== undefined) return holder
  actor.runtime.names.set((actor.name = name), actor)
  return actor
}
