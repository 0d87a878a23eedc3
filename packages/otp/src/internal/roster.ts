import type { Actor } from "./actor.ts"

const fewestToCompact = 1024

/** The living processes, oldest first. Ids only grow, so a sorted array does a Map's job without its hashing. */
export class Roster {
  size = 0
  /** A process that has ended leaves its id behind, until there are enough of those to compact. */
  private slots: Array<Actor | number> = []

  add(actor: Actor): void {
    actor.rosterSlot = this.slots.push(actor) - 1
    this.size++
  }

  remove(actor: Actor): void {
    this.slots[actor.rosterSlot] = actor.id
    if (--this.size * 2 + fewestToCompact > this.slots.length) return
    const living = this.slots.filter((slot) => typeof slot !== "number")
    living.forEach((survivor, slot) => (survivor.rosterSlot = slot))
    this.slots = living
  }

  get(id: number): Actor | undefined {
    const slot = this.slots[this.firstFrom(id)]
    return typeof slot === "object" && slot.id === id ? slot : undefined
  }

  /** Processes may start and end while this is being read. */
  *values(): IterableIterator<Actor> {
    for (let index = 0; index < this.slots.length; index++) {
      const { slots } = this
      const slot = slots[index]!
      if (typeof slot === "number") continue
      yield slot
      if (this.slots !== slots) index = this.firstFrom(slot.id + 1) - 1
    }
  }

  private firstFrom(id: number): number {
    let low = 0
    for (let high = this.slots.length; low < high;) {
      const middle = (low + high) >> 1
      const slot = this.slots[middle]!
      if ((typeof slot === "number" ? slot : slot.id) < id) low = middle + 1
      else high = middle
    }
    return low
  }
}
