const smallest = 256
const largestKept = 4096

/** A first-in, first-out queue. */
export class Ring<A> {
  size = 0
  private slots: Array<A | undefined> = Array.from({ length: smallest })
  private head = 0

  push(item: A): void {
    if (this.size === this.slots.length) this.grow()
    this.slots[(this.head + this.size++) & (this.slots.length - 1)] = item
  }

  /** Removes the item at a position, and puts the oldest in its place. There must be one. */
  take(position = 0): A {
    const { slots, head } = this
    const mask = slots.length - 1
    const chosen = (head + position) & mask
    const item = slots[chosen]!
    if (position > 0) slots[chosen] = slots[head]
    slots[head] = undefined
    this.head = (head + 1) & mask
    this.size--
    return item
  }

  /** Gives back the room that a burst took. It must be empty. */
  shrink(): void {
    if (this.slots.length > largestKept) this.reset(smallest)
  }

  private grow(): void {
    const { slots, head } = this
    this.reset(slots.length * 2)
    for (let i = 0; i < slots.length; i++) this.slots[i] = slots[(head + i) & (slots.length - 1)]
  }

  private reset(capacity: number): void {
    this.slots = Array.from({ length: capacity })
    this.head = 0
  }
}
