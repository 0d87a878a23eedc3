/**
 * A set that costs nothing while it has one item or none, as most of a process's do. An empty `Set` alone weighs as
 * much as a process. Its items are never sets themselves.
 */
export type SmallSet<A extends object> = A | Set<A> | undefined

export const add = <A extends object>(set: SmallSet<A>, item: A): SmallSet<A> => {
  if (set === undefined || set === item) return item
  return (set instanceof Set ? set : new Set([set])).add(item)
}

export const remove = <A extends object>(set: SmallSet<A>, item: A): SmallSet<A> => {
  if (set instanceof Set) return set.delete(item) && set.size === 0 ? undefined : set
  return set === item ? undefined : set
}

export const size = (set: SmallSet<object>): number => (set instanceof Set ? set.size : set === undefined ? 0 : 1)

export const items = <A extends object>(set: SmallSet<A>): Iterable<A> =>
  set instanceof Set ? set : set === undefined ? [] : [set]
