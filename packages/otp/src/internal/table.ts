import * as Equal from "effect/Equal"
import * as MutableHashMap from "effect/MutableHashMap"
import * as Option from "effect/Option"
import type { Actor } from "./actor.ts"
import * as SmallSet from "./smallSet.ts"

export interface Row {
  readonly key: unknown
  readonly pid: Actor
  value: unknown
}

/** A registry's entries, by key and by owner. Keys compare by value. */
export class Table {
  size = 0
  private readonly byKey = MutableHashMap.empty<unknown, SmallSet.SmallSet<Row>>()
  private readonly byOwner = new Map<Actor, SmallSet.SmallSet<Row>>()

  /** Includes the rows of owners whose exit has not been handled yet. */
  rowsAt(key: unknown): SmallSet.SmallSet<Row> {
    return Option.getOrUndefined(MutableHashMap.get(this.byKey, key))
  }

  rowsOf(owner: Actor): SmallSet.SmallSet<Row> {
    return this.byOwner.get(owner)
  }

  *rows(): Iterable<Row> {
    for (const rows of this.byOwner.values()) yield* rows ?? []
  }

  /** The oldest row at `key` whose owner lives. */
  holder(key: unknown): Row | undefined {
    const rows = this.rowsAt(key)
    if (rows !== undefined) for (const row of rows) if (row.pid.alive) return row
    return undefined
  }

  owned(owner: Actor, key: unknown): Array<Row> {
    const atKey = this.rowsAt(key)
    const ofOwner = this.rowsOf(owner)
    const fewer = SmallSet.size(atKey) < SmallSet.size(ofOwner) ? atKey : ofOwner
    return [...(fewer ?? [])].filter((row) => row.pid === owner && Equal.equals(row.key, key))
  }

  add(row: Row): void {
    this.size++
    MutableHashMap.set(this.byKey, row.key, SmallSet.add(this.rowsAt(row.key), row))
    this.byOwner.set(row.pid, SmallSet.add(this.rowsOf(row.pid), row))
  }

  remove(row: Row): void {
    this.size--
    const atKey = SmallSet.remove(this.rowsAt(row.key), row)
    if (atKey === undefined) MutableHashMap.remove(this.byKey, row.key)
    else MutableHashMap.set(this.byKey, row.key, atKey)
    const ofOwner = SmallSet.remove(this.rowsOf(row.pid), row)
    if (ofOwner === undefined) this.byOwner.delete(row.pid)
    else this.byOwner.set(row.pid, ofOwner)
  }
}
