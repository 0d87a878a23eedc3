import type { Actor } from "./actor.ts"

/** One end of a link, in its owner's ring of them. */
class End {
  declare readonly peer: Actor
  declare twin: End
  declare previous: End
  declare next: End

  constructor(owner: Actor, peer: Actor) {
    const first = owner.firstLink ?? this
    this.peer = peer
    this.twin = this
    this.previous = first === this ? this : first.previous
    this.next = first
    this.previous.next = first.previous = this
    owner.firstLink = first
    owner.linkCount++
  }
}

export type { End }

const detach = (owner: Actor, end: End): void => {
  end.previous.next = end.next
  end.next.previous = end.previous
  if (--owner.linkCount === 0) owner.firstLink = undefined
  else if (owner.firstLink === end) owner.firstLink = end.next
}

// Looks from the side with fewer links, so that linking to a supervisor of a million children costs no hashing.
const find = (one: Actor, other: Actor): End | undefined => {
  if (other.linkCount < one.linkCount) return find(other, one)
  for (let end = one.firstLink!, left = one.linkCount; left > 0; end = end.next, left--) {
    if (end.peer === other) return end
  }
  return undefined
}

const cut = (end: End): void => {
  detach(end.twin.peer, end)
  detach(end.peer, end.twin)
}

export const link = (one: Actor, other: Actor): void => {
  if (one === other || find(one, other) !== undefined) return
  const end = new End(one, other)
  end.twin = new End(other, one)
  end.twin.twin = end
}

export const unlink = (one: Actor, other: Actor): void => {
  const end = find(one, other)
  if (end !== undefined) cut(end)
}

/** Removes the oldest link of `actor`, and gives the process at its other end. */
export const unlinkFirst = (actor: Actor): Actor | undefined => {
  const end = actor.firstLink
  if (end !== undefined) cut(end)
  return end?.peer
}

export const peersOf = (actor: Actor): Array<Actor> => {
  const peers: Array<Actor> = []
  for (let end = actor.firstLink!; peers.length < actor.linkCount; end = end.next) peers.push(end.peer)
  return peers
}
