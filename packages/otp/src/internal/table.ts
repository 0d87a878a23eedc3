import * as Equal from "effect/Equal"
import * as MutableHashMap from "effect/MutableHashMap"
import * as Option from "effect/Option"
import type { Actor } from "./actor.ts"
import * as SmallSet from "./smallSet.ts"

export interface Row {
  /** The process that keeps the table. */
  readonly registry: Actor
  readonly key: unknown
  readonly pid: Actor
  value: unknown
}

type Rows = SmallSet.SmallSet<Row>

const isCompound = (key: unknown): boolean => typeof key === "object" || typeof key === "function"

/** A registry's entries by key, which compare by value. Each owner carries its own rows. */
export class RowTable {
  size = 0
  private readonly registry: Actor
  // A plain Map finds a string with one probe, where MutableHashMap makes two.
  private readonly bySimpleKey = new Map<unknown, Rows>()
  private readonly byCompoundKey = MutableHashMap.empty<unknown, Rows>()

  constructor(registry: Actor) {
    this.registry = registry
  }

  /** Includes the rows of owners whose exit has not been handled yet. */
  rowsAt(key: unknown): Iterable<Row> {
    return SmallSet.items(this.get(key))
  }

  rowsOf(owner: Actor): Array<Row> {
    return [...SmallSet.items(owner.rows)].filter((row) => row.registry === this.registry)
  }

  hasRowsOf(owner: Actor): boolean {
    for (const row of SmallSet.items(owner.rows)) if (row.registry === this.registry) return true
    return false
  }

  *rows(): Iterable<Row> {
    for (const rows of this.bySimpleKey.values()) yield* SmallSet.items(rows)
    for (const rows of MutableHashMap.values(this.byCompoundKey)) yield* SmallSet.items(rows)
  }

  keys(): Iterable<unknown> {
    return [...this.bySimpleKey.keys(), ...MutableHashMap.keys(this.byCompoundKey)]
  }

  /** The oldest row at `key` whose owner lives. */
  holder(key: unknown): Row | undefined {
    const rows = this.get(key)
    if (!(rows instanceof Set)) return rows?.pid.alive ? rows : undefined
    for (const row of rows) if (row.pid.alive) return row
    return undefined
  }

  owned(owner: Actor, key: unknown): Array<Row> {
    const atKey = this.get(key)
    const fewer = SmallSet.size(atKey) < SmallSet.size(owner.rows) ? atKey : owner.rows
    return [...SmallSet.items(fewer)].filter(
      (row) => row.registry === this.registry && row.pid === owner && Equal.equals(row.key, key)
    )
  }

  add(pid: Actor, key: unknown, value: unknown): Row {
    const row: Row = { registry: this.registry, key, pid, value }
    this.size++
    this.set(key, SmallSet.add(this.get(key), row))
    pid.rows = SmallSet.add(pid.rows, row)
    return row
  }

  remove(row: Row): void {
    this.size--
    this.set(row.key, SmallSet.remove(this.get(row.key), row))
    row.pid.rows = SmallSet.remove(row.pid.rows, row)
  }

  clear(): void {
    for (const row of Array.from(this.rows())) this.remove(row)
  }

  private get(key: unknown): Rows {
    return isCompound(key)
      ? Option.getOrUndefined(MutableHashMap.get(this.byCompoundKey, key))
      : this.bySimpleKey.get(key)
  }

  private set(key: unknown, rows: Rows): void {
    if (!isCompound(key)) void (rows === undefined ? this.bySimpleKey.delete(key) : this.bySimpleKey.set(key, rows))
    else if (rows === undefined) MutableHashMap.remove(this.byCompoundKey, key)
    else MutableHashMap.set(this.byCompoundKey, key, rows)
  }
}
