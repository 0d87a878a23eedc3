import type { Pid, Signal } from "../Pid.ts"
import { next } from "../Step.ts"
import { type Actor, actorOf, type Watcher } from "./actor.ts"
import { dispatching } from "./dispatch.ts"
import type { Runtime } from "./runtime.ts"
import type { Server } from "./server.ts"
import type { Startable } from "./start.ts"
import { RowTable } from "./table.ts"
import { Watch } from "./tie.ts"

/** A running scope's state. Callers use it directly; the process only owns it, and clears up after members that end. */
export class Groups {
  private readonly table: RowTable
  private readonly monitors = new Map<Actor, Watcher>()
  private readonly self: Actor

  constructor(self: Actor) {
    this.table = new RowTable(self)
    this.self = self
    // Members outlive the scope, and carry their rows.
    void new Watch(self.runtime, self, Infinity, () => this.table.clear())
  }

  get summary(): unknown {
    return { members: this.monitors.size, joins: this.table.size }
  }

  join(group: unknown, member: Actor): void {
    if (!member.alive) return
    this.table.add(member, group, undefined)
    if (!this.monitors.has(member)) this.monitors.set(member, this.self.monitor(member))
  }

  leave(group: unknown, member: Actor): boolean {
    const [row] = this.table.owned(member, group)
    if (row === undefined || !member.alive) return false
    this.table.remove(row)
    if (!this.table.hasRowsOf(member)) this.forget(member)
    return true
  }

  members(group: unknown, except?: Actor): Array<Actor> {
    const members: Array<Actor> = []
    for (const { pid } of this.table.rowsAt(group)) if (pid.alive && pid !== except) members.push(pid)
    return members
  }

  names(): Array<unknown> {
    return [...this.table.keys()].filter((group) => this.table.holder(group) !== undefined)
  }

  forget(member: Actor): void {
    for (const row of this.table.rowsOf(member)) this.table.remove(row)
    const monitor = this.monitors.get(member)
    if (monitor !== undefined) this.self.demonitor(monitor)
    this.monitors.delete(member)
  }
}

export const groupScope: Startable<Pid> = {
  ...dispatching("ProcessGroup", {
    init: (_: unknown, self: Actor) => new Groups(self),
    expects: ({ kind }) => kind === "signal",
    info: (groups: Groups, message: Signal) => {
      if (message._tag === "Down") groups.forget(actorOf(message))
      return next(groups)
    },
    redact: (groups: Groups) => groups.summary
  }),
  present: (server) => server
}

export const groupsOf = (runtime: Runtime, name: string): Groups | undefined => {
  const state = (runtime.names.get(name) as Server | undefined)?.state
  return state instanceof Groups ? state : undefined
}
