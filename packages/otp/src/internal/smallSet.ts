/**
 * A set that costs next to nothing while it is small. Most processes have one or two links, and an empty `Set` alone
 * weighs as much as a process.
 */
export type SmallSet<A> = ReadonlyArray<A> | Set<A> | undefined

const largestArray = 8

export const add = <A>(set: SmallSet<A>, item: A): SmallSet<A> => {
  if (set === undefined) return [item]
  if (set instanceof Set) return set.add(item)
  if (set.includes(item)) return set
  // `push` would reserve sixteen more slots.
  return set.length < largestArray ? set.toSpliced(set.length, 0, item) : new Set(set).add(item)
}

export const remove = <A>(set: SmallSet<A>, item: A): SmallSet<A> => {
  if (set === undefined) return undefined
  if (set instanceof Set) return set.delete(item) && set.size === 0 ? undefined : set
  const index = set.indexOf(item)
  if (index === -1) return set
  return set.length === 1 ? undefined : set.toSpliced(index, 1)
}

export const size = (set: SmallSet<unknown>): number => (set instanceof Set ? set.size : (set?.length ?? 0))
