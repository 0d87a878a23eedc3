import * as Formatter from "effect/Formatter"
import type { Pid, Signal } from "../Pid.ts"
import type { Change, Options } from "../Registry.ts"
import { next } from "../Step.ts"
import { type Actor, actorOf } from "./actor.ts"
import { resolveOn, ViaName } from "./address.ts"
import { dispatching } from "./dispatch.ts"
import { Letter } from "./mailbox.ts"
import type { Runtime } from "./runtime.ts"
import type { Server } from "./server.ts"
import type { Startable } from "./start.ts"
import { type Row, RowTable } from "./table.ts"
import { Watch } from "./tie.ts"

export const showKey = (key: unknown): string => (typeof key === "string" ? key : Formatter.formatDiagnostic(key))

/**
 * A running registry's state. As with an ETS table, callers read and write it directly; the process only owns it, and
 * clears up after owners that end.
 */
export class Registrar {
  readonly table: RowTable
  private readonly self: Actor
  private readonly options: Options

  constructor(self: Actor, options: Options) {
    this.table = new RowTable(self)
    this.self = self
    this.options = options
    // An owner that traps exits outlives the registry, and carries its rows.
    void new Watch(self.runtime, self, Infinity, () => this.table.clear())
  }

  get isUnique(): boolean {
    return this.options.keys !== "duplicate"
  }

  /** Answers with the holder if a unique key is taken. */
  register(owner: Actor, key: unknown, value: unknown): Actor | undefined {
    const holder = this.isUnique ? this.table.holder(key) : undefined
    if (holder !== undefined) return holder.pid
    const row = this.table.add(owner, key, value)
    owner.link(this.self)
    this.announce("Register", row)
    return undefined
  }

  unregister(owner: Actor, key: unknown): void {
    const rows = this.table.owned(owner, key)
    if (rows[0] === undefined) return
    for (const row of rows) this.table.remove(row)
    // The link to its own parent is not the registration's to remove.
    if (!this.table.hasRowsOf(owner) && owner !== this.self.parent) owner.unlink(this.self)
    this.announce("Unregister", rows[0])
  }

  private announce(_tag: Change["_tag"], { key, pid, value }: Row): void {
    if (this.options.listeners === undefined) return
    for (const listener of this.options.listeners) {
      const change: Change = { _tag, registry: this.self.label, key, pid, value }
      resolveOn(this.self.runtime, listener)?.deliver(new Letter("info", "info", change))
    }
  }
}

export const registry: Startable<Pid> = {
  ...dispatching("Registry", {
    trapExits: true,
    init: (options: Options, self: Actor) => new Registrar(self, options),
    expects: ({ kind }) => kind === "signal",
    info: (registrar: Registrar, message: Signal) => {
      const owner = message._tag === "Exit" && message.from !== undefined ? actorOf(message.from) : undefined
      if (owner?.alive === false) for (const row of registrar.table.rowsOf(owner)) registrar.table.remove(row)
      return next(registrar)
    },
    redact: (registrar: Registrar) => ({ entries: registrar.table.size })
  }),
  present: (server) => server
}

export const registrarOf = (runtime: Runtime, name: string): Registrar | undefined => {
  const state = (runtime.names.get(name) as Server | undefined)?.state
  return state instanceof Registrar ? state : undefined
}

export class RegistryName extends ViaName {
  declare private readonly registry: string
  declare private readonly key: unknown
  declare private readonly value: unknown

  constructor(registryName: string, key: unknown, value: unknown) {
    super()
    this.registry = registryName
    this.key = key
    this.value = value
  }

  get label(): string {
    return showKey(this.key)
  }

  whereis(runtime: Runtime): Actor | undefined {
    return this.registrar(runtime)?.table.holder(this.key)?.pid
  }

  claim(actor: Actor): Actor | undefined {
    const registrar = this.registrar(actor.runtime)
    return registrar && (registrar.register(actor, this.key, this.value) ?? actor)
  }

  /** A key that several processes may hold names none of them. */
  private registrar(runtime: Runtime): Registrar | undefined {
    const registrar = registrarOf(runtime, this.registry)
    return registrar?.isUnique ? registrar : undefined
  }
}
