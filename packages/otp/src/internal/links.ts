import type { Actor } from "./actor.ts"

/** A link has a place in two rings: that of its first process's links, and that of its second's. */
class Link {
  declare readonly first: Actor
  declare readonly second: Actor
  declare private beforeInFirst: Link
  declare private afterInFirst: Link
  declare private beforeInSecond: Link
  declare private afterInSecond: Link

  constructor(first: Actor, second: Actor) {
    this.first = first
    this.second = second
    this.beforeInFirst = this.afterInFirst = this.beforeInSecond = this.afterInSecond = this
  }

  peerOf(owner: Actor): Actor {
    return owner === this.first ? this.second : this.first
  }

  before(owner: Actor): Link {
    return owner === this.first ? this.beforeInFirst : this.beforeInSecond
  }

  after(owner: Actor): Link {
    return owner === this.first ? this.afterInFirst : this.afterInSecond
  }

  /** Makes `next` follow this link in the owner's ring. */
  chain(owner: Actor, next: Link): void {
    if (owner === this.first) this.afterInFirst = next
    else this.afterInSecond = next
    if (owner === next.first) next.beforeInFirst = this
    else next.beforeInSecond = this
  }
}

export type { Link }

const attach = (owner: Actor, link: Link): void => {
  const oldest = (owner.firstLink ??= link)
  oldest.before(owner).chain(owner, link)
  link.chain(owner, oldest)
  owner.linkCount++
}

const detach = (owner: Actor, link: Link): void => {
  const next = link.after(owner)
  link.before(owner).chain(owner, next)
  if (--owner.linkCount === 0) owner.firstLink = undefined
  else if (owner.firstLink === link) owner.firstLink = next
}

// Looks from the side with fewer links, so that linking to a supervisor of a million children costs no hashing.
const find = (one: Actor, other: Actor): Link | undefined => {
  if (other.linkCount < one.linkCount) return find(other, one)
  for (let link = one.firstLink!, left = one.linkCount; left > 0; link = link.after(one), left--) {
    if (link.peerOf(one) === other) return link
  }
  return undefined
}

const cut = (link: Link | undefined): void => {
  if (link === undefined) return
  detach(link.first, link)
  detach(link.second, link)
}

export const link = (one: Actor, other: Actor): void => {
  if (one === other || find(one, other) !== undefined) return
  const made = new Link(one, other)
  attach(one, made)
  attach(other, made)
}

export const unlink = (one: Actor, other: Actor): void => cut(find(one, other))

/** Removes the oldest link of `actor`, and gives the process at its other end. */
export const unlinkFirst = (actor: Actor): Actor | undefined => {
  const oldest = actor.firstLink
  cut(oldest)
  return oldest?.peerOf(actor)
}

export const peersOf = (actor: Actor): Array<Actor> => {
  const peers: Array<Actor> = []
  for (let next = actor.firstLink!; peers.length < actor.linkCount; next = next.after(actor))
    peers.push(next.peerOf(actor))
  return peers
}
