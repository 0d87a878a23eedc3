export interface Place<A> {
  readonly value: A
  before: Place<A> | undefined
  after: Place<A> | undefined
}

/** A queue that anyone can leave in constant time. A Map is slow as one: finding its first entry skips the deleted. */
export class Line<A> {
  first: Place<A> | undefined = undefined
  private last: Place<A> | undefined = undefined

  join(value: A): Place<A> {
    const place: Place<A> = { value, before: this.last, after: undefined }
    if (this.last === undefined) this.first = place
    else this.last.after = place
    return (this.last = place)
  }

  leave({ before, after }: Place<A>): void {
    if (before === undefined) this.first = after
    else before.after = after
    if (after === undefined) this.last = before
    else after.before = before
  }
}
